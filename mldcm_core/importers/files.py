"""From a file's bytes to grids of text: CSV, pasted cells, workbooks and zips of them."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NoReturn

import charset_normalizer
import pandas as pd

from mldcm_core.data.limits import MAX_FILE_BYTES
from mldcm_core.data.text import cell_text
from mldcm_core.errors import InputError, Problem

FILE_TYPES = ("csv", "tsv", "txt", "xlsx", "xls", "ods", "zip")

_SAMPLE_CHARACTERS = 1_000_000
_MAX_COLUMNS = 16_384
_MAX_TEXT_CELLS = 120_000_000
_MAX_SHEET_CELLS = 20_000_000
_SAVE_AGAIN = "Export it again, or open it in a spreadsheet and save it as .xlsx or CSV."


@dataclass(frozen=True, eq=False)
class Sheet:
    """A grid of text. Row `i` is the one that a spreadsheet numbers `i + 1`."""

    file: str
    title: str
    """The sheet's name; "" for a text file."""
    cells: pd.DataFrame
    alone: bool = True
    """Whether its file has no other sheet with anything on it."""

    @property
    def place(self) -> str:
        return self.file if self.alone else f'{self.file}, sheet "{self.title}"'


def refuse(file: str, what: str, remedy: str) -> NoReturn:
    raise InputError([Problem(what, remedy, file)])


def load(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size, path.name)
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
    _check_size(len(data), name)
    if data.startswith(b"PK\x03\x04"):
        try:
            return _zip_sheets(data, name, inside_zip)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
            refuse(name, "The file is damaged or has a password.", _SAVE_AGAIN)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _workbook_sheets(data, name)
    return _text_sheets(data, name)


def _check_size(size: int, name: str, state: str = "") -> None:
    if size > MAX_FILE_BYTES:
        what = f"The file is over the limit of {MAX_FILE_BYTES // 2**20} MB{state}."
        refuse(name, what, "Split it into several files, such as one for each assessment.")


def _check_extent(rows: int, columns: int, most: int, name: str) -> None:
    if columns > _MAX_COLUMNS or rows * columns > most:
        what = f"The table spans {rows:,} rows and {columns:,} columns, which is too many to read."
        refuse(name, what, "Delete stray cells outside the table, or split it into several files.")


def _zip_sheets(data: bytes, name: str, inside_zip: bool) -> list[Sheet]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    _check_size(_unpacked(archive), name, " when unpacked")
    members = archive.namelist()
    if {"[Content_Types].xml", "xl/workbook.xml", "content.xml"} & set(members):
        for member in members:
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                _check_extent(*_declared_extent(archive, member), _MAX_SHEET_CELLS, name)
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
    _check_size(sum(sizes), name, " when unpacked")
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
                    _check_extent(sheet.end[0] + 1, sheet.end[1] + 1, _MAX_SHEET_CELLS, name)
                    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    grids[about.name] = _text_grid(rows)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # On some damaged files the reader panics, which is no Exception.
        refuse(name, "The file is damaged, has a password or is no spreadsheet.", _SAVE_AGAIN)
    return [Sheet(name, title, grid, len(grids) == 1) for title, grid in grids.items()]


def _text_grid(rows: list[list]) -> pd.DataFrame:
    columns = (pd.Series(map(cell_text, cells), dtype="str") for cells in zip(*rows, strict=True))
    return pd.DataFrame(dict(enumerate(columns)))


def _text_sheets(data: bytes, name: str) -> list[Sheet]:
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if match is None or data.startswith(b"%PDF"):
        refuse(name, "The file is not a table that can be read.", _SAVE_AGAIN)
    text = str(match).replace("\0", "")
    del match
    if not text.strip():
        return []
    sample = text[:_SAMPLE_CHARACTERS]
    try:
        separator = max("\t,;|", key=lambda mark: _regularity(sample, mark))
        rows = list(_records(sample, separator))
        width = max(map(len, rows)) + 1
        _check_extent(max(text.count("\n"), text.count("\r")), width, _MAX_TEXT_CELLS, name)
        encoded = io.BytesIO(text.encode())
        del text
        cells = pd.read_csv(
            encoded,
            sep=separator,
            header=None,
            names=range(width),
            dtype={column: _storage(rows, column) for column in range(width)},
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (csv.Error, ValueError) as error:
        line = re.search(r"(?:line|row) (\d+)", str(error))
        what = "A quotation mark is not closed, or a row has more cells than the header"
        refuse(name, f"{what}{f', near row {line[1]}' if line else ''}.", _SAVE_AGAIN)
    return [Sheet(name, "", cells)]


def _records(sample: str, separator: str) -> "csv._reader":
    return csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many rows this separator cuts into the same number of cells, and that number."""
    widths = Counter(len(row) for row in islice(_records(sample[:100_000], separator), 200))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _storage(rows: list[list[str]], column: int) -> str:
    """Categories are several times quicker and smaller, unless few values repeat."""
    distinct = {row[column] for row in rows if column < len(row)}
    return "category" if len(distinct) * 2 < len(rows) > 2000 else "str"
