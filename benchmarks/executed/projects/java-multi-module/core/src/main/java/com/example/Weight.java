package com.example;

public final class Weight {
    public static int roundToKilograms(int grams) {
        return (grams + 999) / 1000;
    }
}
