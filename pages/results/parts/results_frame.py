"""The top of every result page: title, verdict and filters, or what to do when there are none."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from mldcm_core.data.classroom import EPOCH
from mldcm_core.results.forecast import forecast_range
from mldcm_core.results.records import assessments_sat
from mldcm_core.results.selection import Selection, choices
from mldcm_core.results.view import GROUP_SIZE, View
from pages.results.parts import verdict
from pages.shared import blocks, fitting, screens, session

MOST_SKILLS_AT_ONCE = 6


def open_results(title: str, promise: str) -> View:
    """With no results yet, say what the page will show, which is `promise`, and stop."""
    fit = session.current_fit()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title(title, anchor=False)
        if fit:
            # Kept in the address, so that a refresh in front of the class shows no names.
            hidden = st.toggle("Hide names", key="hide_names", bind="query-params")
            verdict.button(fit)
    if fit is None:
        _nothing_yet(promise)
        st.stop()
    verdict.warning(fit)
    if session.cuts().rule == "curve":
        st.caption(
            "Labels and their percentages follow each student's curve alone. "
            "Switch this off under Cut points, For a statistician."
        )
    focus = st.session_state.get("focus", ())
    return View(
        fit,
        session.cuts(),
        hide_names=hidden,
        stale=session.is_stale(),
        overrides=session.overrides(),
        group_size=st.session_state.get("group_size", GROUP_SIZE),
        focus=tuple(skill for skill in fit.classroom.skills if skill in focus),
    )


def filters(view: View, look_back: bool = False) -> View:
    """Draw the pickers that apply to this class; the choices hold on every page."""
    fit = view.fit
    class_name = _picker("Class", choices(fit, "class"), "All classes")
    group = _picker("Group", choices(fit, "group"), "All roster groups")
    earlier = assessments_sat(fit)[-2::-1] if look_back else []
    as_of = _picker("Look back", earlier, "Latest results", "As of {}".format)
    return replace(view, selection=Selection(class_name, group), as_of=as_of)


def filter_row(view: View, look_back: bool = False) -> View:
    with st.container(horizontal=True):
        view = filters(view, look_back)
    require_students(view)
    return view


def focus_picker(view: View) -> None:
    """The skills to plan for, which reach the view through `open_results`."""
    if len(skills := view.fit.classroom.skills) > 1:
        st.multiselect(
            "Skills to plan for",
            skills,
            key="focus",
            persist_state="session",
            placeholder="All skills",
            label_visibility="collapsed",
            select_all=False,
        )


def time_picker(view: View, label: str, usual: float) -> float | None:
    """A time to which some skill can be forecast; None while the box is empty."""
    times = pd.Series([*(forecast_range(view.fit) or ()), usual])
    first, last, start = view.fit.classroom.when(times)
    if not view.fit.classroom.dated:
        return st.number_input(
            label, first, last, start, (last - first) / 10, label_visibility="collapsed", width=140
        )
    chosen = st.date_input(
        label, start, first, last, format="YYYY-MM-DD", label_visibility="collapsed", width=140
    )
    return (pd.Timestamp(chosen) - EPOCH).days if chosen else None


def require_students(view: View) -> None:
    if view.names.empty:
        st.info(
            "Nobody is in both that class and that roster group.", icon=":material/filter_alt_off:"
        )
        st.stop()


def some_skills(skills: list[str], key: str) -> list[str]:
    """All of a few skills; of many, those that the user picks, or else a page of them."""
    if len(skills) <= MOST_SKILLS_AT_ONCE:
        return skills
    with st.container(horizontal=True, vertical_alignment="center"):
        picked = st.multiselect(
            "Skills to show",
            skills,
            key=key,
            placeholder=f"Find among {len(skills)} skills",
            label_visibility="collapsed",
        )
        return picked or skills[blocks.page_of(len(skills), MOST_SKILLS_AT_ONCE, f"{key}_page")]


def _picker(label: str, options: list[str], everything: str, name: Callable = str) -> str | None:
    if not options:
        return None
    chosen = st.selectbox(
        label,
        ["", *options],
        format_func=lambda option: name(option) if option else everything,
        key=f"filter_{label}",
        persist_state="session",
        label_visibility="collapsed",
        width=180,
    )
    return chosen or None


def _nothing_yet(promise: str) -> None:
    opened = session.desk().open
    with st.container(border=True, horizontal_alignment="center", key="empty_state"):
        working = opened is not None and opened.run is not None
        heading = "Your results are on their way" if working else "No results yet"
        st.subheader(heading, anchor=False, text_alignment="center")
        st.markdown(promise, text_alignment="center")
        if working:
            return
        with st.container(horizontal=True, horizontal_alignment="center"):
            if opened and opened.book.is_ready:
                st.button("Get results", type="primary", on_click=fitting.update)
            elif opened and len(opened.book.answers):
                if st.button("Tag questions with skills", type="primary"):
                    st.switch_page(screens.SKILLS)
            elif st.button("Add your first quiz", type="primary"):
                st.switch_page(screens.ADD)
            st.button("Open the sample class", on_click=fitting.open_sample)
