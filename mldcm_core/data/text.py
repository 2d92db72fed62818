"""Columns of text, held as categories so that work is done once for each distinct value."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

_INVISIBLE = "[\u0000\u200b\u200e\u200f\ufeff]"
_FORMULA_GUARD = r"^'([=+\-@])"
"""The apostrophe that exports put before text that a spreadsheet would take for a formula."""
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")
_WORD = re.compile(r"[^\W_]+")
_SUMMARY = re.compile(
    r"((class|overall|group|grand|question|item) )?"
    r"(totals?|sum|average|avg|mean|median|percent(age)?)( score| percent)?"
    r"|(percent(age)?|number|no|total) (correct|right|incorrect|wrong)|st(an)?d(ard)? ?dev(iation)?"
)
_SIGNS = str.maketrans({"%": " percent ", "#": " number "})


def as_text(column: pd.Series) -> pd.Series:
    """Trimmed categorical text, "" where missing, with 7.0 as "7"."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, values = column.array.codes, column.cat.categories
    else:
        codes, values = pd.factorize(column)
    if not isinstance(values.dtype, pd.StringDtype):
        values = pd.Index([cell_text(value) for value in values], dtype="str")
    values = values.str.replace(_INVISIBLE, "", regex=True).str.strip().str.normalize("NFC")
    values = values.str.replace(_FORMULA_GUARD, r"\1", regex=True)
    return from_codes(codes, [*values.tolist(), ""], column.index)


def clean(text: str) -> str:
    """One cell, trimmed as `as_text` trims a column."""
    text = unicodedata.normalize("NFC", re.sub(_INVISIBLE, "", text).strip())
    return re.sub(_FORMULA_GUARD, r"\1", text)


def cell_text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def plain(column: pd.Series) -> pd.Series:
    """Categorical text as ordinary text."""
    return pd.Series(column.cat.categories.array.take(column.array.codes), column.index, copy=False)


def from_codes(codes: NDArray, labels: Iterable[str], index: pd.Index | None = None) -> pd.Series:
    """Categorical text with `labels[code]` in each row. Labels may repeat."""
    merged, distinct = pd.factorize(pd.Index(list(labels), dtype="str"))
    merged = merged.astype(np.min_scalar_type(-len(distinct) - 1))
    return pd.Series(pd.Categorical.from_codes(merged[codes], distinct, validate=False), index)


def constant(value: str, index: pd.Index) -> pd.Series:
    return from_codes(np.zeros(len(index), np.int8), [value], index)


def labels_of(column: pd.Series) -> list[str]:
    """Every category, whether or not a row still has it."""
    return column.cat.categories.tolist()


def relabel(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    return from_codes(column.array.codes, map(change, labels_of(column)), column.index)


def masked(column: pd.Series, rows: ArrayLike, value: str = "") -> pd.Series:
    """The column with `value` in these rows."""
    labels = [*labels_of(column), value]
    codes = np.where(rows, np.int32(len(labels) - 1), column.array.codes)
    return from_codes(codes, labels, column.index)


def either(*columns: pd.Series) -> pd.Series:
    """In each row, the first of these columns that is not empty."""
    result = columns[0]
    for other in columns[1:]:
        if (empty := (result == "").to_numpy()).any():
            labels = labels_of(result)
            codes = np.where(empty, other.array.codes + np.int32(len(labels)), result.array.codes)
            result = from_codes(codes, [*labels, *labels_of(other)], result.index)
    return result


def spread(column: pd.Series, per_label: ArrayLike) -> NDArray:
    """One value a category, repeated down the rows."""
    return np.asarray(per_label)[column.array.codes]


def where(column: pd.Series, test: Callable[[str], object]) -> NDArray[np.bool_]:
    return spread(column, np.array([bool(test(label)) for label in labels_of(column)], bool))


def combine(*columns: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Number the distinct combinations of values: each row's number, each number's first row."""
    key, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes, values = column.array.codes, column.cat.categories
        else:
            codes, values = pd.factorize(column, use_na_sentinel=False)
        if size * len(values) > 2**62:
            key, size = pd.factorize(key)[0], len(key)
        key *= len(values)
        key += codes
        size *= len(values)
    number, distinct = pd.factorize(key)
    first = np.empty(len(distinct), np.intp)
    first[number[::-1]] = np.arange(len(number))[::-1]
    return number, first


def folded(text: str) -> str:
    """Text compared without regard to case, spacing or typographic punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)
    return " ".join(text.casefold().split())


def words(text: str) -> str:
    """Letters and digits alone, without accents: how headers and names are compared."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text)
        text = "".join(part for part in parts if not unicodedata.combining(part))
    return " ".join(_WORD.findall(text.casefold()))


def one_spelling(column: pd.Series) -> pd.Series:
    """Values that differ only in case, spacing or a final stop, all spelled the commonest way."""
    labels = labels_of(column)
    best: dict[str, str] = {}
    for position in np.argsort(-np.bincount(column.array.codes), kind="stable"):
        best.setdefault(folded(labels[position]).removesuffix("."), labels[position])
    return relabel(column, lambda label: best.get(folded(label).removesuffix("."), label))


def uncopied(title: str) -> str:
    """Folded, and without the " (1)" that a browser adds to a file that is downloaded again."""
    return re.sub(r" ?\(\d+\)$", "", folded(title))


def phrases(text: str) -> tuple[str, ...]:
    """A comma-separated vocabulary."""
    return tuple(text.split(", "))


def is_summary(label: str) -> bool:
    """Whether this labels a row of totals or averages."""
    return len(label) < 30 and bool(_SUMMARY.fullmatch(words(label.translate(_SIGNS))))


def is_total(item: str) -> bool:
    """As `is_summary`, for a question's name: "mean" and "sum" may well be questions."""
    return is_summary(item) and "total" in item.casefold()
