"""How large a class may be."""

from mldcm_core.errors import InputError, Problem

MAX_FILE_BYTES = 200 * 2**20
"""Unpacked, for workbooks and zips."""
MAX_STUDENTS = 100_000
MAX_SKILLS = 60
MAX_SKILLS_ON_QUESTION = 5
MAX_CONNECTED_SKILLS = 12
"""Within one assessment, joined by its questions on several skills."""
MAX_CHAINED_SKILLS = 8
"""For the transition model: joined by questions on several skills anywhere in the course."""
SMALLEST_GROUP = 10
"""A group with fewer students is neither a predictor nor shown in a comparison."""


class PastLimit(InputError):
    """The input is too large to go on reading."""


def too_many_students(file: str) -> PastLimit:
    what = f"There are more than {MAX_STUDENTS:,} students, which is the limit."
    remedy = "Fit a sample of them, then score the rest from its calibration, in parts."
    return PastLimit([Problem(what, remedy, file)])
