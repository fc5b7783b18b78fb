<?php

namespace Example;

final class Name
{
    public static function getInitial(string $name): string
    {
        return strtoupper($name[0]);
    }
}
