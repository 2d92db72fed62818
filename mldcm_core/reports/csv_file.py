"""Tables as CSV that a spreadsheet opens safely and a script reads plainly."""

import codecs
import io
from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

FORMULA_START = r"^\s*[=+\-@]"
NEGATIVE_NUMBER = r"^-\d+(\.\d+)?$"


def to_csv(table: pd.DataFrame) -> bytes:
    names = [str(name) for name in table.columns]
    columns = [_cells(column) for _, column in table.items()]
    out = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns, names=_as_text(pa.array(names)).to_pylist()), out)
    data = out.getvalue()
    # Excel needs the byte order mark to read accents; plain ASCII reads the same everywhere.
    return data if data.isascii() else codecs.BOM_UTF8 + data


def _cells(column: pd.Series) -> pa.Array:
    cells = pa.array(column, from_pandas=True)
    if pa.types.is_timestamp(cells.type):
        return cells.cast(pa.date32())
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return _as_text(cells)
    return cells


def _as_text(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before whatever a spreadsheet would take for a formula."""
    distinct = pc.unique(cells)
    risky = distinct.filter(
        pc.and_not(
            pc.match_substring_regex(distinct, FORMULA_START),
            pc.match_substring_regex(distinct, NEGATIVE_NUMBER),
        )
    )
    if not len(risky):
        return cells
    return pc.if_else(pc.is_in(cells, risky), pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def from_csv(data: bytes, kinds: Mapping[str, str]) -> pd.DataFrame:
    """What `to_csv` was given. A ValueError unless columns are of these Arrow `kinds`."""
    table = pyarrow.csv.read_csv(
        io.BytesIO(data),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(column_types=kinds),
    ).to_pandas()
    for name, column in table.select_dtypes("str").items():
        guarded = column.str.match(f"'{FORMULA_START[1:]}")
        table.loc[guarded, name] = column[guarded].str[1:]
    return table
