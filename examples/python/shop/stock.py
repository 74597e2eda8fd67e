"""What is on the shelf."""


class Stock:
    def __init__(self, count: int) -> None:
        self.count = count

    def take(self, wanted: int) -> int:
        """Gives how many are left."""
        if not 1 <= wanted <= self.count:
            raise ValueError(f"cannot take {wanted} of {self.count}")
        self.count -= wanted
        return self.count
