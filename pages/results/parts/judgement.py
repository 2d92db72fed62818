"""The teacher's own label: making one, showing it, and looking again after newer answers."""

from collections.abc import Callable
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET
from mldcm_core.results.overrides import to_review
from mldcm_core.results.student import score_words
from mldcm_core.results.view import View
from mldcm_core.results.words import day
from mldcm_core.store import overriding
from pages.shared import blocks, session, text

MOST_TO_REVIEW = 6
ICON = ":material/edit:"


def button(view: View, now: pd.Series) -> None:
    """`now` is a row of the view's status, here and below."""
    label = "Change my label" if now["overridden"] else "Override"
    if st.button(f":blue[{label}]", key=f"override_{now['skill']}", type="tertiary"):
        edit(view, now)


def unassessed(view: View, status: pd.DataFrame) -> None:
    """Name one student's skills that have no label, and offer to give them one."""
    if status.empty:
        return
    skills = status["skill"].tolist()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Not assessed on {text.escape(text.listed(skills))}.", width="content")
        skill = st.menu_button(
            ":blue[Give my own label]", skills, format_func=text.escape, type="tertiary"
        )
    if skill:
        edit(view, status.iloc[skills.index(skill)])


def remark(view: View, now: pd.Series) -> None:
    """Whose label this is, and why. Nothing for one of the model's."""
    if not now["overridden"]:
        return
    note = f"<q>{escape(now['override_note'])}</q>" if now["override_note"] else ""
    st.html(f'<div class="remark">{note}<p class="quiet">{_history(view, now)}</p></div>')


def description(view: View, now: pd.Series) -> str:
    """The same as plain text."""
    return f"{_history(view, now)}\n{now['override_note']}".strip()


@st.dialog("Your own label")
def edit(view: View, now: pd.Series, hint: str = "") -> None:
    detail = f"{now['skill']}: {_model_says(view, now)} {hint}"
    blocks.card_heading(view.names[now["student"]], blocks.label_chip(now), detail)
    labels = [MASTERED, NOT_YET]
    # A firm label is opened in order to change it. Any other could go either way.
    likely = None
    if now["overridden"]:
        likely = labels.index(now["status"])
    elif now["status"] != NOT_ASSESSED and not now["close_call"]:
        likely = 1 - labels.index(now["status"])
    with st.form("override", border=False):
        status = st.radio("Your label", labels, likely, str.capitalize, horizontal=True)
        if view.hide_names and now["overridden"]:
            st.caption("Your note is kept. It is hidden along with the names.")
            note = None
        else:
            note = st.text_area(
                "Note",
                now["override_note"],
                max_chars=overriding.LONGEST_NOTE,
                placeholder="What you saw, such as: explained it at the board on Tuesday",
            )
        st.caption(
            "Your label counts in the grid, the plan and reports until you remove it. "
            "Your note is never printed."
        )
        with st.container(horizontal=True):
            saving = st.form_submit_button("Save my label", type="primary")
            if saving and status:
                change = partial(overriding.override, status=status, note=note)
                _save(view, now, change, "Your label is saved.")
            if now["overridden"] and st.form_submit_button("Go back to mldcm's label"):
                _save(view, now, overriding.withdraw, "Your label is removed.")
        if saving:
            st.error("Choose Mastered or Not yet first.", icon=":material/error:")


def notice(view: View) -> None:
    """Tell the teacher of overrides that newer answers speak against."""
    doubted = to_review(view.status)
    if doubted.empty:
        return
    with st.container(horizontal=True, vertical_alignment="center", key="doubted"):
        st.markdown(
            f"{ICON} After newer answers, mldcm disagrees with **{len(doubted):,} of your own "
            "labels**. Yours still count.",
            width="stretch",
        )
        if st.button("Review"):
            st.session_state["reviewing"] = True
    if st.session_state.pop("reviewing", False):
        _review(view, doubted)


@st.dialog("Newer answers since your label", width="medium")
def _review(view: View, doubted: pd.DataFrame) -> None:
    for place, now in doubted.head(MOST_TO_REVIEW).iterrows():
        with st.container(border=True, gap="xsmall"):
            detail = f"{now['skill']}: {score_words(now)} on {now['assessment']}"
            blocks.card_heading(view.names[now["student"]], blocks.label_chip(now), detail)
            remark(view, now)
            with st.container(horizontal=True):
                keep = partial(overriding.override, status=now["status"])
                choices: dict[str, Callable] = {
                    "Keep mine": keep,
                    "Use mldcm's": overriding.withdraw,
                }
                for label, change in choices.items():
                    if st.button(label, key=f"review_{label}_{place}"):
                        st.session_state["reviewing"] = len(doubted) > 1
                        _save(view, now, change, "Your choice is saved.")
    if len(doubted) > MOST_TO_REVIEW:
        st.caption(f"{len(doubted) - MOST_TO_REVIEW:,} more will follow.")


def _history(view: View, now: pd.Series) -> str:
    since = ", before the latest answers" if now["newer_evidence"] else ""
    return f"Your label of {day(now['override_date'])}{since}. {_model_says(view, now)}"


def _model_says(view: View, now: pd.Series) -> str:
    if now["model_status"] == NOT_ASSESSED:
        return "mldcm has no answers to go on."
    chance = text.chance(now[view.cuts.column], now["cut"])
    return f"mldcm says {now['model_status']} ({chance} {text.CUT_CHANCE[view.cuts.rule]})."


def _save(view: View, now: pd.Series, change: Callable, done: str) -> None:
    session.edit(partial(change, fit=view.fit, student=now["student"], skill=now["skill"]), done)
    st.rerun()
