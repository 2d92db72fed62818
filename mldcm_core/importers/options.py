"""What a file may leave open, and the replies that settle it."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mldcm_core.data.problems import Findings, quoted
from mldcm_core.data.text import folded
from mldcm_core.errors import InputError, Problem
from mldcm_core.importers.labels import Known

EVERY = "*"
"""In a mapping of replies: the reply for every subject that is not named."""
_CHOICES = {
    "students_in": ("rows", "columns"),
    "true_false": ("marks", "answers"),
    "blanks": ("unobserved", "wrong"),
    "out_of_range": ("count", "unobserved"),
    "several_days": ("retakes", "quizzes"),
    "same_name": ("different", "retake"),
    "zero_students": ("wrong", "absent"),
    "zero_questions": ("wrong", "unmarked"),
    "day_first": (True, False),
}


@dataclass(frozen=True)
class Options:
    """Replies to queries. A mapping is by subject: assessment, question, student or name."""

    name: str | None = None
    """What to call the assessment of a file that holds one."""
    date: dt.date | str | Mapping[str, dt.date | str] | None = None
    day_first: bool | None = None
    max_score: float | Literal["highest"] | Mapping[str, float | str] | None = None
    key: Mapping[str, str] | Sequence[str] | None = None
    """The right answers, by question or in the questions' order."""
    columns: Mapping[str, str | Sequence[str] | None] | None = None
    students_in: Literal["rows", "columns"] | None = None
    true_false: Literal["marks", "answers"] | None = None
    blanks: Literal["unobserved", "wrong"] | None = None
    out_of_range: Literal["count", "unobserved"] | None = None
    several_days: Literal["retakes", "quizzes"] | None = None
    same_name: Literal["different", "retake"] | Mapping[str, str] | None = None
    zero_students: Literal["wrong", "absent"] | Mapping[str, str] | None = None
    zero_questions: Literal["wrong", "unmarked"] | Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        for option, known in _CHOICES.items():
            given = getattr(self, option)
            for reply in given.values() if isinstance(given, Mapping) else [given]:
                if reply is not None and reply not in known:
                    what = f"{option} can't be {quoted([reply])}."
                    raise InputError([Problem(what, f"Choose from {quoted(known)}.")])


@dataclass(frozen=True)
class Query:
    """Something that the file does not say, to be answered in the field `option` of Options.

    With `subjects`, the reply and the suggestion map each subject to a value. A query that is not
    `required` has its suggestion applied until it is answered.
    """

    option: str
    kind: Literal["choice", "date", "number", "text", "columns"]
    text: str
    required: bool
    answered: bool
    subjects: Mapping[str, str] = field(default_factory=dict)
    choices: Mapping[Any, str] = field(default_factory=dict)
    suggested: Any = None
    waiting: tuple[str, ...] = ()
    """The subjects that have no reply yet."""

    rows: tuple[int, ...] = ()
    """The rows of the file that it is about, where it is about only some."""

    @property
    def is_open(self) -> bool:
        return self.required and not self.answered

    def summary(self) -> str:
        """The query for someone who can't see a form."""
        return f"{self.text} ({quoted(self.waiting)})" if self.waiting else self.text


@dataclass
class Interview:
    """One file's queries, with the replies given so far and what was found on the way."""

    options: Options
    known: Known = field(default_factory=Known)
    findings: Findings = field(default_factory=Findings)
    queries: list[Query] = field(default_factory=list)

    def awaits(self, *options: str) -> bool:
        """Whether one of these still needs its reply."""
        return any(query.option in options and query.is_open for query in self.queries)

    def reply(self, option: str, *names: str, or_general: bool = True) -> Any:
        """The reply for the subject that goes by these names, else the one for every subject."""
        given = getattr(self.options, option)
        if not isinstance(given, Mapping):
            return given if or_general else None
        wanted = [*names, EVERY] if or_general else names
        if exact := [given[name] for name in wanted if name in given and name != EVERY]:
            return exact[0]
        loose = {folded(str(subject)): value for subject, value in given.items()}
        return next((loose[key] for key in map(folded, wanted) if key in loose), None)

    def point_at(self, rows: Iterable[int]) -> None:
        """Say which rows the latest query is about."""
        self.queries[-1] = replace(self.queries[-1], rows=tuple(rows))

    def choose(
        self,
        option: str,
        text: str,
        choices: Mapping[Any, str],
        required: bool,
        subjects: Mapping[str, Sequence[str]] | None = None,
    ) -> list[Any]:
        """Ask for one of `choices`, the first being suggested. One reply for each subject.

        `subjects` gives each one's label, then any other names for it. With none, there is a
        single reply. A reply is None where it is required and not given.
        """
        about = subjects or {EVERY: ()}
        replies = [self.reply(option, subject, *names) for subject, names in about.items()]
        first = next(iter(choices))
        labels = {subject: names[0] for subject, names in (subjects or {}).items()}
        waiting = tuple(s for s, r in zip(labels, replies, strict=False) if r is None)
        suggested = dict.fromkeys(labels, first) if labels else first
        answered = None not in replies
        query = Query(
            option, "choice", text, required, answered, labels, choices, suggested, waiting
        )
        self.queries.append(query)
        if not (answered or required):
            self.findings.notes.append(f"{query.summary()} Taken as: {choices[first].lower()}.")
        return [first if reply is None and not required else reply for reply in replies]
