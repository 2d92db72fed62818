"""Skill maps and answer keys as files."""

from dataclasses import replace

import pandas as pd

from mldcm_core.data.headers import find_columns
from mldcm_core.data.problems import Findings
from mldcm_core.data.questions import SkillIndex, question_name
from mldcm_core.data.skill_map import skill_rows
from mldcm_core.importers.files import open_sheets
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table, candidates


def skill_map_table(data: bytes, name: str) -> pd.DataFrame:
    """The map as its file has it, unchecked, with each row's source."""
    table = _question_table(data, name, "skill")
    if not find_columns(table.headers, ["item"]) and not table.headers[0]:
        table = replace(table, headers=["item", *table.headers[1:]])
    frame = table.frame()
    if frame.empty:
        refuse(name, "The skill map is empty.", "Add a row for each question.")
    return frame


def read_skill_map(data: bytes, name: str) -> pd.DataFrame:
    """One `assessment, item, link, skill` row for each skill of each question."""
    findings = Findings()
    rows = skill_rows(skill_map_table(data, name), findings)
    findings.raise_if_any()
    assert rows is not None
    return rows[["assessment", "item", "link", "skill"]]


def apply_skill_map(questions: pd.DataFrame, skill_map: pd.DataFrame) -> pd.DataFrame:
    """`assessment, item, question, link, skill` for the `questions` that the map tags."""
    index = SkillIndex(skill_map)
    order = {skill: place for place, skill in enumerate(skill_map["skill"].unique())}
    rows = [
        (*question, entry.link, skill)
        for question in questions[["assessment", "item", "question"]].itertuples(index=False)
        if (entry := index.find(*question))
        for skill in sorted(entry.skills, key=order.__getitem__)
    ]
    return pd.DataFrame(
        rows, columns=["assessment", "item", "question", "link", "skill"], dtype="str"
    )


def read_key(data: bytes, name: str) -> dict[str, str]:
    """Right answers by question, from `item, key` rows with an optional `assessment`."""
    table = _question_table(data, name, "key")
    found = find_columns(table.headers, ("item", "key", "assessment"))
    if "item" not in found or "key" not in found:
        refuse(name, "This is not an answer key.", 'Give it the columns "item" and "key".')
    columns = (table.column(found.get(role)) for role in ("assessment", "item", "key"))
    return {
        question_name(quiz, item) if quiz else item: key
        for quiz, item, key in zip(*columns, strict=True)
    }


def _question_table(data: bytes, name: str, role: str) -> Table:
    """The table with a row for each question, wherever in a workbook it is."""
    tables = [table for sheet in open_sheets(data, name) for table in candidates(sheet)]
    if not tables:
        refuse(name, "The file is empty.", "Add a row for each question.")

    def promise(table: Table) -> tuple[bool, ...]:
        found = find_columns(table.headers, ("item", role, "student"))
        listed = "item" in found and "student" not in found
        return listed, listed and role in table.sheet.title.casefold(), listed and role in found

    return max(tables, key=promise).without_furniture()
