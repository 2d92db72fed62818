"""How a chance becomes a label."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mldcm_core.errors import InputError, Problem

MASTERED, NOT_YET, NOT_ASSESSED = "mastered", "not yet", "not assessed"
CLOSE_CALL_ODDS = 3.0

Rule = Literal["mastery", "curve"]
RULES: tuple[Rule, ...] = ("mastery", "curve")


@dataclass(frozen=True)
class Cuts:
    """The chance at or above which a skill counts as mastered.

    The "mastery" rule cuts `p_mastery`. The "curve" rule is the paper's, and cuts `p_curve`.
    """

    default: float = 0.5
    by_skill: Mapping[str, float] = field(default_factory=dict)
    rule: Rule = "mastery"

    def __post_init__(self) -> None:
        problems = [
            Problem(f"The cut {cut} is not between 0 and 1.", "Give a chance such as 0.5 or 0.8.")
            for cut in (self.default, *self.by_skill.values())
            if not 0 < cut < 1
        ]
        if self.rule not in RULES:
            problems.append(Problem(f"There is no rule {self.rule!r}.", "Use mastery or curve."))
        if problems:
            raise InputError(problems)

    @property
    def column(self) -> str:
        """The chance that the rule cuts."""
        return f"p_{self.rule}"

    def of(self, skill: str) -> float:
        return self.by_skill.get(skill, self.default)

    def array(self, skills: Iterable[str]) -> NDArray[np.float64]:
        return np.array([self.of(skill) for skill in skills])

    def moved(self, cut: float, skill: str | None = None) -> Self:
        """With one skill's cut changed, or else that of all skills with none of their own."""
        if skill is None:
            return replace(self, default=cut)
        own = {name: value for name, value in self.by_skill.items() if name != skill}
        return replace(self, by_skill=own if cut == self.default else {**own, skill: cut})

    def renamed(self, names: Mapping[str, str]) -> Self:
        by_skill = {names.get(skill, skill): cut for skill, cut in self.by_skill.items()}
        return replace(self, by_skill=by_skill)

    def to_dict(self) -> dict[str, Any]:
        return {"default": self.default, "by_skill": dict(self.by_skill), "rule": self.rule}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**saved)


def close_call_range(cut: Any) -> tuple[Any, Any]:
    """The chances whose odds are within a factor of three of the cut's; `cut` may be an array."""
    odds = cut / (1 - cut)
    return odds / (odds + CLOSE_CALL_ODDS), odds / (odds + 1 / CLOSE_CALL_ODDS)


def whole_percent(chance: ArrayLike, cut: ArrayLike = 0.0) -> NDArray[np.float64]:
    """A chance as it is shown: never 0 or 100, and never rounded up to a cut that it misses."""
    chance, cut = np.asarray(chance, dtype=float), np.asarray(cut, dtype=float)
    ceiling = np.where(chance < cut, np.rint(100 * cut) - 1, 99)
    return np.minimum(np.floor(100 * chance + 0.5), ceiling).clip(1, 99)
