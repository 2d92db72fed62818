"""Files for the tests to read."""

import io
from pathlib import Path

import openpyxl

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def sample(layout):
    return next(path for path in (FORMATS / layout).iterdir() if path.name != "expected.csv")


def as_workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
