"""One file on its way into the class: what was read, and what the teacher must settle."""

from collections.abc import Callable
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from mldcm_core import importers
from mldcm_core.data.problems import counted, quoted
from mldcm_core.errors import InputError
from mldcm_core.importers.rosters import roster_of
from mldcm_core.results.words import day
from mldcm_core.store import adding, students
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import queries
from pages.shared.text import escape

T = TypeVar("T")

_MOST_NEWCOMERS_TO_REVIEW = 60
_MOST_CHOICES = 500
_MERGES: dict[adding.Merge, str] = {
    "update": "Use the file's scores for its students, and keep everyone else's",
    "retake": "Keep both: this file is a retake",
    "replace": "Replace the whole quiz with this file",
}


class Same:
    """An input that counts as unchanged while it is the very same object."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value


def kept(slot: str, inputs: object, compute: Callable[[], T]) -> T:
    """`compute()`, done again only when its inputs change. Reading a district takes seconds."""
    memory = st.session_state.setdefault("incoming", {})
    if slot not in memory or memory[slot][0] != inputs:
        memory[slot] = inputs, compute()
    return memory[slot][1]


def settle(book: Gradebook, data: bytes, name: str, key: str) -> Gradebook | None:
    """The gradebook with this file in it, or None while something is still open."""
    reading = _read(book, data, name, key)
    if reading.problems:
        raise InputError(reading.problems)
    confirmed = _confirm_students(book, reading.students, key)
    if not reading.ready or confirmed is None:
        return None
    inputs = book, Same(reading), repr(confirmed)
    arrival = kept(f"{key}/arrival", inputs, lambda: adding.arrive(book, reading, confirmed))
    if (merges := _choose_merges(arrival, key)) is None:
        return None
    return kept(f"{key}/added", (arrival, repr(merges)), lambda: adding.add(arrival, merges))


def settle_roster(book: Gradebook, files: dict[str, bytes], key: str) -> Gradebook | None:
    lists = kept(f"{key}/lists", key, lambda: importers.read_class_lists(files))
    chosen: list[str] = []
    if len(classes := sorted(set(lists["class"].unique()) - {""})) > 1:
        label, everyone = "Which of its classes?", f"All {len(classes):,}"
        chosen = st.multiselect(label, classes, key=f"{key}/classes", placeholder=everyone)
    listed = kept(f"{key}/listed", chosen, lambda: roster_of(lists, chosen))
    st.caption(f"{counted(len(listed), 'student')} listed")
    if (confirmed := _confirm_students(book, listed, key)) is None:
        return None
    inputs = book, chosen, repr(confirmed)
    return kept(f"{key}/added", inputs, lambda: adding.add_roster(book, listed, confirmed))


def _read(book: Gradebook, data: bytes, name: str, key: str) -> importers.Reading:
    replies: dict[str, Any] = st.session_state.get(f"{key}/replies", {})

    def read(replies: dict[str, Any]) -> importers.Reading:
        return importers.read_file(data, name, importers.Options(**replies), book.known)

    inputs = repr(replies), len(book.roster)
    try:
        reading, failure = kept(f"{key}/reading", inputs, lambda: read(replies)), None
    except InputError as error:
        if not replies:
            raise
        # The widgets stay, so that a reply that spoilt the reading can be taken back.
        reading, failure = st.session_state["incoming"][f"{key}/reading"][1], error
    fresh = _describe(reading, key)
    asked = tuple(query.text for query in reading.queries)
    if notes := [escape(note) for note in reading.notes if not note.startswith(asked)]:
        st.caption("  \n".join(notes))
    fresh |= queries.ask(reading, key)
    if fresh != replies:
        st.session_state[f"{key}/replies"] = fresh
        st.rerun()
    if failure:
        raise failure
    return reading


def _describe(reading: importers.Reading, key: str) -> dict[str, str]:
    """Say what the file holds, and let a single quiz be given another name."""
    quizzes = list(reading.questions["assessment"].unique())
    facts = [reading.layout]
    if quizzes:
        facts += [counted(len(reading.students), "student")]
        facts += [counted(reading.questions["question"].nunique(), "question")]
        facts += [counted(len(quizzes), "quiz")] if len(quizzes) > 1 else []
    if (dates := reading.answers.get("date")) is not None and dates.notna().any():
        first, last = day(dates.min()), day(dates.max())
        facts += [first if first == last else f"{first} to {last}"]
    own = typed = ""
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(quizzes) == 1:
            own = st.session_state.setdefault(f"{key}/own_name", quizzes[0])
            st.markdown("Quiz name", width="content")
            typed = st.text_input(
                "Quiz name", own, key=f"{key}/name", width=320, label_visibility="collapsed"
            ).strip()
        st.caption(escape(" · ".join(facts)))
    return {"name": typed} if typed and typed != own else {}


def _confirm_students(book: Gradebook, listed: pd.DataFrame, key: str) -> dict[str, str] | None:
    found = kept(f"{key}/matches", (book, Same(listed)), lambda: adding.matches(book, listed, {}))
    doubtful = [match for match in found if match.how == "confirm"]
    newcomers = [match for match in found if match.how == "new" and len(book.roster)]
    names = students.labels(book) if doubtful or newcomers else {}
    chosen: dict[str, str | None] = {}
    if doubtful:
        st.markdown("**Who are these students?** Your answers are remembered for later files.")
        take_best = any(match.candidates for match in doubtful) and st.checkbox(
            "The suggested names are right", key=f"{key}/best"
        )
        with st.container(horizontal=True):
            for match in doubtful:
                best = next(iter(match.candidates), None) if take_best else None
                student = _who(match, names, best, f"{key}/{take_best}")
                chosen[match.label] = adding.new_id(book, match) if student == "" else student
    if newcomers:
        title = f"{counted(len(newcomers), 'student')} not in this class yet will be added"
        with st.expander(title, expanded=len(newcomers) <= _MOST_NEWCOMERS_TO_REVIEW):
            st.caption("If one is a nickname for a student you have, choose who.")
            with st.container(horizontal=True):
                for match in newcomers[:_MOST_NEWCOMERS_TO_REVIEW]:
                    if student := _who(match, names, "", key):
                        chosen[match.label] = student
    confirmed = {label: student for label, student in chosen.items() if student is not None}
    return confirmed if len(confirmed) == len(chosen) else None


def _who(
    match: importers.Match, names: dict[str, str], default: str | None, key: str
) -> str | None:
    """The roster ID chosen for one of the file's students, which is "" for someone new."""
    others = names if len(names) <= _MOST_CHOICES else ()
    options = list(dict.fromkeys([*match.candidates, "", *others]))
    title = match.name or match.label
    if title in (names[student] for student in match.candidates) and title not in match.label:
        # The ID is then the only sign of why the teacher is being asked.
        title += f", listed as {match.label}"
    return st.selectbox(
        escape(title),
        options,
        None if default is None else options.index(default),
        lambda student: names.get(student, "Someone new"),
        key=f"{key}/who/{match.label}",
        placeholder=f"Is it {names[match.candidates[0]]}?" if match.candidates else "Choose",
        width=230,
    )


def _choose_merges(arrival: adding.Arrival, key: str) -> dict[str, adding.Merge] | None:
    if repeats := [overlap.known_as for overlap in arrival.overlaps if overlap.identical]:
        st.info(
            f"The class already has these scores, in {escape(quoted(repeats))}. They count once."
        )
    changed = [overlap for overlap in arrival.overlaps if not overlap.identical]
    if not changed:
        return {}
    both = max(overlap.students for overlap in changed)
    label = f"The class already has {quoted(overlap.known_as for overlap in changed)}"
    label += f", with scores for {both:,} of these students." if both else ", for other students."
    how = st.radio(
        f"**{escape(label)}** If this is a different quiz, give it another name.",
        [merge for merge in _MERGES if both or merge != "retake"],
        None if any(overlap.unclear for overlap in changed) else 0,
        _MERGES.__getitem__,
        key=f"{key}/merge",
    )
    return None if how is None else {overlap.quiz: how for overlap in changed}
