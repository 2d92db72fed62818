"""Add a quiz: files or pasted cells, with a roster, skill map or calibration if there is one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import streamlit as st

from mldcm_core import importers
from mldcm_core.data.problems import counted, joined
from mldcm_core.errors import MldcmError
from mldcm_core.reports.csv_file import to_csv
from mldcm_core.store import tagging
from mldcm_core.store.gradebook import Gradebook
from pages.data.parts import controls, incoming
from pages.shared import fitting, screens, session, shell
from pages.shared.text import escape

SKILL_MAP = "A table of the skill that each question tests. Without one, you tag them next."
STEPS = {
    "1 · Add the export": "It needs a score for each question. If it leaves anything open, such "
    "as the date, you are asked.",
    "2 · Tag the questions": "Say which skill each one tests: a whole quiz, a range or one "
    "question at a time.",
    "3 · See the results": "Who has mastered what, how sure that is, and what has changed since "
    "last time.",
}

controls.heading(
    "Add a quiz",
    "Drop in one or more exports from Canvas, Google Forms, Microsoft Forms, Moodle, ZipGrade, "
    "Gradescope or Kahoot, or any spreadsheet with a score for each question.",
)
batch = st.session_state.get("batch", 0)
own_class = None if session.is_sample() else session.gradebook()
start = draft = own_class or incoming.kept("blank", batch, lambda: Gradebook("My class"))
unsettled = []


@contextmanager
def card(title: str) -> Iterator[None]:
    with st.container(border=True):
        header = st.container(horizontal=True, vertical_alignment="center")
        header.markdown(f"**{escape(title)}**", width="stretch")
        waiting = len(unsettled)
        try:
            yield
        except MldcmError as error:
            shell.show_error(error)
            unsettled.append(title)
            header.badge("Can't be added", icon=":material/error:", color="red")
            return
        if len(unsettled) > waiting:
            header.badge("Needs your answer", icon=":material/help:", color="orange")
        else:
            header.badge("Ready", icon=":material/check:", color="blue")


files_tab, paste_tab, templates_tab, calibration_tab = st.tabs(
    ["Files", "Paste cells", "Templates", "Use a calibration"]
)
with files_tab, st.container(key="drop_zones"):
    types = importers.FILE_TYPES
    left, middle, right = st.columns([2, 1, 1])
    quiz_files = left.file_uploader("Quiz results", types, True, f"quizzes/{batch}")
    roster_files = middle.file_uploader("Roster (optional)", types, True, f"roster/{batch}")
    map_file = right.file_uploader(
        "Skill map (optional)", types, key=f"map/{batch}", help=SKILL_MAP
    )
with paste_tab:
    left, right = st.columns([7, 3])
    cells = left.text_area("Scores copied from a spreadsheet, with headings", key=f"cells/{batch}")
    names = right.text_area("Roster, one student a line (optional)", key=f"names/{batch}")
with calibration_tab:
    calibration = st.file_uploader(
        "A calibration.mldcm file from your district or a colleague scores this class at once, "
        "even a single student, and brings its own skill tags. Add the quizzes under Files.",
        key=f"calibration/{batch}",
    )
with templates_tab, st.container(horizontal=True):
    for name, template in importers.templates().items():
        data = partial(to_csv, template.table)
        st.download_button(template.title, data, name, "text/csv", icon=":material/download:")

rosters = {file.name: file.getvalue() for file in roster_files}
if rosters := rosters or ({"Pasted roster": names.encode()} if names.strip() else {}):
    with card("Roster"):
        key = f"{batch}/{hash(names)}/{[file.file_id for file in roster_files]}"
        if added := incoming.settle_roster(draft, rosters, key):
            draft = added
        else:
            unsettled.append("the roster")

sources = [(file.getvalue(), file.name, file.file_id) for file in quiz_files]
sources += [(cells.encode(), "Pasted cells", f"{batch}/{hash(cells)}")] if cells.strip() else []
for contents, name, key in sources:
    with card(name):
        if added := incoming.settle(draft, contents, name, key):
            draft = added
        else:
            unsettled.append(name)

if calibration and not unsettled:
    with card(calibration.name):
        change = partial(tagging.use_calibration, draft, calibration.getvalue())
        draft = incoming.kept("tags", (draft, calibration.file_id), change)
        st.caption(f"{counted(len(draft.skills), 'skill')}. Its tags replace this class's own.")
elif map_file and not unsettled:
    with card(map_file.name):
        change = partial(tagging.use_map_file, draft, map_file.getvalue(), map_file.name)
        draft = incoming.kept("tags", (draft, map_file.file_id), change)
        left_to_tag = counted(draft.untagged["question"].nunique(), "question")
        st.caption(f"{counted(len(draft.skills), 'skill')} · {left_to_tag} left to tag")

if sources or rosters or map_file or calibration:
    with st.bottom, st.container(horizontal=True, vertical_alignment="center"):
        if own_class is None:
            prompt = "Name for the new class"
            title = st.text_input(
                prompt, placeholder=prompt, width=220, label_visibility="collapsed"
            )
            named = replace(draft, name=title.strip() or draft.name)
        label = "Add and get results" if draft.is_ready and not unsettled else "Add to class"
        saving = st.button(label, type="primary", disabled=bool(unsettled) or draft is start)
        st.caption(
            f"Waiting on {escape(joined(unsettled))}. Answer above, or remove the file."
            if unsettled
            else controls.credit_rule(draft)
        )
    if saving:
        if (
            session.edit(lambda _: draft, "Added to the class.")
            if own_class
            else session.create_class(named)
        ):
            st.session_state.update(batch=batch + 1, incoming={})
            if draft.is_ready:
                fitting.start()
            elif len(draft.untagged):
                st.switch_page(screens.SKILLS)
        st.rerun()
    if not unsettled:
        fitting.warm_up_for(draft)
else:
    for column, (title, text) in zip(st.columns(3), STEPS.items(), strict=True):
        column.markdown(f"**{title}**  \n:gray[{text}]")
