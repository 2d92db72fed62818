"""One ID for each student across several files, where there is nobody to confirm a match."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from mldcm_core.data.problems import Findings, Undecided, quoted
from mldcm_core.data.roster import unlisted_note
from mldcm_core.errors import Problem
from mldcm_core.importers import rosters
from mldcm_core.importers.matching import Match, extended_roster, match_students, matched_answers
from mldcm_core.importers.reading import DETAILS, Reading


def enrol(
    readings: Sequence[Reading],
    listed: pd.DataFrame | None,
    same: Mapping[str, str],
    near_matches: str | None,
    findings: Findings,
) -> tuple[list[pd.DataFrame], pd.DataFrame]:
    """Each file's answers under one ID a student, and everyone who is listed or answers."""
    everyone = (
        pd.DataFrame(columns=rosters.ROSTER_COLUMNS, dtype="str") if listed is None else listed
    )
    tables = {}
    if same:
        labels = set(everyone["student"]).union(*(r.students["student"] for r in readings))
        if strangers := [label for pair in same.items() for label in pair if label not in labels]:
            what = f"No file and no roster has the student {quoted(strangers)}."
            findings.problems.append(Problem(what, "Spell each as its file does."))
    # Files with IDs go first, so that those with only names have someone to be matched to.
    for reading in sorted(
        readings, key=lambda r: (r.students["student"] == r.students["name"]).any()
    ):
        matches = match_students(reading.students, everyone, same)
        matches = _decided(matches, everyone, near_matches, reading.file, findings)
        everyone = extended_roster(everyone, reading.students, matches)
        tables[reading] = matched_answers(reading, matches).drop(columns=[*DETAILS, "text"])
    if listed is not None and len(new := everyone["student"].iloc[len(listed) :]):
        findings.notes.append(unlisted_note(new))
    return [tables[reading] for reading in readings], everyone


def _decided(
    matches: list[Match],
    known: pd.DataFrame,
    near_matches: str | None,
    file: str,
    findings: Findings,
) -> list[Match]:
    if near_matches == "accept":
        sole = Counter(m.candidates for m in matches if m.student is None)
        accepted = {
            m.label: m.candidates[0]
            for m in matches
            if len(m.candidates) == 1 and sole[m.candidates] == 1
        }
        matches = [replace(m, student=accepted.get(m.label, m.student)) for m in matches]
        if accepted:
            pairs = quoted((f"{label} = {student}" for label, student in accepted.items()), 20)
            findings.notes.append(f"{file}: Near matches accepted: {pairs}.")
    unsure = [match for match in matches if match.student is None]
    if unsure and near_matches == "separate":
        taken = set(known["student"])
        apart = {m.label: f"{m.label} ({file})" if m.label in taken else m.label for m in unsure}
        return [replace(m, student=apart.get(m.label, m.student)) for m in matches]
    if unsure:
        names = dict(zip(known["student"], known["name"], strict=True))
        questions = [
            f"Is {_described(match.label, match.name)} the same student as "
            f"{' or '.join(_described(c, names.get(c, '')) for c in match.candidates)}?"
            for match in unsure[:10]
        ]
        more = [f"There are {len(unsure) - 10:,} more like these."] if len(unsure) > 10 else []
        findings.problems.append(Undecided(" ".join(questions + more), "", file, option="same"))
    return matches


def _described(label: str, name: str) -> str:
    return f"{quoted([label])} ({name})" if name and name not in label else quoted([label])
