"""The sections of the Growth page."""

import pandas as pd
import streamlit as st

from mldcm_core.charts import growth as charts
from mldcm_core.charts.style import SERIES
from mldcm_core.data.limits import SMALLEST_GROUP
from mldcm_core.results import growth, intervals, shares
from mldcm_core.results.between_groups import group_names, in_model
from mldcm_core.results.changes import who_moved
from mldcm_core.results.records import assessments_sat
from mldcm_core.results.selection import Selection, choices
from mldcm_core.results.view import View
from pages.results.parts import change_list, results_frame
from pages.shared import blocks, text

TRENDS = {intervals.RISING: ("↑ ", "mastered"), intervals.FALLING: ("↓ ", "not-yet")}
PAIRINGS: dict[str, tuple[growth.Aspect, growth.Aspect]] = {
    "Start together": ("start", "start"),
    "Grow together": ("growth", "growth"),
    "Start and growth": ("start", "growth"),
}
PAIRING_MEANINGS = {
    "Start together": "students who began ahead on one skill also began ahead on the other",
    "Grow together": "students who gain faster on one skill also gain faster on the other",
    "Start and growth": "students who began ahead on the row's skill gain faster on the column's",
}
NEEDS_TWO = "Growth needs students who were assessed twice on a skill. Add another quiz to see it."


def over_time(view: View) -> None:
    rates = shares.cohort(view.fit, view.selection)
    changes = shares.growth(view.fit, view.selection).set_index("skill")
    shown = results_frame.some_skills(
        list(changes.index[changes["n_students"] > 0]), "growth_skills"
    )
    if not shown:
        st.info("None of these students has been assessed yet.")
        return
    for skill, card in zip(shown, blocks.cards(len(shown)), strict=True):
        own, change = rates[rates["skill"] == skill], changes.loc[skill]
        arrow, tone = TRENDS.get(change["trend"], ("", "neutral"))
        with card:
            chip = blocks.chip(arrow + change["trend"].capitalize(), tone)
            blocks.card_heading(skill, chip, _story(own, change))
            key = f"share_{changes.index.get_loc(skill)}"
            blocks.chart(charts.share_chart(own), key, "Share of masters over time")
    st.caption(
        "The band is the likely range (90%). Each line follows everyone ever tested on the skill, "
        "so absences do not pass for growth. It does not depend on your cuts."
    )
    if skills := growth.skills_without_repeats(view.fit):
        st.info(
            f"Repeat two or three questions on {text.escape(text.listed(skills))}, and link them "
            "on the Skills page. That tells learning from an easier quiz, and sharpens growth.",
            icon=":material/lightbulb:",
        )


def rates(view: View) -> None:
    table = shares.growth(view.fit, view.selection)
    column, unit = _rate(view)
    if table[column].isna().all():
        st.info(NEEDS_TWO)
        return
    table = table[table["n_students"] > 0].sort_values(column, ascending=False, kind="stable")
    st.subheader("How fast the class is mastering each skill", anchor=False)
    blocks.chart(charts.change_chart(table, "skill", column, unit), "rates", "Growth by skill")
    st.caption(
        "A point is one more student in every 100 with the skill. The bar is the likely range; "
        "no rise or fall is called while it reaches zero."
    )
    spread = table.loc[table["n_students"] > 1, ["skill"]]
    spread = spread.merge(growth.rate_spread(view.fit, view.selection))
    if spread.empty:
        return
    st.subheader("How much students differ", anchor=False)
    blocks.chart(charts.spread_chart(spread, unit), "spread", "Spread of students' growth")
    st.caption("The box holds the middle half of students, and the whiskers eight in ten.")


def movers(view: View) -> None:
    names = assessments_sat(view.fit)
    if len(names) < 2:
        st.info(NEEDS_TWO)
        return
    with st.container(horizontal=True):
        first = st.selectbox("From", names[:-1], width=240)
        later = names[names.index(first) + 1 :]
        second = st.selectbox("To", later, len(later) - 1, width=240)
    moved = who_moved(view.fit, view.cuts, first, second, view.selection)
    change_list.show(view, moved, "Nobody's label changed between these two.")
    st.caption("This counts skills that the student had been assessed on by the first of the two.")
    table = growth.change_between(view.fit, first, second, view.selection)
    if len(table):
        st.subheader("The class as a whole", anchor=False)
        figure = charts.change_chart(table, "skill", "change", "points")
        blocks.chart(figure, "between", "Change between the two quizzes")


