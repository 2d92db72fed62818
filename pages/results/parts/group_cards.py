"""The reteaching groups, as cards."""

from html import escape
from itertools import groupby

import streamlit as st

from mldcm_core.data.problems import counted
from mldcm_core.reports.downloads import RETEACHING
from mldcm_core.results.groups import SIZES, Group, Member
from mldcm_core.results.view import GROUP_SIZE, View
from pages.results.parts import printing, saving
from pages.shared import blocks

GROUPS_AT_ONCE = 36
MOST_SKILLS_NAMED = 4


def show(view: View, groups: list[Group]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Groups of up to", width="content")
        st.number_input(
            "Largest group",
            SIZES[0],
            SIZES[-1],
            GROUP_SIZE,
            key="group_size",
            persist_state="session",
            label_visibility="collapsed",
            width=130,
        )
        st.space("stretch")
        if groups:
            printing.groups_button(view, "Print groups")
            saving.csv_button(RETEACHING, view)
    if not groups:
        st.markdown("Nobody is labelled not yet, so there is nobody to group.")
        return
    shown = groups[blocks.page_of(len(groups), GROUPS_AT_ONCE, "groups_page")]
    several = view.fit.classroom.roster["class"].nunique() > 1
    for class_name, own in groupby(shown, lambda group: group.class_name):
        heading = f'<h3 class="class-name">{escape(class_name or "No class")}</h3>' * several
        st.html(f'{heading}<div class="groups">{"".join(map(_card, own))}</div>')
    st.caption(
        "Everyone in a group has yet to master the skills at its top. Nobody is in two, so all "
        f"can meet at once. ? marks a close call, and {blocks.OWN_MARK} your own label."
    )


def _card(group: Group) -> str:
    skills = "".join(blocks.chip(skill, "not-yet") for skill in group.skills[:MOST_SKILLS_NAMED])
    if more := group.skills[MOST_SKILLS_NAMED:]:
        skills += _aside(f"and {len(more)} more", more)
    size = counted(len(group.members), "student")
    return (
        f'<section class="group"><header><b>Group {group.number}</b>'
        f'<span class="quiet">{size}</span></header><div class="shared">{skills}</div>'
        f"<ul>{''.join(map(_line, group.members))}</ul></section>"
    )


def _line(member: Member) -> str:
    marks = '<i title="Close call">?</i>' * member.close_call
    marks += f'<i title="Your own label">{blocks.OWN_MARK}</i>' * member.overridden
    others = member.other_gaps
    aside = _aside(counted(len(others), "other gap"), others) if others else ""
    return f'<li><span class="clipped">{escape(member.name)}</span>{marks}{aside}</li>'


def _aside(words: str, skills: tuple[str, ...]) -> str:
    return f'<span class="quiet" title="{escape(", ".join(skills))}">{words}</span>'
