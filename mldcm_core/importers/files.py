"""From a file's bytes to grids of text: CSV, pasted cells, workbooks and zips of them."""

import io
import re
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pandas as pd

from mldcm_core.data.text import cell_text
from mldcm_core.errors import InputError
from mldcm_core.importers.delimited import read_delimited
from mldcm_core.importers.refusals import SAVE_AGAIN, check_extent, check_size, refuse

FILE_TYPES = ("csv", "tsv", "txt", "xlsx", "xls", "ods", "zip")
TURNED = " (columns counted as rows)"

_MAX_SHEET_CELLS = 20_000_000


@dataclass(frozen=True, eq=False)
class Sheet:
    """A grid of text. The row with index `i` is the one that a spreadsheet numbers `i + 1`."""

    file: str
    title: str
    """The sheet's name; "" for a text file."""
    cells: pd.DataFrame
    alone: bool = True
    """Whether its file has no other sheet with anything on it."""
    turned: bool = False
    """Whether its columns are read as rows."""

    @property
    def place(self) -> str:
        place = self.file if self.alone else f'{self.file}, sheet "{self.title}"'
        return place + TURNED * self.turned


def load(path: Path) -> bytes:
    if path.is_dir():
        refuse(str(path), "This is a folder.", "Give a file inside it.")
    try:
        check_size(path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        refuse(str(path), f"The file can't be opened ({error.strerror}).", "Check the path.")


def open_sheets(data: bytes, name: str) -> list[Sheet]:
    """Every visible sheet that has something on it. The content decides the kind of file."""
    sheets = _sheets(data, name, inside_zip=False)
    if not sheets:
        refuse(name, "The file is empty.", "Export it again, with a header and a row of data.")
    return sheets


def _sheets(data: bytes, name: str, inside_zip: bool) -> list[Sheet]:
    check_size(len(data), name)
    if data.startswith(b"PK\x03\x04"):
        try:
            return _zip_sheets(data, name, inside_zip)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
            refuse(name, "The file is damaged or has a password.", SAVE_AGAIN)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _workbook_sheets(data, name)
    cells = read_delimited(data, name)
    return [] if cells is None else [Sheet(name, "", cells)]


def _zip_sheets(data: bytes, name: str, inside_zip: bool) -> list[Sheet]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(_unpacked(archive), name, " when unpacked")
    members = archive.namelist()
    if {"[Content_Types].xml", "xl/workbook.xml", "content.xml"} & set(members):
        for member in members:
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                check_extent(*_declared_extent(archive, member), _MAX_SHEET_CELLS, name)
        return _workbook_sheets(data, name)
    paths = [PurePosixPath(member) for member in members]
    tables = {
        path: archive.read(str(path))
        for path in paths
        if path.suffix.lower()[1:] in FILE_TYPES[:-1] and not path.name.startswith(".")
    }
    if inside_zip or not tables:
        refuse(name, "The zip holds no CSV file or workbook.", "Unpack it and choose the table.")
    sizes = (
        _unpacked(zipfile.ZipFile(io.BytesIO(part))) if part.startswith(b"PK\x03") else len(part)
        for part in tables.values()
    )
    check_size(sum(sizes), name, " when unpacked")
    repeats = Counter(path.name for path in tables)
    return [
        sheet
        for path, part in tables.items()
        for sheet in _sheets(part, path.name if repeats[path.name] == 1 else str(path), True)
    ]


def _unpacked(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def _declared_extent(archive: zipfile.ZipFile, member: str) -> tuple[int, int]:
    """How far a sheet's last cell with a value lies. The reader allots memory for all before it."""
    with archive.open(member) as sheet:
        declared = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', sheet.read(4096))
    if declared is None:
        return 0, 0
    extent = int(declared[2]), _column_number(declared[1])
    if extent[0] * extent[1] <= _MAX_SHEET_CELLS:
        return extent
    # Formatting alone can stretch the declared extent, and costs nothing.
    rows, columns = 0, {b"A"}
    for cell in re.finditer(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>', archive.read(member)):
        rows = int(cell[2])
        columns.add(cell[1])
    return rows, max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _workbook_sheets(data: bytes, name: str) -> list[Sheet]:
    import python_calamine as calamine

    grids = {}
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.end is not None:
                    check_extent(sheet.end[0] + 1, sheet.end[1] + 1, _MAX_SHEET_CELLS, name)
                    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    grids[about.name] = _text_grid(rows)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # On some damaged files the reader panics, which is no Exception.
        refuse(name, "The file is damaged, has a password or is no spreadsheet.", SAVE_AGAIN)
    return [Sheet(name, title, grid, len(grids) == 1) for title, grid in grids.items()]


def _text_grid(rows: list[list]) -> pd.DataFrame:
    columns = (pd.Series(map(cell_text, cells), dtype="str") for cells in zip(*rows, strict=True))
    return pd.DataFrame(dict(enumerate(columns)))
