"""Rosters: a plain list or OneRoster. Nothing is kept but ID, name, e-mail, class and group."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd

from mldcm_core.data.problems import FILE, ROW, Findings, quoted
from mldcm_core.data.roster import listed_students, one_row_each
from mldcm_core.data.text import folded, is_summary, where
from mldcm_core.importers.files import Sheet, load, open_sheets
from mldcm_core.importers.layouts import oneroster, roles
from mldcm_core.importers.reading import DETAILS
from mldcm_core.importers.refusals import refuse
from mldcm_core.importers.table import Table, candidates

ROSTER_COLUMNS = ["student", *DETAILS]


def roster_files(path: Path) -> dict[str, bytes]:
    """A roster's bytes by name. A folder, or OneRoster's users.csv, brings the files beside it."""
    if (path / oneroster.FILES[0]).exists() or path.name == oneroster.FILES[0]:
        folder = path if path.is_dir() else path.parent
        parts = [folder / name for name in oneroster.FILES]
        return {part.name: load(part) for part in parts if part.exists() or part == parts[0]}
    return {path.name: load(path)}


def read_roster(
    files: Mapping[str, bytes], classes: Collection[str] = (), group_by: str | None = None
) -> pd.DataFrame:
    """One `student, name, email, class, group` row a student, from `classes` if any are named."""
    return roster_of(read_class_lists(files, group_by), classes)


def read_class_lists(files: Mapping[str, bytes], group_by: str | None = None) -> pd.DataFrame:
    """As `read_roster`, but with a row for each class that a student is in."""
    enrolled = read_enrolments(files)
    if enrolled is not None:
        if group_by:
            refuse("Roster", "Groups are not read from OneRoster.", "Give a plain list instead.")
        name = (enrolled["given_name"] + " " + enrolled["family_name"]).str.strip()
        return enrolled.assign(name=name, group="")[ROSTER_COLUMNS]
    lists = [_plain_list(open_sheets(data, name), group_by) for name, data in files.items()]
    return _checked(pd.concat(lists, ignore_index=True))


def read_enrolments(files: Mapping[str, bytes]) -> pd.DataFrame | None:
    """The enrolments in a OneRoster bundle; None for any other files."""
    sheets = [sheet for name, data in files.items() for sheet in open_sheets(data, name)]
    headed = [[t for t in candidates(sheet) if t.find("sourcedId") is not None] for sheet in sheets]
    return oneroster.enrolments([tables[0] for tables in headed if tables])


def frame_class_lists(frame: pd.DataFrame, group_by: str | None) -> pd.DataFrame:
    table = Table.of_frame(frame, "Roster")
    if (rows := _listed(table, group_by)) is None:
        refuse("Roster", "No column says who the student is.", 'Call one "student" or "name".')
    return _checked(rows)


def roster_of(lists: pd.DataFrame, classes: Collection[str] = ()) -> pd.DataFrame:
    if classes:
        present = lists["class"].map(folded)
        if absent := [name for name in classes if folded(name) not in set(present)]:
            choices = quoted(filter(None, lists["class"].unique()), 20)
            refuse("Roster", f"There is no class {quoted(absent)}.", f"Its classes: {choices}.")
        lists = lists[present.isin([folded(name) for name in classes])]
    return one_row_each(lists)


def _plain_list(sheets: Sequence[Sheet], group_by: str | None) -> pd.DataFrame:
    """A workbook's sheet called Roster or the like, else every sheet that lists students."""
    named = [s for s in sheets if folded(s.title) in ("roster", "students", "class list")]
    lists = []
    for sheet in named or sheets:
        tables = list(candidates(sheet))
        # The fullest header wins over a line such as "Name: Maths 7B" above it.
        headed = sorted(tables[:12], key=lambda t: -len(roles.recognise(t, roles.PERSON)))
        if headed and (rows := _listed(headed[0], group_by)) is not None:
            lists.append(rows)
    if not lists and (rows := _headerless(sheets[0], group_by)) is not None:
        lists.append(rows)
    if not lists:
        remedy = 'Put a header such as "Student ID" or "Name" over it.'
        refuse(sheets[0].file, "No column says who the student is.", remedy)
    rows = pd.concat(lists, ignore_index=True)
    if rows.empty:
        refuse(sheets[0].file, "The roster lists nobody.", "Add a row for each student.")
    return rows


def _listed(table: Table, group_by: str | None) -> pd.DataFrame | None:
    found = roles.recognise(table, roles.PERSON)
    if not roles.identifies(found):
        return None
    if group_by:
        if (column := table.find(group_by)) is None:
            headers = quoted(filter(None, table.headers), 20)
            what = f"There is no column called {quoted([group_by])}."
            refuse(table.sheet.place, what, f"Its columns: {headers}.")
        found["group"] = column
    rows = roles.person_rows(table.without_furniture(), found)
    rows = rows[(rows["student"] != "") & ~where(rows["student"], is_summary)]
    text = rows.reindex(columns=[*ROSTER_COLUMNS, FILE]).astype("str").fillna("")
    return text.assign(**{ROW: rows[ROW]})


def _headerless(sheet: Sheet, group_by: str | None) -> pd.DataFrame | None:
    """Pasted names, perhaps with an ID. A comma in "Lee, Sam" has cut the name in two."""
    grid = sheet.cells.astype("str").map(str.strip)
    filled = (grid != "").any(axis=1).tolist()
    # A line that stands apart, over names that do not, is a title.
    titled = filled[:4] == [True, False, True, True]
    cells = [column for _, column in grid.iloc[int(titled) :].items() if (column != "").any()]
    ids = [column for column in cells if column[column != ""].str.contains(r"\d|@").all()]
    names = [column for column in cells if not column.str.contains(r"\d|@").any()]
    if len(cells) == 1:
        ids, names = (ids, []) if ids else ([], cells)
    if len(ids) > 1 or len(names) > 2 or len(ids) + len(names) < len(cells) or not cells:
        return None
    # Beside whole names, a second column of words is something else, such as the group.
    if len(names) == 2 and names[0][names[0] != ""].str.contains(" ").mean() > 0.75:
        return None
    columns = {"student": ids[0]} if ids else {}
    if names:
        columns["name"] = (names[0] + ", " + names[-1]).str.strip(", ") if names[1:] else names[0]
    return _listed(Table.of_frame(pd.DataFrame(columns), sheet.file), group_by)


def _checked(rows: pd.DataFrame) -> pd.DataFrame:
    """With no ID to tell them apart, a name listed twice is two students."""
    unnumbered = rows["student"] == rows["name"]
    twins = unnumbered & rows.duplicated("student", keep=False)
    alike = rows.duplicated(["student", "class"], keep=False) | (rows["class"] == "")
    mark = rows["class"].mask(alike, (rows.groupby("student").cumcount() + 1).astype("str"))
    rows["student"] = rows["student"].mask(twins, rows["student"] + " (" + mark + ")")
    findings = Findings()
    listed_students(rows, findings)
    findings.raise_if_any()
    return rows[ROSTER_COLUMNS]
