<?php
trait Priced {}

final class Cart
{
    const LIMIT = 10;

    /** Adds one. */
    #[Logged]
    public function add(string $item): void
    {
    }
}
