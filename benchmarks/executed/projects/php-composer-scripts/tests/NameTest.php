<?php

use Example\Name;
use PHPUnit\Framework\TestCase;

final class NameTest extends TestCase
{
    public function testCapitalizesInitial(): void
    {
        $this->assertSame('A', Name::getInitial('apple'));
    }
}
