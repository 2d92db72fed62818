"""Matching a file's students to those already known: by ID, e-mail or name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

import pandas as pd

from mldcm_core.data.problems import ROW
from mldcm_core.data.roster import first_details
from mldcm_core.data.text import folded, relabel, words
from mldcm_core.importers.identities import agree, is_name
from mldcm_core.importers.reading import Reading
from mldcm_core.importers.rosters import ROSTER_COLUMNS

How = Literal["remembered", "id", "email", "name", "new", "confirm"]

_ALIKE = 0.85
_LARGEST_SEARCH = 300
"""Near matches are sought among names that start alike, unless more than this many do."""


@dataclass(frozen=True)
class Match:
    """Who one of a file's students is."""

    label: str
    name: str
    student: str | None
    """The known student's ID, the label itself for someone new, or None until confirmed."""
    how: How
    candidates: tuple[str, ...] = ()


class _Person:
    """What a row says of someone, in the forms that are compared."""

    def __init__(
        self, label: str, name: str = "", email: str = "", section: str = "", sat: int = 0
    ) -> None:
        self.label, self.given_name, self.section, self.sat = label, name, section, sat
        self.only_named = is_name(label, name)
        self.has_id = not self.only_named and "@" not in label
        self.name = _name_key((name != label and name) or (label if self.only_named else ""))
        self.email = (email or (label if "@" in label else "")).casefold()
        # Spreadsheets drop leading zeros, and people change case.
        self.loose_id = folded(label).lstrip("0")


def _name_key(name: str) -> str:
    """Its words in order, so that "Lee, Sam" is "Sam Lee"."""
    return " ".join(sorted(words(name).split())) if name else ""


class _Directory:
    """The known students, by everything that could identify one."""

    def __init__(self) -> None:
        self.people: dict[str, _Person] = {}
        self.by: defaultdict[tuple[str, str], list[_Person]] = defaultdict(list)

    def add(self, person: _Person) -> None:
        self.people[person.label] = person
        keys = {("id", person.loose_id), ("email", person.email), ("name", person.name)}
        for key in keys | {("start", word[:2]) for word in person.name.split()}:
            if key[1]:
                self.by[key].append(person)

    def having(self, what: str, value: str) -> list[_Person]:
        return self.by.get((what, value), [])

    def resembling(self, person: _Person) -> list[_Person]:
        """Those with a like name who are not on the same assessment already, the likest first."""
        groups = (self.having("start", word[:2]) for word in person.name.split())
        others = {o.label: o for group in groups if len(group) <= _LARGEST_SEARCH for o in group}
        free = [o for o in others.values() if not (o.sat & person.sat or _distinct(person, o))]
        likeness = {other.label: _likeness(person.name, other.name) for other in free}
        alike = [other for other in free if likeness[other.label] >= _ALIKE]
        return sorted(alike, key=lambda other: -likeness[other.label])[:5]


def match_students(
    students: pd.DataFrame, roster: pd.DataFrame, remembered: Mapping[str, str] | None = None
) -> list[Match]:
    """A match for each row of `students`. Only a certain one is made without the user's word.

    `remembered` maps a label to the ID that the user chose for it, or to itself for someone new.
    """
    remembered = remembered or {}
    known = _Directory()
    for person in _people(roster):
        known.add(person)
    people = list(_people(students))
    listed = set(known.people)
    matches: dict[str, Match] = {}

    def record(person: _Person, how: How, found: Sequence[_Person]) -> None:
        if how == "confirm":
            ids = tuple(dict.fromkeys(other.label for other in found))
            matches[person.label] = Match(person.label, person.given_name, None, how, ids)
            return
        if found:
            found[0].sat |= person.sat
        else:
            known.add(person)
        student = found[0].label if found else person.label
        matches[person.label] = Match(person.label, person.given_name, student, how)

    for person in people:
        if person.label in remembered:
            target = remembered[person.label]
            if target not in known.people and target != person.label:
                known.add(_Person(target))
            record(person, "remembered", [known.people[target]] if target in known.people else [])
    sections = _linked_sections(people, known)
    # Sure matches take their places first, and students with IDs join before those without.
    in_turn = sorted(people, key=lambda person: (person.only_named, person.label not in listed))
    for sure_only in (True, False) if known.people else (False,):
        for person in in_turn:
            if person.label not in matches:
                how, found = _by_id(person, known, listed) or _by_name(person, known, sections)
                if how not in ("new", "confirm"):
                    record(person, how, found)
                elif not sure_only:
                    found = found or known.resembling(person)
                    record(person, "confirm" if found else "new", found)
    return [matches[person.label] for person in people]


def _people(table: pd.DataFrame) -> Iterator[_Person]:
    text = table.reindex(columns=["student", "name", "email", "class"]).astype("str").fillna("")
    sat = table["sat"].tolist() if "sat" in table else [0] * len(table)
    return map(_Person, *(text[name].tolist() for name in text), sat)


