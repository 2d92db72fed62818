"""CSV, TSV and pasted cells as a grid of text."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import charset_normalizer
import pandas as pd
from pandas.api.types import union_categoricals

from mldcm_core.data.headers import find_columns
from mldcm_core.data.limits import MAX_STUDENTS, too_many_students
from mldcm_core.data.text import is_summary
from mldcm_core.importers.refusals import SAVE_AGAIN, check_extent, refuse

HEADER_DEPTH = 40
"""How many rows down the header may be."""

_SAMPLE_BYTES = 1_000_000
_CELLS_AT_ONCE = 2_000_000
_MAX_CELLS = 150_000_000


def read_delimited(data: bytes, name: str) -> pd.DataFrame | None:
    """Every row, empty ones included, padded to one width. None if there is no text at all."""
    data = _as_utf8(data, name)
    sample = data[:_SAMPLE_BYTES].decode("utf-8-sig", errors="ignore")
    if not sample.strip():
        return None
    try:
        separator = max("\t,;|", key=lambda mark: _regularity(sample, mark))
        rows = list(_records(sample, separator))
        # The spare column takes a cell that has slipped, further down than the sample goes.
        width = max(map(len, rows)) + 1
        check_extent(max(data.count(b"\n"), data.count(b"\r")), width, _MAX_CELLS, name)
        parts = pd.read_csv(
            io.BytesIO(data),
            sep=separator,
            header=None,
            names=range(width),
            dtype=object,  # With "category", pandas reads 007 as 7.
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            chunksize=_CELLS_AT_ONCE // width,
        )
        return _joined(list(_counting_students(map(_compact, parts), rows, name)))
    except (csv.Error, ValueError) as error:
        line = re.search(r"(?:line|row) (\d+)", str(error))
        what = "A quotation mark is not closed, or a row has more cells than the header"
        refuse(name, f"{what}{f', near row {line[1]}' if line else ''}.", SAVE_AGAIN)


def _as_utf8(data: bytes, name: str) -> bytes:
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf
    )
    # The library's own ranking takes a sheet of ticks in UTF-8 for noise, and prefers "âœ“".
    match = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
    if match is None or data.startswith(b"%PDF"):
        refuse(name, "The file is not a table that can be read.", SAVE_AGAIN)
    return (data if match.encoding == "utf_8" else match.output()).replace(b"\0", b"")


def _records(sample: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many rows this separator cuts into the same number of cells, and that number."""
    widths = Counter(len(row) for row in islice(_records(sample[:100_000], separator), 200))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _compact(part: pd.DataFrame) -> pd.DataFrame:
    """Categories are several times quicker and smaller than text, unless few values repeat."""
    columns = {}
    for column, cells in part.items():
        codes, values = pd.factorize(cells.to_numpy())
        texts = pd.Index(values, dtype="str")
        repeats = len(texts) * 2 < len(cells)
        columns[column] = pd.Categorical.from_codes(codes, texts) if repeats else texts.take(codes)
    return pd.DataFrame(columns, part.index)


def _counting_students(
    parts: Iterator[pd.DataFrame], rows: list[list[str]], name: str
) -> Iterator[pd.DataFrame]:
    """Give up on a file with too many students before it has filled the memory."""
    found = [find_columns(row, ("student", "email", "name")) for row in rows[:HEADER_DEPTH]]
    header = max(found, key=len)
    column, seen = next(iter(header.values()), None), set[str]()
    for part in parts:
        if column is not None:
            below = part[column].loc[found.index(header) + 1 :]
            seen.update(below.unique().tolist())
            students = (label for label in seen if label.strip() and not is_summary(label))
            if len(seen) > MAX_STUDENTS and next(islice(students, MAX_STUDENTS, None), None):
                raise too_many_students(name)
        yield part


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    if len(parts) == 1:
        return parts[0]
    columns = {}
    for column in list(parts[0]):
        pieces = [part.pop(column) for part in parts]
        # The last part may be too short for its values to repeat.
        if all(isinstance(piece.dtype, pd.CategoricalDtype) for piece in pieces[:-1]):
            pieces[-1] = pieces[-1].astype("category")
            columns[column] = pd.Series(union_categoricals(pieces))
        else:
            columns[column] = pd.concat(
                [piece.astype("str") for piece in pieces], ignore_index=True
            )
    return pd.DataFrame(columns, copy=False)
