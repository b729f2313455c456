#!/usr/bin/env python3
LIMIT = 10
routes = [
    "/cart",
]


class Cart:
    size: int = 0

    # Adds one.
    @logged(
        level=1,
    )
    async def add(self, item: str) -> None:  # in place
        count = 1
        self.items.append(item)

    @property
    def total(self) -> int:
        return 0

    @total.setter
    def total(self, value: int) -> None:
        pass