def _by_id(
    person: _Person, known: _Directory, listed: set[str]
) -> tuple[How, list[_Person]] | None:
    same = known.people.get(person.label)
    if same and not person.only_named:
        vouched = same.only_named or (person.email and person.email == same.email)
        if vouched or agree(person.name, same.name):
            return "id", [same]
        return "confirm", [*known.having("name", person.name), same]
    if len(found := known.having("email", person.email)) == 1 and not found[0].sat & person.sat:
        return "email", found
    if same and not same.only_named:
        return "id", [same]
    found = [o for o in known.having("id", person.loose_id) if not o.sat & person.sat]
    if found and not (person.only_named and found[0].only_named):
        spelled_alike = folded(found[0].label) == folded(person.label)
        trusted = spelled_alike or found[0].label in listed
        sure = len(found) == 1 and trusted and agree(person.name, found[0].name)
        return "id" if sure else "confirm", found
    return None


def _by_name(
    person: _Person, known: _Directory, sections: set[tuple[str, str]]
) -> tuple[How, list[_Person]]:
    found = known.having("name", person.name or _name_key(person.label))
    found = [o for o in found if not (o.sat & person.sat and _set_apart(person, o))]
    if not found:
        same = known.people.get(person.label)
        return ("name", [same]) if same else ("new", [])
    classmates = [
        o for o in found if person.section and folded(o.section) == folded(person.section)
    ]
    fitting = classmates or [
        other
        for other in found
        if not (person.section and other.section) or (person.section, other.section) in sections
    ]
    if len(fitting) == 1 and not (fitting[0].sat & person.sat or _distinct(person, fitting[0])):
        told_apart = ", row " in person.label or ", row " in fitting[0].label
        if not told_apart or person.label == fitting[0].label:
            return "name", fitting
    return "confirm", found


def _distinct(person: _Person, other: _Person) -> bool:
    """Whether IDs or e-mail addresses say that these are two people."""
    emails = person.email and other.email and person.email != other.email
    return bool(emails) or (person.has_id and other.has_id)


def _set_apart(person: _Person, other: _Person) -> bool:
    """Whether the file itself shows two namesakes to be two."""
    labelled = all(p.label.endswith(")") for p in (person, other))
    return labelled or _distinct(person, other)


def _linked_sections(people: Sequence[_Person], known: _Directory) -> set[tuple[str, str]]:
    """Pairs of a file's class and a known class that are one, however each tool names it."""
    sizes = Counter(person.section for person in people)
    namesakes = ((person, known.having("name", person.name)) for person in people)
    shared = Counter((p.section, found[0].section) for p, found in namesakes if len(found) == 1)
    return {pair for pair, count in shared.items() if count * 2 > sizes[pair[0]]}


def _likeness(name: str, other: str) -> float:
    """High for a slip of the pen, and for a part of the name such as "Sam" or "Sam L"."""
    if [c for c in name if c.isdigit()] != [c for c in other if c.isdigit()]:
        return 0
    shorter, longer = sorted((name.split(), other.split()), key=lambda parts: len("".join(parts)))
    rest = [word for word in shorter if word not in longer]
    unused = [word for word in longer if word not in shorter]
    if len(rest) < len(shorter) and all(any(w.startswith(part) for w in unused) for part in rest):
        return _ALIKE
    # A slip in a first letter can change the order of the words.
    matchers = (
        SequenceMatcher(None, name, text) for text in (other, " ".join(other.split()[::-1]))
    )
    return max((m.ratio() for m in matchers if m.quick_ratio() >= _ALIKE), default=0)


def matched_ids(matches: Sequence[Match]) -> dict[str, str]:
    """Each label's student. One that is not confirmed keeps its label."""
    return {match.label: match.student or match.label for match in matches}


def matched_answers(reading: Reading, matches: Sequence[Match]) -> pd.DataFrame:
    """The answers under matched IDs. One student under two labels has made two attempts."""
    answers, ids = reading.answers, matched_ids(matches)
    student = relabel(answers["student"], lambda label: ids.get(label, label))
    attempt = answers["attempt"]
    if len(set(ids.values())) < len(ids):
        paper = [student, answers["assessment"]]
        twice = answers["student"].groupby(paper).transform("nunique") > 1
        part = answers[twice].assign(who=student[twice])
        part["start"] = part.groupby(["student", "assessment"])[ROW].transform("min")
        keys = ["who", "assessment", "date" if "date" in part else "time", "start", "attempt"]
        order = part.groupby(keys, dropna=False).ngroup()
        first = order.groupby([part["who"], part["assessment"]]).transform("min")
        attempt = attempt.mask(twice, order - first + 1)
    return answers.assign(student=student, attempt=attempt)


def extended_roster(
    roster: pd.DataFrame, students: pd.DataFrame, matches: Sequence[Match]
) -> pd.DataFrame:
    """The roster with the new students added, and its empty details filled from the file."""
    known = roster.reindex(columns=ROSTER_COLUMNS)
    ids = students["student"].map(matched_ids(matches))
    unnamed = (students["name"] == "") & (ids != students["student"]) & ~ids.isin(known["student"])
    seen = students[ROSTER_COLUMNS].assign(
        student=ids, name=students["name"].mask(unnamed, students["student"])
    )
    return first_details(pd.concat([known, seen]))


def apply_matches(
    reading: Reading, matches: Sequence[Match], roster: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The reading's table under the matched IDs, and the roster that goes with it."""
    table = replace(reading, answers=matched_answers(reading, matches)).table
    return table, extended_roster(roster, reading.students, matches)
