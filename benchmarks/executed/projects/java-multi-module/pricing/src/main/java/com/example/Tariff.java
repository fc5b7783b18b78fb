package com.example;

public final class Tariff {
    public static int computeCents(int grams) {
        return 250 * Weight.roundToKilograms(grams);
    }
}
