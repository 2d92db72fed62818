"""The Plan page's lists of students."""

from functools import partial

import pandas as pd
import streamlit as st

from mldcm_core.reports import downloads
from mldcm_core.results import outlook, readiness
from mldcm_core.results.cuts import whole_percent
from mldcm_core.results.forecast import HORIZON_RULE, planning_horizon, within_reach
from mldcm_core.results.rechecks import MOST_QUESTIONS, SETTLES
from mldcm_core.results.view import View
from pages.shared import blocks, judgement, printing, results_frame, session, text

STANDINGS = {
    readiness.READY: "✓ Ready",
    readiness.RECHECK_FIRST: "? Recheck first",
    readiness.ASSESS_FIRST: "– Assess first",
}


def csv_button(download: downloads.Download, view: View) -> None:
    st.download_button(
        "CSV",
        partial(download.csv, view),
        printing.class_file_name(download.file),
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )


def ready(view: View, free: pd.DataFrame) -> None:
    if free.empty:
        st.markdown(
            "Everyone has a skill that is not yet mastered. Choose skills above to see who can "
            "move on from those."
        )
        return
    number = text.count((free["standing"] == readiness.READY).sum(), "student")
    _lead(view, f"**{number}** can move on.", downloads.READY)
    standing = blocks.marked(free["standing"].map(STANDINGS), free["overridden"])
    _open_on_click(view, free, {"Next step": standing, "On": free["skills"]})
    st.caption(
        "These students are in no group. Ready means that they have mastered every skill that "
        f"their class has been assessed on, with no close call. {blocks.OWN_KEY}"
    )


def to_recheck(view: View, close: pd.DataFrame) -> None:
    if close.empty:
        st.markdown("There are no close calls, so there is nobody to recheck.")
        return
    calls, questions = text.count(len(close), "close call"), close["questions"].sum()
    lead = f"**{calls}** could go either way. About {text.count(questions, 'question')} in all "
    _lead(view, lead + "would settle most.", downloads.RECHECKS)
    asked, enough = close["questions"].astype(str), close["p_settled"] >= SETTLES
    columns = {
        "Skill": close["skill"],
        "Label now": close["status"].str.capitalize(),
        "Chance": whole_percent(close["p_mastery"], close["cut"]),
        "Questions to ask": asked.where(enough, f"{MOST_QUESTIONS} or more"),
        "Mastered from": (close["pass_mark"].astype(str) + " of " + asked + " right").where(
            close["pass_mark"].between(1, close["questions"]), "Too close to say"
        ),
    }
    if (row := _students(view, close, columns, "Record", ("Chance",))) is not None:
        judgement.edit(view, view.cell(row["student"], row["skill"]))
    st.caption(
        "Ask new questions like your usual ones, before any reteaching. That many settle a close "
        f"call at least {SETTLES:.0%} of the time. Record the outcome as your own label, or add "
        "the answers as a quiz."
    )


def slipped(view: View, slips: pd.DataFrame) -> None:
    if slips.empty:
        st.markdown("There is no firm sign that anyone has lost a skill.")
    else:
        number = text.count(slips["student"].nunique(), "student")
        _lead(view, f"**{number}** very likely had a skill and lost it.", downloads.SLIPPING)
        columns = {
            "Skill": blocks.marked(slips["skill"], slips["overridden"]),
            "Had it": _score(slips, "_before"),
            "Latest": _score(slips),
            "Chance it is real": whole_percent(slips["p_slipped"]),
        }
        _open_on_click(view, slips, columns, ("Chance it is real",))
    st.caption(
        f"A student is listed only with at least a {outlook.SURE_OF_SLIP:.0%} chance that they had "
        "the skill earlier and lack it now. A lower score alone is not enough."
    )


def unlikely(view: View) -> None:
    usual = planning_horizon(view.fit, view.focus)
    if pd.isna(usual):
        st.markdown("A forecast needs a skill that was assessed twice, some days apart.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Unlikely to have the skill by", width="content")
        by = results_frame.time_picker(view, "By", usual)
        if by is None:
            return
        table = outlook.unlikely_by(view, by)
        st.space("stretch")
        if len(table):
            csv_button(downloads.unlikely(by), view)
    skills, reached = view.in_focus["skill"].unique(), within_reach(view.fit, by)
    beyond = [skill for skill in skills if skill not in reached]
    if len(table):
        low, high = (pd.Series(whole_percent(table[end])).astype(int) for end in ("low", "high"))
        columns = {
            "Skill": blocks.marked(table["skill"], table["overridden"]),
            "Chance now": whole_percent(table["p_mastery"]),
            "Chance by then": whole_percent(table["p_curve"]),
            "Likely range": low.astype(str) + "% to " + high.astype(str) + "%",
        }
        _open_on_click(view, table, columns, ("Chance now", "Chance by then"))
    elif len(beyond) < len(skills):
        st.markdown("Nobody is clearly unlikely to get there by then.")
    if beyond:
        st.markdown(f"No forecast for that day on {text.escape(text.listed(beyond))}.")
    st.caption(
        f"Listed with under a {outlook.unlikely_below(view.cuts.default):.0%} chance, if things "
        f"go on as they have. Reteaching can change that. {HORIZON_RULE}"
    )


def own_labels(view: View) -> None:
    own = view.in_focus[view.in_focus["overridden"]].reset_index(drop=True)
    if own.empty:
        st.markdown(
            "Where you know better, open a student and choose **Override**. Your labels will be "
            "listed here."
        )
        return
    _lead(view, f"**{text.count(len(own), 'label')}** of your own.", downloads.OVERRIDES)
    columns = {
        "Skill": own["skill"],
        "Yours": own["status"].str.capitalize(),
        "mldcm's": own["model_status"].str.capitalize(),
        "Made": own["override_date"].map(text.day),
        "Since": own["newer_evidence"].map({True: "Newer answers", False: ""}),
        "Note": own["override_note"],
    }
    if (row := _students(view, own, columns, "Change")) is not None:
        judgement.edit(view, row)


def _lead(view: View, words: str, download: downloads.Download) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(words, width="stretch")
        csv_button(download, view)


def _score(table: pd.DataFrame, suffix: str = "") -> pd.Series:
    right, asked = (table[name + suffix].astype(str) for name in ("n_correct", "n_questions"))
    return right + " of " + asked + " on " + table["assessment" + suffix]


def _open_on_click(
    view: View, table: pd.DataFrame, columns: dict, percent: tuple[str, ...] = ()
) -> None:
    if (row := _students(view, table, columns, "Open", percent)) is not None:
        session.open_student(row["student"], row.get("skill"))


def _students(
    view: View, table: pd.DataFrame, columns: dict, action: str, percent: tuple[str, ...] = ()
) -> pd.Series | None:
    """A table with a button on each row. Returns the row whose button was just clicked."""
    who = {"Student": table["student"].map(view.names)}
    if view.status["class"].nunique() > 1:
        who["Class"] = table["class"]
    place = blocks.table_with_buttons(who | columns, action, percent)
    return None if place is None else table.iloc[place]
