"""Whether some labels name students or questions: by the class's own lists, or by their looks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from statistics import median_low

import pandas as pd

from mldcm_core.data.text import words

_TOPIC_WORD = re.compile(
    r"\b(\w{3,}(tions?|sions?|ments?|ology|ometry|graphy|ics|ities|ility|isms?|osis|esis)"
    r"|(add|subtract|multiply|divid|count|round|order|compar|solv|graph|factor|simplify|estimat"
    r"|measur|read|writ|spell|listen|speak|reason)ing"
    r"|(decimal|percent|percentage|ratio|rate|number|integer|factor|multiple|power|root|exponent"
    r"|area|perimeter|volume|angle|shape|graph|slope|line|pattern|sequence|value|table|problem"
    r"|unit|time|average|vector|cell|force|wave|atom|circuit|verb|noun|adjective|tense|word"
    r"|sentence|inference|idea|theme|topic|skill)s?"
    r"|algebra|money|data|symmetry|energy|matter|grammar|vocabulary|fluency|and|of|with)\b"
)
_STANDARD = re.compile(r"\w+(\.\w+){2,}|[A-Z]{2,}\.\d+\w?|\w{1,2}-[A-Z]{2,3}\d-\d+")
_ID = re.compile(r"\S+@\S+|\S*\d{3}\S*|(?i:student|pupil|learner|s) ?\d+")


class Looks(IntEnum):
    """From least like a student to most."""

    QUESTION = 0
    PHRASE = 1
    WORD = 2
    """One word with a capital, which may as well be "Ada" as "Rome"."""
    STUDENT = 3


def looks(labels: Iterable[str]) -> Looks:
    """What the typical one of these labels looks like."""
    return median_low(map(_looks, labels))


def _looks(label: str) -> Looks:
    if "@" not in label and (_TOPIC_WORD.search(words(label)) or _STANDARD.fullmatch(label)):
        return Looks.QUESTION
    if _ID.fullmatch(label):
        return Looks.STUDENT
    parts = label.replace(",", " ").split()
    if not parts or any(map(str.isdigit, label)) or parts[0].islower() or parts[-1].islower():
        return Looks.PHRASE
    return Looks.STUDENT if len(parts) > 1 else Looks.WORD


@dataclass(frozen=True, eq=False)
class Known:
    """The students, questions and skills that a class has apart from the file being read."""

    roster: pd.DataFrame | None = None
    skill_map: pd.DataFrame | None = None
    """With `item` and `skill` columns."""

    def lean(self, labels: Sequence[str]) -> float:
        """The share of these that are known students, less the share that are known questions."""
        # A small number is as likely a student's place on the register as a question's.
        telling = [words(label) for label in labels if not re.fullmatch(r"\d{0,2}", label)]
        students = sum(bool(label) and _parts(label) <= self._students for label in telling)
        return (students - sum(label in self._questions for label in telling)) / len(labels)

    @cached_property
    def _students(self) -> set[str]:
        """Every word of their names, since a table may give first names alone."""
        if self.roster is None:
            return set()
        details = self.roster[["student", "name", "email"]].to_numpy().ravel()
        return _parts(words(" ".join(details)))

    @cached_property
    def _questions(self) -> set[str]:
        if self.skill_map is None:
            return set()
        names = {*self.skill_map["item"], *self.skill_map["skill"]}
        # A calibration calls each question "Quiz 1: Fractions".
        return {words(name.rpartition(": ")[2]) for name in names} - {""}


def _parts(text: str) -> set[str]:
    return {word.lstrip("0") for word in text.split()}
