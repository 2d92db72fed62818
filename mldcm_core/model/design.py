"""A class's answers as the arrays that the model reads.

Students are dealt into *pages* of equal width, one *lane* each. A *tile* is one page's answers to
one block: the questions of an assessment that a group of connected skills covers. Pages that did
not sit an assessment have no tile for it, so the work follows the number of answers.

Every axis is padded to one of a few sizes, so that similar classes share a compiled program.
Padding has no answers and so no effect on the likelihood.

Axis names: `tile`, `lane`, `page`, `student` (page × lane), `skill`, `linked` (the skills of one
tile), `profile` (2^linked), `question`, `entry` (one question at one pattern of its own skills),
`mark` (a band of partial credit, highest first), `case` (what the student answered last time ×
full marks or a `mark`), `slot` (the questions and cases of one tile), `effect` (a student's numbers
for each skill, kind after kind: levels, then slopes), `group`, `draw`.
"""

from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float, Int
from numpy import ndarray

FULL_COVARIANCE_SKILLS = 6
"""Up to this many skills G is unstructured; above, it is factors plus a block for each skill."""


class Variant(NamedTuple):
    """The choices that are compiled into a program. All others show in the arrays' shapes."""

    model: str = "growth"
    rule: str = "lcdm"
    forgetting: bool = True
    repeats: bool = False

    @property
    def markov(self) -> bool:
        """Whether mastery at one sitting depends on mastery at the last."""
        return self.model == "transition"

    @property
    def effects(self) -> int:
        """How many a student has for each skill."""
        return 3 if self.markov else 2


class Histories(NamedTuple):
    """Each student's sittings in order of time, for each `chain`: a set of connected skills."""

    skill: Int[ndarray, "chain linked"]
    sitting: Int[ndarray, "step chain student"]
    """A place among all `[tile, lane]`, or one past the last where there is no sitting."""
    step: Int[ndarray, "tile lane"]
    """The reverse: a place among all `[step, chain, student]`, or one past the last."""
    time: Float[ndarray, "step chain linked student"]
    """Never falling. Step 0 has no sitting: it is where each skill starts."""
    elapsed: Float[ndarray, "step chain linked student"]
    """Since the step before."""


class Tiles(NamedTuple):
    """All tiles that link the same number of skills."""

    page: Int[ndarray, " tile"]
    skill: Int[ndarray, "tile linked"]
    time: Float[ndarray, "tile linked lane"]
    """On each skill's own scale: about −1 at its first assessment and 1 at its last."""
    entry: Int[ndarray, "tile profile slot"]
    """A place among all `[case, entry]`, for each profile."""
    right: Float[ndarray, "tile slot lane"]
    """1 where the answer earned the slot's marks."""
    asked: Float[ndarray, "tile slot part"]
    sat: Float[ndarray, "tile part lane"]
    """`asked @ sat` is 1 at an answer's slot for full marks. With no gaps, one part does."""
    histories: Histories | None = None
    """For a Markov model alone."""


class Questions(NamedTuple):
    """All questions that need the same number of skills, in the order of their entries."""

    form: Int[ndarray, " question"]
    """Questions that always appear together share a form."""
    centring: Float[ndarray, "pattern question"]
    """From 0 for an entry that few answers inform to 1 for many. It changes no result."""
    marks: Float[ndarray, "mark question"]
    """How many answers earned each. There are no rows where part marks count as wrong."""


class Design(NamedTuple):
    tiles: tuple[Tiles, ...]
    questions: tuple[Questions, ...]
    totals: Float[ndarray, "2 case*entry"]
    """At each question's entry for no skill: answers that earned the case's marks; all answers."""
    grows: Float[ndarray, " skill"]
    """1 for a skill that has a slope, 0 for one tested once."""
    calendar: Float[ndarray, "2 skill"]
    """Each skill's middle and half its span, where the whole course runs from −1 to 1."""
    unseen: Float[ndarray, " skill"]
    """The share of a skill's students who did not sit its last assessment."""
    members: Float[ndarray, "group student"]
    seated: Float[ndarray, "page lane"]
    """1 for a student, 0 for padding."""
    forms: Float[ndarray, " form"]
    """Only its length matters."""


class Answering(NamedTuple):
    """The measurement model's parameters. A part that is not in use has length 0."""

    logits: Float[Any, "*draw entry"]
    """The log-odds of full marks."""
    widths: Float[Any, "*draw mark question"]
    """How much the log-odds of "at least this mark" exceed those of the mark above."""
    memory: Float[Any, "*draw earlier"]
    """What is added to the log-odds after a wrong answer to the same question; after a right."""


def profiles(skills: int) -> Int[ndarray, "profile linked"]:
    """Every pattern of mastery; bit j of the row's number is skill j."""
    return (np.arange(2**skills)[:, None] >> np.arange(skills)) & 1


def lengthened(steps: Any, length: int) -> Any:
    """A NumPy or JAX array, with its last step repeated."""
    return steps[np.minimum(np.arange(length), len(steps) - 1)]
