"""Hours of teaching as a file."""

import pandas as pd

from mldcm_core.data.headers import find_columns
from mldcm_core.data.lessons import LESSON_ROLES
from mldcm_core.importers.files import open_sheets
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table, candidates


def hours_table(data: bytes, name: str) -> pd.DataFrame:
    """The table of lessons as its file has it, unchecked, wherever in a workbook it is."""
    tables = [table for sheet in open_sheets(data, name) for table in candidates(sheet)]

    def promise(table: Table) -> tuple[bool, bool, int, int]:
        found = find_columns(table.headers, (*LESSON_ROLES, "student", "item"))
        titled = any(word in table.sheet.title.casefold() for word in ("hour", "lesson"))
        ours = bool(found) and not {"student", "item"} & set(found)
        return ours, titled, len(found), sum(map(bool, table.headers))

    frame = max(tables, key=promise).without_furniture().frame() if tables else pd.DataFrame()
    if frame.empty:
        refuse(name, "The table of hours is empty.", "Add a row for each lesson.")
    return frame
