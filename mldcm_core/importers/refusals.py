"""Refusing a whole file."""

from typing import NoReturn

from mldcm_core.data.limits import MAX_FILE_BYTES, PastLimit
from mldcm_core.errors import InputError, Problem

SAVE_AGAIN = "Export it again, or open it in a spreadsheet and save it as .xlsx or CSV."
_MAX_COLUMNS = 16_384


def refuse(file: str, what: str, remedy: str) -> NoReturn:
    raise InputError([Problem(what, remedy, file)])


def check_size(size: int, file: str, state: str = "") -> None:
    if size > MAX_FILE_BYTES:
        what = f"The file is over the limit of {MAX_FILE_BYTES // 2**20} MB{state}."
        remedy = "Split it into several files, such as one for each assessment."
        raise PastLimit([Problem(what, remedy, file)])


def check_extent(rows: int, columns: int, most: int, file: str) -> None:
    """Empty cells take memory too, so a small file can be too large a grid."""
    if columns > _MAX_COLUMNS or rows * columns > most:
        what = f"The table spans {rows:,} rows and {columns:,} columns, which is too many to read."
        remedy = "Delete stray cells outside the table, or split it into several files."
        raise PastLimit([Problem(what, remedy, file)])
