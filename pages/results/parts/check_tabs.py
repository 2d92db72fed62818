"""The figures behind each check."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mldcm_core.charts.checks import scores_chart, shares_chart
from mldcm_core.charts.cuts import INDICES
from mldcm_core.data.problems import counted
from mldcm_core.results.checks import FALSE_ALARMS, Unavailable
from mldcm_core.results.fit import Fit
from mldcm_core.results.held_out import Comparison
from mldcm_core.results.pairs import CORRELATION_THAT_MATTERS, Pairs
from mldcm_core.results.predictive import score_counts
from mldcm_core.results.trust import FIRM_ACCURACY
from pages.shared import blocks, session, text

STATISTICIAN = "For a statistician"
REPLAYS = "In a replay, the model has your students sit the quiz again with the same skills."
CLOSEST_PAIRS = 5


def show(fit: Fit, sections: dict[str, tuple[Callable[[Fit, Any], None], object]]) -> None:
    """One tab for each `title: (draw, what its check found)`."""

    def section(draw: Callable[[Fit, Any], None], found: object) -> None:
        if isinstance(found, Unavailable):
            st.markdown(text.excuse(found))
        else:
            draw(fit, found)

    blocks.tabs({title: partial(section, *both) for title, both in sections.items()}, "check_tab")


def skills(fit: Fit, table: pd.DataFrame) -> None:
    blocks.skill_bars(map(_skill_row, table.itertuples()))
    st.caption(
        f"A skill is firm when at least {FIRM_ACCURACY:.0%} of its labels should be right. These "
        "are the model's own estimates, so they hold as far as the other checks do."
    )
    with st.expander(STATISTICIAN):
        indices = table[list(INDICES)].round(2)
        named = {name.capitalize(): values for name, values in indices.items()}
        blocks.table({"Skill": table.index.to_series(), **named}, placeholder="–")


def spreads(fit: Fit, table: pd.DataFrame) -> None:
    flags = table["off"].map({True: "⚑ ", False: ""})
    titles = (flags + table["assessment"])[::-1].to_dict()
    first = int(table["off"][::-1].argmax())
    row = st.selectbox("Quiz", titles, first, titles.get, width=300, label_visibility="collapsed")
    figure = scores_chart(score_counts(fit, table["assessment"][row]))
    blocks.chart(figure, "scores", "Students by number of right answers, and the same in replays")
    sample = f" This shows a sample of {table['n_students'][row]:,} students' answers."
    st.caption(
        f"{REPLAYS} A bar or two outside the range is ordinary luck."
        + (sample if table["thinned"][row] else "")
    )
    with st.expander(STATISTICIAN):
        blocks.table(
            {
                "Quiz": table["assessment"],
                "Students": table["n_students"],
                "SD of scores": table["observed"].round(2),
                "In replays": table["expected"].round(2),
                "5th percentile": table["low"].round(2),
                "95th percentile": table["high"].round(2),
                "z": table["z"].round(1),
                "Flag": flags,
            }
        )


def shares(fit: Fit, table: pd.DataFrame) -> None:
    table = session.worded(table)
    blocks.chart(shares_chart(table), "shares", "Each question's share right, against replays")
    st.caption(
        f"{REPLAYS} Each mark is a question, and should lie near the line. One far from it may "
        "have a wrong key, or have been easier or harder than on another day or for another class."
    )
    off = table[table["off"]]
    if len(off):
        figures = {
            "Right": text.percent(off["observed"]),
            "In replays": text.percent(off["expected"]),
        }
        names = {"Quiz": off["assessment"], "Question": off["item"]}
        blocks.table({**names, **figures}, tuple(figures))


def pairs(fit: Fit, found: Pairs) -> None:
    table = found.table.head(CLOSEST_PAIRS) if found.linked.empty else found.linked
    table = session.worded(table, ["first", "second"])
    if found.linked.empty:
        st.markdown("These pairs come closest, and none gives cause for concern.")
    figures = {
        "Answered alike": text.percent(table["alike"]),
        "Expected from skills": text.percent(table["alike_expected"]),
    }
    names = {"Quiz": table["assessment"], "Question": table["first"], "And": table["second"]}
    blocks.table({**names, "Students": table["n_students"], **figures}, tuple(figures))
    st.caption(
        "Alike means both right or both wrong. A link can come from a repeated question, parts of "
        "one problem, or a skill that both need and that one is not tagged with. With few "
        "students, only glaring links show."
    )
    with st.expander(STATISTICIAN):
        st.markdown(
            f"A pair is linked when its residual correlation *r* is above "
            f"{CORRELATION_THAT_MATTERS} and *r*√*n* is above **{found.bar:.2f}**, which the "
            f"strongest of all the pairs reaches in {FALSE_ALARMS:.0%} of replays."
        )
        strengths = table[["correlation", "strength"]].astype(float).round(2)
        blocks.table({**names, "r": strengths["correlation"], "r√n": strengths["strength"]})


def hidden_answers(fit: Fit, found: Comparison) -> None:
    table = found.table
    blocks.table(
        {
            "Predicted by": table.index.to_series(),
            "Called correctly": text.percent(table["called_right"]),
            "Error (log-loss)": table["log_loss"].map("{:.3f}".format),
            "mldcm's gain": table["gain"].map("{:+.1%}".format, na_action="ignore"),
            "Standard error": table["standard_error"].map("{:.1%}".format, na_action="ignore"),
            "mldcm did": table["verdict"].str.capitalize(),
        },
        ("Called correctly",),
        placeholder="–",
    )
    st.caption(
        "Percent correct is each student's share right on the skill, drawn a little towards the "
        "class's so that two lucky answers do not count as 100%. The last row also knows how hard "
        "each question was, as mldcm does. A gain within about two standard errors could be luck."
    )
    if fit.diagnostics.method == "scored":
        st.caption(
            "The class was scored again from its calibration. If that was made from these same "
            "students, it has seen the hidden answers, which flatters mldcm."
        )


def _skill_row(row: pd.Series) -> str:
    chip = ("Thin", "not-yet") if row.thin else ("Firm", "mastered")
    tally = f"{text.chance(row.accuracy)} of {counted(int(row.labels), 'label')} should be right"
    return blocks.skill_row(row.Index, row.accuracy, chip[1], tally, blocks.chip(*chip))
