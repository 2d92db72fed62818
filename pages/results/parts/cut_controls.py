"""The widgets that change the class's cuts. Each saves at once, so every page follows."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from mldcm_core.results.accuracy import CUT_PERCENTS, suggested_cut
from mldcm_core.results.cuts import Cuts, Rule
from pages.shared import session, text

TRADE_OFFS = {
    1 / 3: "A third as bad",
    1 / 2: "Half as bad",
    1: "Just as bad",
    2: "Twice as bad",
    3: "3 times as bad",
    5: "5 times as bad",
    9: "9 times as bad",
}


def skill_picker(skills: list[str]) -> str | None:
    chosen = st.selectbox(
        "Cut for",
        ["", *skills],
        format_func=lambda skill: skill or "All skills",
        key="cut_skill",
        persist_state="session",
    )
    return chosen or None


def slider(cuts: Cuts, skill: str | None) -> float:
    cut = cuts.of(skill) if skill else cuts.default

    def move() -> None:
        _save(session.cuts().moved(st.session_state["cut"] / 100, skill))

    _show("cut", round(100 * cut), move, skill)
    st.slider(
        "Call it mastered when the chance is at least",
        CUT_PERCENTS[0],
        CUT_PERCENTS[-1],
        format="%d%%",
        key="cut",
        on_change=move,
    )
    return cut


def exceptions(cuts: Cuts, skills: list[str]) -> None:
    if own := [f"{skill} ({cuts.of(skill):.0%})" for skill in skills if skill in cuts.by_skill]:
        st.caption(f"With a cut of their own: {text.escape(text.listed(own))}.")
        st.button("Use one cut for all", on_click=_save, args=[replace(cuts, by_skill={})])


def suggestion(cuts: Cuts, skill: str | None, labels: pd.DataFrame) -> None:
    times_worse = st.select_slider(
        "How much worse is it to move on too early than to reteach needlessly?",
        TRADE_OFFS,
        2,
        format_func=TRADE_OFFS.get,
        key="times_worse",
        persist_state="session",
        width=560,
    )
    cut = suggested_cut(labels, cuts.rule, times_worse)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Then a cut of **{cut:.0%}** does the least harm.", width="content")
        moved = cuts.moved(cut, skill)
        st.button(
            f"Use {cut:.0%}", type="primary", disabled=moved == cuts, on_click=_save, args=[moved]
        )


def rule_switch(cuts: Cuts) -> None:
    def switch() -> None:
        rule: Rule = "curve" if st.session_state["curve_rule"] else "mastery"
        _save(Cuts(cuts.default, cuts.by_skill, rule))

    _show("curve_rule", cuts.rule == "curve", switch)
    st.toggle("Label from the curve alone, as the paper does", key="curve_rule", on_change=switch)
    st.caption(
        "Pan, Qin and Kingston (2020) cut the height of each student's growth curve. By default "
        "the cut is on the chance of mastery given that day's answers too, which makes fewer wrong "
        "calls. Under the paper's rule, the Student page and the exports also give the posterior "
        "chance that the curve is above the cut."
    )


def earlier_cuts() -> Cuts:
    """The cuts before the user's last change to this class, or else the standard ones."""
    of_class, cuts = st.session_state.get("earlier_cuts", (None, None))
    return cuts if of_class == session.class_name() else Cuts()


def _show(key: str, saved: object, save: Callable[[], None], about: str | None = None) -> None:
    """Keep a widget and the saved value alike, following whichever of the two has changed.

    Streamlit skips a widget's callback if another click interrupts it, which would lose the move.
    """
    state, now = st.session_state, (session.class_name(), about, saved)
    if state.get(key, saved) != saved and state.pop(f"{key}/shown", None) == now:
        save()
        st.rerun()
    if state.get(key) != saved:
        state[key] = saved
    state[f"{key}/shown"] = now


def _save(cuts: Cuts) -> None:
    st.session_state["earlier_cuts"] = session.class_name(), session.cuts()
    session.set_cuts(cuts)
