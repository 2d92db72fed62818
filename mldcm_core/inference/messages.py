"""What passes between the user's process and the worker: arrays and numbers, never names."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from jaxtyping import Bool, Float, Int, UInt8
from numpy import ndarray

from mldcm_core.model.design import Answering, Design, Variant

Ask = Callable[[object, float, float], Any]
"""Have the worker do a task, while overall progress moves from one fraction to another."""

SHARED_DRAWS = 1024
"""The most draws of the shared parameters that a calibration holds."""


class Register(NamedTuple):
    """Who sat what. An occasion is one skill on one assessment; times are the model's."""

    skill: Int[ndarray, " occasion"]
    time: Float[ndarray, " occasion"]
    cell: Int[ndarray, "occasion student"]
    """The student's first sitting of the occasion, or −1 if they missed it."""
    answered: Int[ndarray, " answered"]
    """The cells with an answer, retakes included: those that get a label."""
    knots: Float[ndarray, "knot skill student"]
    """Of the students' curves."""


class Reporting(NamedTuple):
    """How to turn the model's padded, rescaled parameters into the user's."""

    variant: Variant
    entries: Int[ndarray, "question pattern"]
    places: Int[ndarray, " question"]
    earned: Bool[ndarray, "mark question"]
    first: Float[ndarray, " skill"]
    """The model's time at each skill's first assessment."""
    scale: Float[ndarray, " skill"]
    grows: Bool[ndarray, " skill"]


class Shared(NamedTuple):
    """Draws of all that students have in common, on the model's scale of time."""

    logits: Float[Any, "draw entry"]
    widths: Float[Any, "draw mark question"]
    memory: Float[Any, "draw earlier"]
    gamma: Float[Any, "draw effect"]
    offsets: Float[Any, "draw effect group"]
    covariance: Float[Any, "draw effect effect"]

    @property
    def answering(self) -> Answering:
        return Answering(self.logits, self.widths, self.memory)


@dataclass(frozen=True)
class FitTask:
    design: Design
    register: Register
    reporting: Reporting
    seed: int


@dataclass(frozen=True)
class ScoreTask:
    variant: Variant
    design: Design
    register: Register
    shared: Shared
    streams: Int[ndarray, " student"]
    """A seed for each student."""
    draws_kept: int


@dataclass(frozen=True)
class WarmTask:
    """Get ready to fit a class of this shape, or any class."""

    variant: Variant | None = None
    design: Design | None = None


@dataclass(frozen=True)
class Progress:
    fraction: float
    stage: str


class Chances(NamedTuple):
    p_mastery: Float[ndarray, " cell"]
    mc_error: Float[ndarray, " cell"]
    p_before: Float[ndarray, " cell"]
    p_curve: Float[ndarray, " cell"]
    p_correct: Float[ndarray, " slot"]


@dataclass(frozen=True)
class Students:
    """The posterior of everything that belongs to one student."""

    chances: Chances
    mastery_bits: UInt8[ndarray, "occasion student draw/8"]
    terms: Float[ndarray, "term*skill student draw"]


@dataclass(frozen=True)
class Checks:
    max_r_hat: float
    min_ess_bulk: float
    min_ess_growth: float | None
    max_mc_error: float
    divergences: int
    draws: int


@dataclass(frozen=True)
class Fitted:
    students: Students
    shared: Shared
    """A thinned sample."""
    parameters: Float[ndarray, "parameter 6"]
    """Mean, SD, low, high, R-hat and ESS of those reported, then of the priors' own parameters."""
    pooling_names: list[str]
    checks: Checks
    versions: dict[str, str]


def draws_to_keep(students: int, skills: int, occasions: int, variant: Variant) -> int:
    """How many joint draws a fit holds on to: 1,024, or fewer where they would be bulky."""
    each = max(occasions, 4 * skills) + variant.markov * 2 * (occasions + skills)
    affordable = 100_000_000 // (students * each)
    return min(max(affordable // 8 * 8, 128), 1024)
