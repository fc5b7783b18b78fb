package com.example;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TariffTest {
    @Test
    public void chargesPerKilogram() {
        assertEquals(500, Tariff.computeCents(1500));
    }
}