def side_by_side(view: View) -> None:
    fit, chosen = view.fit, view.selection
    kinds = {
        "Classes": {name: Selection(name, chosen.group) for name in choices(fit, "class")},
        "Groups": {
            name: Selection(chosen.class_name, group) for name, group in group_names(fit).items()
        },
    }
    kinds = {kind: parts for kind, parts in kinds.items() if parts}
    with st.container(horizontal=True):
        skill = st.selectbox("Skill", fit.classroom.skills, width=300)
        kind = st.selectbox("Compare", kinds, width=140) if len(kinds) > 1 else next(iter(kinds))
        parts = kinds[kind]
        large = growth.large_enough(fit, skill, parts)
        names = st.multiselect(kind, large, large[:4], max_selections=len(SERIES))
    if small := [name for name in parts if name not in large]:
        st.info(
            f"Left out, with fewer than {SMALLEST_GROUP} students assessed on this skill: "
            f"{text.escape(text.listed(small))}."
        )
    if not names:
        return
    cohorts, changes = growth.side_by_side(fit, skill, {name: parts[name] for name in names})
    blocks.chart(charts.comparison_chart(cohorts), "compared", "Shares of masters side by side")
    if changes["change"].notna().any():
        figure = charts.change_chart(changes, "part", *_rate(view))
        blocks.chart(figure, "compared_rates", "Growth side by side")
    pooled = "" if kind == "Groups" and in_model(fit) else ", and tends to understate them"
    st.caption(f"This describes differences without explaining them{pooled}.")


def together(view: View) -> None:
    if view.fit.correlations.empty and len(view.fit.classroom.skills) > 1:
        st.info(
            "The model behind these results does not measure links between pairs of skills. "
            "The standard one, under Advanced options, does."
        )
        return
    pairing = st.segmented_control(
        "Pairing", PAIRINGS, default="Start together", required=True, label_visibility="collapsed"
    )
    links = growth.skill_links(view.fit, *PAIRINGS[pairing])
    if links.empty:
        st.info("There are too few skills or quizzes to show this yet.")
        return
    if links["clear"].any():
        top = links.loc[(links["mean"].abs() * links["clear"]).idxmax()]
        a, b = text.escape(top["a"]), text.escape(top["b"])
        st.markdown(f"The strongest link is between **{a}** and **{b}**.")
    else:
        st.markdown("**Too early to tell** for every pair. This takes many students and quizzes.")
    blocks.chart(
        charts.links_chart(links, view.fit.classroom.skills), "links", "Skill correlations"
    )
    scored = view.fit.diagnostics.method == "scored"
    whose = (
        "the calibration's students, not yours" if scored else "all students, whatever the filter"
    )
    st.caption(
        f"Towards +1, {PAIRING_MEANINGS[pairing]}; towards −1, the opposite. A question mark means "
        f"too early to tell. These are correlations over {whose}. The model expects skills to go "
        "together, so with few students a positive link is partly assumed."
    )


def _rate(view: View) -> tuple[str, str]:
    """The growth table's column of rates, and their unit."""
    period = shares.period(view.fit)
    unit = "points per unit of time" if period == "unit" else f"points a {period}"
    return f"change_per_{period}", unit


def _story(rates: pd.DataFrame, change: pd.Series) -> str:
    first, last = rates.iloc[0], rates.iloc[-1]
    if change["trend"] == intervals.TESTED_ONCE:
        return f"{last['rate']:.0%} on {last['assessment']}. Test it again to see growth."
    return (
        f"From {first['rate']:.0%} to {last['rate']:.0%} mastered (likely "
        f"{100 * change['change_low']:+z.0f} to {100 * change['change_high']:+z.0f} points)"
    ).replace("-", "−")
