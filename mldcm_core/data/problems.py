"""Collecting what is wrong with a table, so that it can all be reported at once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from mldcm_core.errors import InputError, Problem

T = TypeVar("T")

FILE, ROW = "source_file", "source_row"
"""Optional columns of any input table that say where each row came from."""


@dataclass(frozen=True)
class Undecided(Problem):
    """A problem that a reading option settles, with no change to the file."""

    option: str = ""

    def __str__(self) -> str:
        return super().__str__().rstrip()


@dataclass
class Findings:
    """The problems and notes gathered so far."""

    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def flag(
        self,
        table: pd.DataFrame,
        where: ArrayLike,
        what: str,
        remedy: str,
        column: str | None = None,
        option: str | None = None,
    ) -> None:
        """Report the rows `where`, file by file. `{}` in `what` stands for `column`'s values."""
        mask = np.asarray(where, dtype=bool)
        if not mask.any():
            return
        wanted = [FILE, ROW, column] if column else [FILE, ROW]
        for file, rows in table.loc[mask, wanted].groupby(FILE, sort=False):
            text = what.replace("{}", quoted(rows[column].unique()), 1) if column else what
            place = (str(file) or None, tuple(rows[ROW].unique().tolist()))
            self.problems.append(
                Undecided(text, remedy, *place, option) if option else Problem(text, remedy, *place)
            )

    def unreported(self, table: pd.DataFrame, where: ArrayLike) -> NDArray[np.bool_]:
        """`where`, less the rows with an earlier problem, of which this may be only a symptom."""
        mask = np.array(where, dtype=bool)
        for problem in self.problems if mask.any() else ():
            mask &= ~((table[FILE] == problem.file) & table[ROW].isin(problem.rows)).to_numpy()
        return mask

    def add(self, table: pd.DataFrame, what: str, remedy: str) -> None:
        """Report something wrong with the table as a whole."""
        file = str(table[FILE].iloc[0]) if len(table) else ""
        self.problems.append(Problem(what, remedy, file or None))

    def attempt(self, work: Callable[..., T], *arguments: object) -> T | None:
        """The result, or None with its problems kept, so that other inputs are still checked."""
        try:
            return work(*arguments)
        except InputError as error:
            self.problems += error.problems
            return None

    def raise_if_any(self) -> None:
        if self.problems:
            raise InputError(dict.fromkeys(self.problems))


def located(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The table with its FILE and ROW columns, counting from under a header where it has none."""
    table = table.reset_index(drop=True)
    if FILE not in table:
        table[FILE] = pd.Categorical.from_codes(np.zeros(len(table), np.int8), [name])
    if ROW not in table:
        table[ROW] = np.arange(2, len(table) + 2, dtype=np.int32)
    return table


def quoted(values: Iterable[object], most: int = 5) -> str:
    """The first few values, for a message."""
    texts = [" ".join(str(value).split()) for value in values]
    shown = ", ".join(f'"{t[:57] + "..." if len(t) > 60 else t}"' for t in texts[:most])
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


def joined(phrases: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    ending = "zes" if noun.endswith("quiz") else "s"
    return f"{number:,} {noun}{'' if number == 1 else ending}"
