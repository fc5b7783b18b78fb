package com.example;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CheckDigitTest {
    @Test
    public void usesModulo97() {
        assertEquals(95, CheckDigit.computeDigit(1));
    }
}
