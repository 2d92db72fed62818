"""Why a student has the label that they have."""

import pandas as pd
import streamlit as st

from mldcm_core.results.cuts import MASTERED, NOT_YET, whole_percent
from mldcm_core.results.student import SkillRecord, answers_behind, disagreement, score_words
from mldcm_core.results.view import View
from mldcm_core.results.words import day
from pages.results.parts import judgement
from pages.shared import blocks, session, text


def evidence_line(sitting: pd.Series) -> str:
    return f"{score_words(sitting)} on {sitting['assessment']}, {day(sitting['when'])}"


@st.dialog("Why this label?", width="medium")
def explain(view: View, record: SkillRecord, now: pd.Series) -> None:
    if now["overridden"]:
        blocks.card_heading("Your own label", blocks.label_chip(now))
        judgement.remark(view, now)
    sittings = record.sittings.iloc[::-1]
    place = st.selectbox(
        "Sitting",
        range(len(sittings)),
        format_func=lambda place: evidence_line(sittings.iloc[place]),
        label_visibility="collapsed",
    )
    sitting = sittings.iloc[place]
    chip = blocks.status_chip(sitting["status"], sitting["close_call"])
    blocks.card_heading(record.skill, chip, view.names[sitting["student"]])
    steps = [
        _step("From the rest of their record", sitting["p_before"], record.cut),
        _step("With these answers too", sitting["p_mastery"], record.cut),
    ]
    if view.cuts.rule == "curve":
        steps.append(_step("Their curve, which you cut", sitting["p_curve"], record.cut))
    st.html(f'<div class="shift" style="--cut: {record.cut:.0%}">{"".join(steps)}</div>')
    st.caption(
        f"Each bar is the chance that the skill is mastered; the line is your cut of "
        f"{record.cut:.0%}. The rest of the record means other skills and other days"
        f"{', later ones included' if place else ''}."
    )
    if reason := disagreement(sitting, view.cuts):
        st.info(reason, icon=":material/info:")
    _answers(session.worded(answers_behind(view.fit, sitting)))


def _step(name: str, chance: float, cut: float) -> str:
    tone = blocks.TONES[MASTERED if chance >= cut else NOT_YET]
    return f"<span>{name}</span>{blocks.bar(chance, tone)}<b>{text.chance(chance, cut)}</b>"


def _answers(answers: pd.DataFrame) -> None:
    result = answers["correct"].map({1.0: "✓ Right", 0.0: "✗ Wrong"})
    points = answers["score"].map("{:g}".format) + " of " + answers["max_score"].map("{:g}".format)
    chances = {
        "Right with the skill": whole_percent(answers["p_with"]),
        "Right without it": whole_percent(answers["p_without"]),
    }
    result = result.where(
        answers["score"].eq(answers["correct"]) & answers["max_score"].eq(1),
        result + " (" + points + ")",
    )
    columns = {
        "Question": answers["item"],
        "Answer": result.mask(answers["partly_right"], "◐ " + points + " points"),
        **chances,
    }
    if answers["also_needs"].notna().any():
        columns["Also needs"] = answers["also_needs"].fillna("")
    blocks.table(columns, percent=tuple(chances))
    st.caption(
        "The further apart a question's two percentages are, the more its answer counts."
        + (
            " They are chances of being wholly right; part marks count as evidence too."
            if answers["partly_right"].any()
            else ""
        )
        + (
            " With several skills, they are for all and for none."
            if "Also needs" in columns
            else ""
        )
    )
