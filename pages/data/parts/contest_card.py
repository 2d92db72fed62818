"""Comparing the models: offering it, following it, and taking up the winner."""

from functools import partial
from typing import Any

import streamlit as st

from mldcm_core.data.setting_words import model_title
from mldcm_core.inference.contest import start_contest
from mldcm_core.inference.jobs import Job
from mldcm_core.results import ranking
from mldcm_core.results.checks import Unavailable, attempt
from mldcm_core.results.held_out import NO_DIFFERENCE, WORSE
from mldcm_core.store import choosing
from mldcm_core.store.gradebook import Gradebook
from pages.shared import blocks, fitting, text

PLAN = (
    f"Hide {ranking.HIDDEN_SHARE:.0%} of your students' quiz papers, and see which of the three "
    "models predicts them best from the rest. It takes up to about twice as long as an update, "
    "and your results stay as they are."
)
TONES = {ranking.BEST: "mastered", NO_DIFFERENCE: "neutral", WORSE: "not-yet"}


def show(book: Gradebook) -> None:
    st.subheader("Which model suits this class?", anchor=False)
    contest = _current(book)
    if contest is None:
        st.markdown(PLAN)
        st.button("Compare the models", on_click=_start, args=[book], disabled=not book.is_ready)
        if not book.is_ready:
            st.caption("First give every question a skill.")
    elif isinstance(contest, Job) and not contest.done:
        st.markdown(PLAN)
        fitting.watch(contest)
    else:
        outcome = attempt(contest.result) if isinstance(contest, Job) else contest
        if isinstance(outcome, Unavailable):
            st.info(text.excuse(outcome))
            st.button("Try again", on_click=_start, args=[book])
        else:
            _report(outcome, book)


def _current(book: Gradebook) -> Job[ranking.Ranking] | Unavailable | None:
    """The comparison stands for as long as nothing but the choice of model has changed."""
    subject, contest = st.session_state.get("contest", (book, None))
    if not choosing.same_but_for_model(subject, book):
        _forget()
        return None
    return None if isinstance(contest, Job) and contest.cancelled else contest


def _forget() -> None:
    _, contest = st.session_state.pop("contest", (None, None))
    if isinstance(contest, Job):
        contest.cancel()


def _start(book: Gradebook) -> None:
    _forget()
    contest = attempt(lambda: start_contest(book.classroom, settings=book.settings))
    st.session_state["contest"] = book, contest


def _report(found: ranking.Ranking, book: Gradebook) -> None:
    st.markdown(f"**{text.escape(found.finding)}**")
    for row in found.table.itertuples():
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                tone = TONES.get(row.verdict, "neutral close")
                chip = blocks.chip(row.verdict.capitalize(), tone)
                blocks.card_heading(model_title(row.model), chip, row.reason or _figures(row))
            in_use = row.model == book.settings.model
            st.button(
                "In use" if in_use else "Use this model",
                key=f"use_{row.model}",
                type="primary"
                if row.model == found.best and book.settings.model not in found.tied
                else "secondary",
                disabled=in_use or row.verdict == ranking.NOT_RANKED,
                on_click=partial(fitting.choose_and_update, model=row.model),
                width=140,
            )
    keep = "There is no need to change. " if book.settings.model in found.tied else ""
    st.caption(
        f"{keep}The error is log-loss on {found.answers:,} answers: lower is better. "
        "“Give or take” is one standard error."
    )


def _figures(row: Any) -> str:
    error = f"Error {row.log_loss:.3f}"
    if row.verdict == ranking.BEST:
        return error
    return f"{error}, which is {row.behind:.1%} higher, give or take {row.standard_error:.1%}"
