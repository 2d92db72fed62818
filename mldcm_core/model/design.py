"""A class's answers as the arrays that the model reads.

Students are dealt into *pages* of equal width, one *lane* each. A *tile* is one page's answers to
one block: the questions of an assessment that a group of connected skills covers. Pages that did
not sit an assessment have no tile for it, so the work follows the number of answers.

Every axis is padded to one of a few sizes, so that similar classes share a compiled program.
Padding has no answers and so no effect on the likelihood.

Axis names: `tile`, `lane`, `page`, `student` (page × lane), `skill`, `linked` (the skills of one
tile), `profile` (2^linked), `slot` (the questions of one tile), `question`, `entry` (one question
at one pattern of its own skills), `effect` (2 × skill: levels, then slopes), `draw`.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from numpy import ndarray

FULL_COVARIANCE_SKILLS = 6
"""Up to this many skills G is unstructured; above, it is factors plus a block for each skill."""


class Tiles(NamedTuple):
    """All tiles that link the same number of skills."""

    page: Int[ndarray, " tile"]
    skill: Int[ndarray, "tile linked"]
    time: Float[ndarray, "tile linked lane"]
    """On each skill's own scale: about −1 at its first assessment and 1 at its last."""
    entry: Int[ndarray, "tile profile slot"]
    """Where to find each question's log-odds for each profile."""
    right: Float[ndarray, "tile slot lane"]
    asked: Float[ndarray, "tile slot part"]
    sat: Float[ndarray, "tile part lane"]
    """`asked @ sat` is 1 where there is an answer. One part does when no sitting has a gap."""


class Questions(NamedTuple):
    """All questions that need the same number of skills, in the order of their entries."""

    form: Int[ndarray, " question"]
    """Questions that always appear together share a form."""
    right: Float[ndarray, " question"]
    answers: Float[ndarray, " question"]
    centring: Float[ndarray, "pattern question"]
    """From 0 for an entry that few answers inform to 1 for many. It changes no result."""


class Design(NamedTuple):
    tiles: tuple[Tiles, ...]
    questions: tuple[Questions, ...]
    grows: Float[ndarray, " skill"]
    """1 for a skill that has a slope, 0 for one tested once."""
    unseen: Float[ndarray, " skill"]
    """The share of a skill's students who did not sit its last assessment."""
    seated: Float[ndarray, "page lane"]
    """1 for a student, 0 for padding."""
    forms: Float[ndarray, " form"]
    """Only its length matters."""


def profiles(skills: int) -> Int[ndarray, "profile linked"]:
    """Every pattern of mastery; bit j of the row's number is skill j."""
    return (np.arange(2**skills)[:, None] >> np.arange(skills)) & 1
