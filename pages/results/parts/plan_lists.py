"""The Plan page's lists of students."""

import pandas as pd
import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.reports import downloads
from mldcm_core.results import outlook, readiness
from mldcm_core.results.cuts import whole_percent
from mldcm_core.results.forecast import HORIZON_RULE, assumption, planning_horizon, within_reach
from mldcm_core.results.rechecks import MOST_QUESTIONS, SETTLES
from mldcm_core.results.view import View
from mldcm_core.results.words import day
from pages.results.parts import judgement, results_frame, saving
from pages.shared import blocks, session, text

STANDINGS = {
    readiness.READY: "✓ Ready",
    readiness.RECHECK_FIRST: "? Recheck first",
    readiness.ASSESS_FIRST: "– Assess first",
}


def ready(view: View, free: pd.DataFrame) -> None:
    if free.empty:
        st.markdown(
            "Everyone has a skill that is not yet mastered. Choose skills above to see who can "
            "move on from those."
        )
        return
    number = counted((free["standing"] == readiness.READY).sum(), "student")
    _lead(view, f"**{number}** can move on.", downloads.READY)
    standing = blocks.marked(free["standing"].map(STANDINGS), free["overridden"])
    _open_on_click(view, free, {"Next step": standing, "Skills to check": free["skills"]})
    st.caption(
        "These students need no reteaching group. Ready means that they have mastered every "
        f"{'chosen ' if view.focus else ''}skill that their class has been assessed on, with no "
        f"close call. {blocks.OWN_MARK} rests on a label of your own."
    )


def to_recheck(view: View, close: pd.DataFrame) -> None:
    if close.empty:
        st.markdown("There are no close calls, so there is nobody to recheck.")
        return
    calls, questions = counted(len(close), "close call"), close["questions"].sum()
    effect = "in all would settle most" if len(close) > 1 else "would likely settle it"
    lead = f"**{calls}** could go either way. About {counted(questions, 'question')} {effect}."
    _lead(view, lead, downloads.RECHECKS)
    asked, enough = close["questions"].astype(str), close["p_settled"] >= SETTLES
    marks = close["pass_mark"].astype(str) + " of " + asked + " right"
    marks = marks.where(close["pass_mark"].between(1, close["questions"]), "")
    columns = {
        "Skill": close["skill"],
        "Label": close["status"].str.capitalize(),
        "Chance": whole_percent(close["p_mastery"], close["cut"]),
        "Questions": asked.where(enough, f"{MOST_QUESTIONS} or more"),
        "Pass mark": marks,
    }
    if (row := _students(view, close, columns, "Record result", ("Chance",))) is not None:
        hint = marks[row.name] and f"The pass mark for a recheck is {marks[row.name]}."
        judgement.edit(view, view.cell(row["student"], row["skill"]), hint)
    st.caption(
        "Ask new questions like your usual ones, before any reteaching. That many settle a close "
        f"call at least {SETTLES:.0%} of the time. The pass mark or better means mastered. "
        "Record the outcome as your own label, or add the answers as a quiz."
    )


def slipped(view: View, slips: pd.DataFrame) -> None:
    if slips.empty:
        st.markdown("There is no firm sign that anyone has lost a skill.")
    else:
        number = counted(slips["student"].nunique(), "student")
        _lead(view, f"**{number}** very likely had a skill and lost it.", downloads.SLIPPING)
        _slip_table(view, slips, "Open")
    st.caption(
        f"Slipping takes at least a {outlook.SURE_OF_SLIP:.0%} chance that the student had the "
        "skill earlier and lacks it now. Short quizzes are seldom that sure, so a loss can go "
        "unlisted."
    )
    if len(hints := outlook.maybe_slipping(view)):
        with st.expander(f"Too early to tell: {counted(len(hints), 'possible slip')}"):
            st.markdown("These could be a bad day. Ask a few more questions before you act.")
            _slip_table(view, hints, "View")


def unlikely(view: View) -> None:
    usual = planning_horizon(view.fit, view.focus)
    if pd.isna(usual):
        st.markdown("A forecast needs a skill that was assessed twice, some days apart.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Unlikely to get there by", width="content")
        by = results_frame.time_picker(view, "By", usual)
        if by is None:
            return
        table = outlook.unlikely_by(view, by)
        st.space("stretch")
        if len(table):
            saving.csv_button(downloads.unlikely(by), view)
    skills, reached = view.in_focus["skill"].unique(), within_reach(view.fit, by)
    beyond = [skill for skill in skills if skill not in reached]
    if beyond:
        st.markdown(f"Left out, with no forecast for then: {text.escape(text.listed(beyond))}.")
    if len(table):
        columns = {
            "Skill": blocks.marked(table["skill"], table["overridden"]),
            "Chance now": whole_percent(table["p_mastery"]),
            "Chance by then": whole_percent(table["p_curve"]),
        }
        _open_on_click(view, table, columns, ("Chance now", "Chance by then"))
    elif len(beyond) < len(skills):
        st.markdown("Nobody is clearly unlikely to get there by then.")
    st.caption(
        f"A student is listed with under a {outlook.unlikely_below(view.cuts.default):.0%} chance, "
        f"{assumption(view.fit)}. Reteaching can change that.",
        help=HORIZON_RULE,
    )


def own_labels(view: View) -> None:
    own = view.in_focus[view.in_focus["overridden"]].reset_index(drop=True)
    if own.empty:
        st.markdown(
            "Where you know better, open a student and click **Override** under a skill. Your "
            "labels will be listed here."
        )
        return
    _lead(view, f"**{counted(len(own), 'label')}** of your own.", downloads.OVERRIDES)
    columns = {
        "Skill": own["skill"],
        "Yours": own["status"].str.capitalize(),
        "mldcm's": own["model_status"].str.capitalize(),
        "Made": own["override_date"].map(day),
        "Since": own["newer_evidence"].map({True: "Newer answers", False: ""}),
        "Note": own["override_note"],
    }
    if (row := _students(view, own, columns, "Change")) is not None:
        judgement.edit(view, row)


def _lead(view: View, words: str, download: downloads.Download) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(words, width="stretch")
        saving.csv_button(download, view)


def _slip_table(view: View, slips: pd.DataFrame, action: str) -> None:
    columns = {
        "Skill": blocks.marked(slips["skill"], slips["overridden"]),
        "Earlier": _score(slips, "_before"),
        "Latest": _score(slips),
        "Chance it is real": whole_percent(slips["p_slipped"], outlook.SURE_OF_SLIP),
    }
    _open_on_click(view, slips, columns, ("Chance it is real",), action)


def _score(table: pd.DataFrame, suffix: str = "") -> pd.Series:
    return text.scores(table, suffix) + " on " + table["assessment" + suffix]


def _open_on_click(
    view: View,
    table: pd.DataFrame,
    columns: dict,
    percent: tuple[str, ...] = (),
    action: str = "Open",
) -> None:
    if (row := _students(view, table, columns, action, percent)) is not None:
        session.open_student(row["student"], row.get("skill"))


def _students(
    view: View, table: pd.DataFrame, columns: dict, action: str, percent: tuple[str, ...] = ()
) -> pd.Series | None:
    """A table with a button on each row. Returns the row whose button was just clicked."""
    who = {"Student": table["student"].map(view.names)}
    if view.status["class"].nunique() > 1:
        who["Class"] = table["class"]
    filled = {name: cells for name, cells in columns.items() if (cells != "").any()}
    place = blocks.table_with_buttons(who | filled, action, percent)
    return None if place is None else table.iloc[place]
