package com.example;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class WeightTest {
    @Test
    public void roundsUp() {
        assertEquals(2, Weight.roundToKilograms(1001));
    }
}
