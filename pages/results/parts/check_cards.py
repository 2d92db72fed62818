"""What each check found, in a sentence or two."""

import pandas as pd
import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.results.checks import Unavailable
from mldcm_core.results.pairs import Pairs
from mldcm_core.results.trust import share_right
from pages.shared import blocks, session, text

WAYS = {True: "more widely", False: "less widely"}


def card(question: str, chip: str, tone: str, *sentences: str) -> None:
    mark = {"mastered": "✓ ", "not-yet": "⚑ "}.get(tone, "")
    blocks.card_heading(question, blocks.chip(mark + chip, tone))
    st.markdown(" ".join(sentences))


def unavailable(question: str, missing: Unavailable) -> None:
    chip = "Could not check" if missing.failed else "Too little data"
    card(question, chip, "neutral close", text.excuse(missing))


def labels(skills: pd.DataFrame | Unavailable) -> None:
    question = "How many labels are right?"
    if isinstance(skills, Unavailable):
        return unavailable(question, skills)
    overall = (
        f"About **{text.chance(share_right(skills))}** of current labels should be right at your "
        "cuts, if the answer keys and skill tags are."
    )
    if thin := list(skills.index[skills["thin"]]):
        advice = f"More questions on {text.escape(text.listed(thin, 2))} would help most."
        return card(question, f"Thin on {counted(len(thin), 'skill')}", "not-yet", overall, advice)
    lowest = f"The least sure skill is at {text.chance(skills['accuracy'].min())}."
    return card(question, "Firm", "mastered", overall, lowest if len(skills) > 1 else "")


def scores(spreads: pd.DataFrame | Unavailable, shares: pd.DataFrame | Unavailable) -> None:
    question = "Does the model match your class?"
    if isinstance(spreads, Unavailable) and isinstance(shares, Unavailable):
        return unavailable(question, spreads if spreads.failed else shares)
    done = [table for table in (spreads, shares) if not isinstance(table, Unavailable)]
    sentences = _on_spreads(spreads), _on_shares(shares)
    if any(table["off"].any() for table in done):
        return card(question, "Not everywhere", "not-yet", *sentences)
    if len(done) == 1:
        return card(question, "Partly checked", "neutral close", *sentences)
    return card(question, "No mismatch found", "mastered", *sentences)


def pairs(found: Pairs | Unavailable) -> None:
    question = "Does each question stand alone?"
    if isinstance(found, Unavailable):
        return unavailable(question, found)
    if found.linked.empty:
        sentence = (
            f"Of {counted(len(found.table), 'pair')} of questions, none goes together more than "
            "its skills and luck explain. No evidence seems to count twice."
        )
        return card(question, "No links found", "mastered", sentence)
    closest = session.worded(found.linked.head(1), ["first", "second"]).iloc[0]
    first, second, where = map(text.escape, closest[["first", "second", "assessment"]])
    return card(
        question,
        counted(len(found.linked), "linked pair"),
        "not-yet",
        f"**{first}** and **{second}** on {where} go together more than their skills explain,",
        "which makes labels look surer than they are. If one repeats or gives away the other,",
        "leave one out on the Questions page.",
    )


def _on_spreads(spreads: pd.DataFrame | Unavailable) -> str:
    if isinstance(spreads, Unavailable):
        return "The spread of scores could not be checked."
    off = spreads[spreads["off"]]
    if off.empty:
        return f"Scores spread as the model expects on {_all(len(spreads))} checked."
    ways = [
        f"**{way}** than the model expects on {text.escape(text.listed(list(names), 2))}"
        for way, names in off["assessment"].groupby(off["z"].gt(0).map(WAYS))
    ]
    return f"Scores spread {', and '.join(ways)}, so trust the labels from there a little less."


def _on_shares(shares: pd.DataFrame | Unavailable) -> str:
    if isinstance(shares, Unavailable):
        return "How hard the questions were could not be checked."
    if off := shares["off"].sum():
        return f"**{counted(off, 'question')}** proved easier or harder than it expects."
    return "No question was much easier or harder than it expects."


def _all(quizzes: int) -> str:
    return {1: "the one quiz", 2: "both quizzes"}.get(quizzes, f"all {quizzes:,} quizzes")
