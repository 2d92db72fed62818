"""The answers at the top of the Class page."""

import pandas as pd
import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.results import overview
from mldcm_core.results.changes import changed_since
from mldcm_core.results.cuts import NOT_ASSESSED
from mldcm_core.results.view import View
from mldcm_core.results.words import day
from mldcm_core.store.snapshots import Snapshot
from pages.results.parts import change_list
from pages.shared import blocks, session, text

ACTIONS = {
    overview.RETEACH: ("Reteach", "not-yet"),
    overview.SMALL_GROUP: ("Small group", "neutral"),
    overview.ON_TRACK: ("On track", "mastered"),
    NOT_ASSESSED: ("Not assessed", "neutral close"),
}
ROWS_SHOWN = 5


def skills_card(view: View) -> None:
    summary = overview.skill_summary(view.status)
    st.subheader(
        overview.headline(summary),
        anchor=False,
        help=f"Reteach when fewer than {overview.RETEACH_BELOW:.0%} of the students assessed have "
        f"mastered a skill. From {overview.ON_TRACK_FROM:.0%}, it is on track.",
    )
    with st.container(height=150 if len(summary) > ROWS_SHOWN else "content", border=False):
        blocks.skill_bars(map(_skill_row, summary.itertuples()))


def help_card(view: View) -> str | None:
    """Returns the student whom the user just clicked."""
    students = overview.needing_help(view.status)
    st.subheader("Who needs help most", anchor=False)
    if students.empty:
        st.markdown("Nobody is labelled not yet on any skill.")
    clicked = None
    with st.container(gap="xxsmall", key="needing_help"):
        for place, row in enumerate(students.head(ROWS_SHOWN).itertuples()):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                name = text.escape(view.names[row.student])
                if st.button(f":blue[{name}]", key=f"help_{place}", type="tertiary", wrap=False):
                    clicked = row.student
                gaps = f"{row.gaps} of {counted(row.assessed, 'skill')} not yet"
                gaps = _own_labels(row.overridden) + gaps
                st.html(f'<p class="quiet" style="text-align: right">{gaps}</p>')
    return clicked


def changes_card(view: View, snapshots: list[Snapshot]) -> None:
    def describe(place: int) -> str:
        taken = snapshots[place].taken.astimezone()
        assessments = counted(len(snapshots[place].assessments), "quiz")
        doubt = "" if snapshots[place].converged else ", provisional"
        return f"{day(pd.Timestamp(taken))}, {taken:%H:%M} ({assessments}{doubt})"

    title = f"What changed since {text.escape(describe(0))}"
    panel = st.expander(title, icon=":material/history:", key="since", on_change="rerun")
    if panel.open:
        with panel:
            place = 0
            if len(snapshots) > 1:
                place = st.selectbox("Compare with", range(len(snapshots)), format_func=describe)
            changes = changed_since(
                view.fit, view.cuts, session.sittings_of(snapshots[place]), view.selection
            )
            change_list.show(view, changes, "No label has changed since then.")


def _skill_row(row: pd.Series) -> str:
    share = row.share if row.assessed else 0
    tally = f"{row.mastered:,} of {row.assessed:,} mastered" if row.assessed else ""
    chip = blocks.chip(*ACTIONS[row.action])
    return blocks.skill_row(row.skill, share, "mastered", _own_labels(row.overridden) + tally, chip)


def _own_labels(counted: bool) -> str:
    return f'<span title="Counts your own labels">{blocks.OWN_MARK}</span> ' if counted else ""
