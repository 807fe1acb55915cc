"""The columns that the user's flags, a benchmark's name or a tool's layout have named."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tram_eval.core.answer import Labels
from tram_eval.core.inputs import as_labels
from tram_eval.core.problems import Hint
from tram_eval.errors import ColumnError
from tram_eval.reading.column_names import EXAMPLES, plain_spelling
from tram_eval.reading.column_roles import ROLES, SETTING_OF, Join
from tram_eval.reading.fields import field_of
from tram_eval.reading.logs.layout import Layout
from tram_eval.reading.survey.sample import Column
from tram_eval.settings import DATASETS, Dataset, Reading

_MOST_SHOWN = 40


def names_shown(columns: Mapping[str, Column]) -> str:
    own = [name for name in columns if not name.startswith("\0")]
    return ", ".join(map(repr, own[:_MOST_SHOWN]))


@dataclass(frozen=True)
class Told:
    file: str
    reading: Reading
    layout: type[Layout]
    is_references: bool
    columns: Mapping[str, Column]
    found_id: str | None = None

    def with_id(self, column: str | None) -> "Told":
        return replace(self, found_id=column)

    @property
    def size(self) -> int:
        """The number of sampled rows."""
        return max((len(column.cells) for column in self.columns.values()), default=0)

    @property
    def labels(self) -> Labels:
        return as_labels(self.reading.labels)

    @property
    def is_join(self) -> bool:
        return self.reading.references is not None

    @property
    def has_keys(self) -> bool:
        return self.is_references or not self.is_join

    @property
    def dataset(self) -> Dataset | None:
        return DATASETS.get(self.reading.dataset or "") if self.has_keys else None

    def find(self, name: str) -> str | None:
        """A column by name, in any case. A dot reaches into a nested field."""
        if name in self.columns:
            return name
        alike = [each for each in self.columns if plain_spelling(each) == plain_spelling(name)]
        if len(alike) == 1:
            return alike[0]
        outer = name.partition(".")[0]
        return name if outer and outer in self.columns else None

    def require(self, role: str, name: str) -> str:
        if column := self.find(name):
            return column
        cause = f"{self.file} has no column {name!r}. It has: {names_shown(self.columns)}."
        raise ColumnError(cause, Hint("Name one with {}.", SETTING_OF[role]))

    def column_at(self, name: str) -> Column:
        """A flag may reach further in than the sample's columns do, as into a printed object."""
        if name in self.columns:
            return self.columns[name]
        outer = self.columns[name.partition(".")[0]]
        cells = [field_of({outer.name: cell}, name) for cell in outer.cells]
        return Column(name, cells, [], is_unique=False, has_lists=outer.has_lists)

    def is_wanted(self, role: str) -> bool:
        """Whether this file is to have a column for the role at all."""
        if role in self.reading.without:
            return False
        if ROLES[role].join == Join.RUN and role not in ("id", "rotation"):
            return not self.is_references
        return ROLES[role].join != Join.REFERENCES or self.has_keys

    def by_flag(self, role: str) -> str | None:
        name = getattr(self.reading, SETTING_OF[role]) if role in SETTING_OF else None
        if not name and role == "reference" and self.dataset:
            name = self.dataset.reference
        if not name or not self.is_wanted(role):
            return None
        may_be_in_either = role == "id" or ROLES[role].join not in (Join.RUN, Join.REFERENCES)
        return self.find(name) if self.is_join and may_be_in_either else self.require(role, name)

    def column(self, role: str) -> str | None:
        if not self.is_wanted(role):
            return None
        fixed = self.layout.columns.get(role)
        is_there = fixed in self.columns and not self.is_in_other_file(role)
        return self.by_flag(role) or (fixed if is_there else None)

    def is_in_other_file(self, role: str) -> bool:
        has_flag = role in SETTING_OF and getattr(self.reading, SETTING_OF[role])
        return bool(has_flag) and role not in ("id", "options") and not self.by_flag(role)

    def is_open(self, role: str) -> bool:
        """Whether the contents are to decide."""
        return self.is_wanted(role) and not self.column(role) and not self.is_in_other_file(role)

    def taken(self) -> set[str]:
        """The columns that have their role, and can play no other. Any column can be a group."""
        roles = ROLES.keys() - {"group", "options"}
        taken = {self.found_id, *map(self.column, roles)}
        if not self.is_references:
            taken.update(map(self.find, self.reading.response_columns))
        return {name for name in taken if name}

    def free(self, *also_taken: str) -> list[Column]:
        taken = [*self.taken(), *also_taken]
        inside = tuple(f"{name}." for name in taken)
        return [
            column
            for name, column in self.columns.items()
            if name not in taken
            and not name.startswith(("\0", *inside))
            and not EXAMPLES.are_in(name.rpartition(".")[0])
        ]
