"""Everything that can go wrong in a way that the user can act on."""

from collections.abc import Iterable
from dataclasses import dataclass


class MldcmError(Exception):
    """A failure whose message is written for the user and needs no traceback."""


@dataclass(frozen=True)
class Problem:
    """One thing wrong with the input: what, where, and how to put it right."""

    what: str
    remedy: str
    file: str | None = None
    rows: tuple[int, ...] = ()
    """Row numbers as a spreadsheet shows them, the first row of the file being 1."""

    def __str__(self) -> str:
        place = [self.file] if self.file else []
        if self.rows:
            shown = ", ".join(map(str, self.rows[:5]))
            rest = f" and {len(self.rows) - 5:,} more" if len(self.rows) > 5 else ""
            place.append(f"row{'s' if len(self.rows) > 1 else ''} {shown}{rest}")
        prefix = f"{', '.join(place)}: " if place else ""
        return f"{prefix}{self.what} {self.remedy}"


class InputError(MldcmError):
    """Every problem found in the input, reported together."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        lines = [str(problem) for problem in self.problems]
        if len(lines) > 1:
            lines = [f"{len(lines)} things need fixing:", *(f"- {line}" for line in lines)]
        super().__init__("\n".join(lines))


class FitCancelled(MldcmError):
    """The user stopped the fit."""


class FitFailed(MldcmError):
    """The worker process ended, or could not fit, before there were results."""
