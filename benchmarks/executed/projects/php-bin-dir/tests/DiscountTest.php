<?php

use Example\Discount;
use PHPUnit\Framework\TestCase;

final class DiscountTest extends TestCase
{
    public function testAppliesPercent(): void
    {
        $this->assertSame(90, Discount::applyPercent(100, 10));
    }
}
