"""A grid seen from its header row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mldcm_core.data.headers import squeezed
from mldcm_core.data.problems import FILE, ROW
from mldcm_core.data.text import as_text, clean, constant, is_summary, where
from mldcm_core.importers.delimited import HEADER_DEPTH
from mldcm_core.importers.files import Sheet

_FURNITURE = re.compile(r"[-=_*:\s]*|# .*|```\w*")
_FOOT = 10


@dataclass(frozen=True, eq=False)
class Table:
    """Headers, which may repeat, and the rows under them, indexed by their row numbers."""

    sheet: Sheet
    headers: list[str]
    body: pd.DataFrame
    above: list[list[str]]
    """The rows over the header."""

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, name: str) -> "Table":
        if any(frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        body = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(2, len(frame) + 2))
        return cls(Sheet(name, "", body), [clean(str(c)) for c in frame.columns], body, [])

    @classmethod
    def under(cls, sheet: Sheet, top: list[list[str]]) -> "Table":
        """The sheet's rows after these, the last of which is the header."""
        body = sheet.cells.iloc[len(top) :]
        return cls(sheet, top[-1], body.set_axis(body.index + 1), top[:-1])

    @cached_property
    def keys(self) -> list[str]:
        return [squeezed(header) for header in self.headers]

    @cached_property
    def labels(self) -> list[str]:
        """The headers made distinct, for choosing a column by name."""
        seen: Counter[str] = Counter()
        labels = []
        for position, header in enumerate(self.headers, start=1):
            seen[header] += 1
            repeat = f"{header} (column {position})" if seen[header] > 1 else header
            labels.append(repeat if header else f"Column {position}")
        return labels

    def find(self, *names: str) -> int | None:
        """The first column with the first of these headers that there is."""
        return next((self.keys.index(k) for k in map(squeezed, names) if k in self.keys), None)

    def matching(self, pattern: str) -> dict[int, re.Match[str]]:
        found = (re.fullmatch(pattern, h, re.IGNORECASE | re.DOTALL) for h in self.headers)
        return {position: match for position, match in enumerate(found) if match}

    def column(self, position: int | None) -> pd.Series:
        """Categorical text; empty all the way down if there is no such column."""
        if position is None or not 0 <= position < len(self.headers):
            return constant("", self.body.index)
        return as_text(self.body[position])

    def named(self, *names: str) -> pd.Series:
        return self.column(self.find(*names))

    def only(self, keep: np.ndarray) -> "Table":
        return self if keep.all() else Table(self.sheet, self.headers, self.body[keep], self.above)

    def sources(self) -> dict[str, pd.Series]:
        rows = self.body.index.to_series().astype(np.int32)
        return {FILE: constant(self.sheet.place, self.body.index), ROW: rows}

    def frame(self) -> pd.DataFrame:
        """The cells under their own headers, with each row's source."""
        columns = pd.concat([self.column(at) for at in range(len(self.headers))], axis=1)
        return columns.set_axis(self.headers, axis=1).assign(**self.sources())

    def top(self, rows: int = 8) -> "Table":
        """The first rows, holding on to nothing else of a file that may be large."""
        body = self.body.head(rows).astype(object)
        return Table(replace(self.sheet, cells=body), self.headers, body, self.above)

    def preview(self) -> pd.DataFrame:
        """The cells under distinct headers, without the columns that hold nothing."""
        cells = {label: self.column(i).astype("str") for i, label in enumerate(self.labels)}
        shown = [label for label, header in zip(cells, self.headers, strict=True) if header]
        return pd.DataFrame({k: v for k, v in cells.items() if k in shown or (v != "").any()})

    def without_totals(self) -> "Table":
        """Without the totals or averages that someone has added under a tool's export."""
        keep = np.ones(len(self.body), bool)
        for back, row in enumerate(self.body.tail(_FOOT).to_numpy()[::-1], start=1):
            label, *rest = [cell for cell in map(str, row) if cell.strip()] or [""]
            # A surname such as "Sum" has a first name after it.
            keep[-back] = not is_summary(label) or any(map(str.isalpha, "".join(rest[:1])))
        return self.only(keep)

    def without_furniture(self) -> "Table":
        """Without empty rows, rules, comment lines and repeats of the header."""
        position = next(i for i, header in enumerate([*self.headers, "?"]) if header)
        if position == len(self.headers) or self.body.empty:
            return self
        codes, first_cells = pd.factorize(self.body[position], use_na_sentinel=False)
        starts = pd.Series(first_cells).astype("str").fillna("").str.strip()
        odd = starts.str[:1].isin(["", *"#`-=_*:"]) | (starts == self.headers[position])
        suspect = odd.to_numpy()[codes]
        if not suspect.any():
            return self
        rows = self.only(suspect)
        blank, repeated = np.ones((2, suspect.sum()), bool)
        for other, header in enumerate(self.headers):
            cells = rows.column(other)
            repeated &= (cells == header).to_numpy()
            blank &= where(cells, _FURNITURE.fullmatch)
        keep = np.ones(len(self.body), bool)
        keep[suspect] = ~(blank | repeated)
        return self.only(keep)


def candidates(sheet: Sheet) -> Iterator[Table]:
    """The sheet with each of its first rows taken as the header, leaving out titles."""
    top = [[clean(cell) for cell in row] for row in sheet.cells.head(HEADER_DEPTH).to_numpy()]
    filled = [sum(map(bool, row)) for row in top]
    usual = np.median([count for count in filled if count] or [0])
    for position, count in enumerate(filled):
        if count and count * 2 >= usual:
            yield Table.under(sheet, top[: position + 1])
