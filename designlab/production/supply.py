"""A limited supply of components."""


class Supply:
    """The pieces of each kind that are not in play, and the fewest there have ever been of any kind."""

    def __init__(self, kinds: int, each: int) -> None:
        self.left = [each] * kinds
        self.each = self.fewest = each

    def take(self, kind: int, wanted: int) -> int:
        """Take as many as are wanted, or all that are left; returns how many."""
        left = self.left
        taken = wanted if wanted < left[kind] else left[kind]
        left[kind] -= taken
        if left[kind] < self.fewest:
            self.fewest = left[kind]
        return taken

    def put_back(self, kind: int, pieces: int) -> None:
        self.left[kind] += pieces

    @property
    def most_used(self) -> int:
        """The most pieces of one kind that were in play at once."""
        return self.each - self.fewest
