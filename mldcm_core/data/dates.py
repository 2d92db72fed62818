"""Dates as people and tools print them, taken as printed, with no change of time zone."""

import datetime as dt
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import EPOCH
from mldcm_core.data.numbers import UNOBSERVED
from mldcm_core.data.text import as_text, folded, labels_of, relabel, spread, words

_MONTH_NAMES = (
    "january janvier enero januar gennaio janeiro januari",
    "february fevrier febrero februar febbraio fevereiro februari",
    "march mars marzo marz marco maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin junio juni giugno junho",
    "july juillet julio juli luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre octubre oktober ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre diciembre dezember dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_CLOCK = re.compile(r"(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d))?(?:[.,]\d+)?\s*(?:([ap])\.?m\b)?", re.I)
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)
_EPOCH = EPOCH.date()


@dataclass(frozen=True)
class Dates:
    """A column of dates, row by row."""

    day: NDArray[np.float64]
    """Whole days since 1970; NaN where empty or unreadable."""
    seconds: NDArray[np.int32]
    """Since midnight; 0 where no time of day is given."""
    unreadable: NDArray[np.bool_]
    ambiguous: NDArray[np.bool_]
    """Rows such as 03/04/2026 that nothing in the column settles. They are read month first."""
    order_shown: bool = False
    """Whether some date, such as 25/03/2026, can be read in only one order."""


def read_dates(column: pd.Series, day_first: bool | None = None) -> Dates:
    """Read every date with one order of day and month: the one given, or the one that fits."""
    if pd.api.types.is_datetime64_any_dtype(column):
        moment = column.dt.tz_localize(None)
        midnight = moment.dt.normalize()
        day = ((midnight - EPOCH) / pd.Timedelta(days=1)).to_numpy()
        seconds = (moment - midnight).dt.total_seconds().fillna(0).to_numpy(np.int32)
        return Dates(day, seconds, np.zeros(len(day), bool), np.zeros(len(day), bool))
    column = as_text(column)
    clocks = [_CLOCK.search(label) for label in labels_of(column)]
    seconds = spread(column, np.array([_seconds(clock) for clock in clocks], np.int32))
    calendar = {c.string: c.string[: c.start()].rstrip("T ") for c in clocks if c and c.start()}
    column = relabel(column, lambda label: calendar.get(label, label))
    labels = labels_of(column)
    used = np.bincount(column.array.codes, minlength=len(labels)) > 0
    by_day, by_month = (np.array([_day(t, order) for t in labels]) for order in (True, False))
    undecided = np.zeros(len(labels), bool)
    only_day = used & np.isnan(by_month) & ~np.isnan(by_day)
    only_month = used & np.isnan(by_day) & ~np.isnan(by_month)
    order_shown = bool(only_day.any() or only_month.any())
    if day_first is None:
        day_first = bool(only_day.sum() > only_month.sum())
        if not order_shown:
            undecided = used & ~np.isnan(by_day) & (by_day != by_month)
            # Dates written with full stops put the day first wherever they are used.
            if all(re.match(r"\d+\. ?\d+\.", labels[i]) for i in np.flatnonzero(undecided)):
                day_first, undecided[:] = True, False
    day = by_day if day_first else by_month
    empty = np.array([folded(label) in UNOBSERVED for label in labels])
    unreadable = spread(column, np.isnan(day) & ~empty)
    return Dates(spread(column, day), seconds, unreadable, spread(column, undecided), order_shown)


def _seconds(clock: re.Match[str] | None) -> int:
    if clock is None:
        return 0
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4].lower() == "p")
    return hour * 3600 + int(clock[2]) * 60 + int(clock[3] or 0)


def _day(text: str, day_first: bool) -> float:
    try:
        date = _calendar_date(folded(text), day_first)
    except (ValueError, OverflowError):
        return np.nan
    return (date - _EPOCH).days if 1950 <= date.year <= 2100 else np.nan


def _calendar_date(text: str, day_first: bool) -> dt.date:
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + dt.timedelta(int(text[:5]))
    if re.fullmatch(r"\d{8}", text):
        return dt.date.fromisoformat(text)
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):
        return _EPOCH + dt.timedelta(int(text[:10]) // 86400)
    figures = re.findall(r"\d+", text)
    months = [_MONTHS[word] for word in re.findall("[a-z]+", words(text)) if word in _MONTHS]
    if months and len(figures) == 2:
        # The last name is the month: a weekday before it may be spelled like one.
        year, day = figures if len(figures[0]) == 4 else figures[::-1]
        month = str(months[-1])
    elif len(figures[0] if figures else "") == 4:
        year, month, day = figures
    else:
        month, day, year = figures
        if day_first:
            day, month = month, day
    if len(year) not in (2, 4):
        raise ValueError(text)
    return dt.date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
