package com.example;

public final class CheckDigit {
    public static int computeDigit(int number) {
        return 98 - number * 100 % 97;
    }
}
