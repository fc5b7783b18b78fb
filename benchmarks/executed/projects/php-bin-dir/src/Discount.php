<?php

namespace Example;

final class Discount
{
    public static function applyPercent(int $cents, int $percent): int
    {
        return $cents - intdiv($cents * $percent, 100);
    }
}
