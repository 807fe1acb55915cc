"""How a set of prompts was made. Each prompt's row carries it, so that reports can show it."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class PromptSetting(NamedTuple):
    shots: int
    cot: bool
    per_category: int | None
    seed: int
    paper: bool
    template: str  # A digest of the wording.

    @classmethod
    def of(cls, cell: Any) -> "PromptSetting | None":
        """None for anything else that a column of this name may hold."""
        if not isinstance(cell, Mapping) or not cell.keys() >= {"shots", "cot", "template"}:
            return None
        values: list[Any] = list(map(cell.get, cls._fields))  # Some writers leave out a null.
        return (
            cls(*values)
            if all(isinstance(each, int | float | str | None) for each in values)
            else None
        )

    def __str__(self) -> str:
        categories = "of the paper's categories" if self.paper else "category"
        sample = f"{self.per_category} from each {categories} (seed {self.seed})"
        return ", ".join(
            [
                f"{self.shots} shots",
                "chain of thought" if self.cot else "no chain of thought",
                sample if self.per_category else "all questions",
                f"template {self.template}",
            ]
        )
