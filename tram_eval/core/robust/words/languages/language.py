"""The form of a language's table."""

from collections.abc import Iterator


class Language:
    """A table opens with its name and script. Each other line is a role or a list, and its entries.

    In an entry `_` is a space, `correct/a/o` is a stem with each ending (`//` adds the bare stem),
    and a last `*` allows any ending. `ordinals`, `cardinals` and `months` are in order, with commas
    between the spellings of one. A `greeting` may open a reply, and a `pleasantry` begins its
    last sentence.
    """

    def __init__(self, table: str) -> None:
        heading, *self._lines = table.splitlines()
        self.name, self.script = heading.split(", ")

    def entries(self, *kinds: str) -> Iterator[tuple[str, str]]:
        """Each kind and entry, of the given kinds or else of all."""
        for line in self._lines:
            kind, _, entries = line.partition(": ")
            for entry in entries.split() if not kinds or kind in kinds else ():
                stem, *endings = entry.replace("_", " ").split("/")
                yield from ((kind, stem + ending) for ending in endings or [""])

    def in_order(self, kind: str) -> dict[str, int]:
        """Each spelling in a list such as `months`, with its place from 0."""
        listed = (entry.split(",") for _, entry in self.entries(kind))
        return {spelling: place for place, spellings in enumerate(listed) for spelling in spellings}
