import numpy as np
import pandas as pd
import pytest

from mldcm_core.data.dates import read_dates
from mldcm_core.data.numbers import read_numbers, read_scores


def days(*texts, day_first=None):
    dates = read_dates(pd.Series(texts), day_first)
    assert not dates.unreadable.any() and not dates.ambiguous.any()
    return dates.day.astype("datetime64[D]").astype(str).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-05",
        "2026-10-05T23:40:00-04:00",
        "2026/10/05 9:40:07 pm CET",
        "20261005",
        "5 October 2026  1:03 PM",
        "Monday, October 5th, 2026",
        "Oct 05 2026 09:12 AM",
        "5-Oct-26",
        "martes, 5 de octubre de 2026, 09:00",
        "05.10.2026",
        "2026年10月5日",
        "46300",
    ],
)
def test_spellings_of_one_day(text):
    assert days(text) == ["2026-10-05"]


def test_one_order_of_day_and_month_holds_for_the_whole_column():
    assert days("03/04/2026", "25/04/2026") == ["2026-04-03", "2026-04-25"]
    assert days("03/04/2026", "04/25/2026") == ["2026-03-04", "2026-04-25"]
    assert days("03/04/2026", "2026-04-05", day_first=True) == ["2026-04-03", "2026-04-05"]
    assert read_dates(pd.Series(["03/04/2026", "04/04/2026"])).ambiguous.tolist() == [True, False]
    assert read_dates(pd.Series(["25/04/2026", "04/25/2026"])).unreadable.sum() == 1


@pytest.mark.parametrize("text", ["5 Oct", "2026-02-30", "3", "Oct 2026", "0226-10-05", "9:30"])
def test_what_is_not_a_whole_date_is_not_guessed(text):
    assert read_dates(pd.Series([text])).unreadable.all()


def test_scores_as_numbers_fractions_and_marks():
    cells = pd.Series(["0,5", "−1", "1.00 / 2", "50%", "2 pts", "✓", "Incorrect", "absent", "inf"])
    scores = read_scores(cells, np.full(len(cells), 4.0))
    np.testing.assert_array_equal(scores.points, [0.5, -1, 1, 50, 2, 4, 0, np.nan, np.nan])
    np.testing.assert_array_equal(scores.maximum, [4, 4, 2, 100, 4, 4, 4, 4, 4])
    assert np.flatnonzero(scores.unreadable).tolist() == [8]


def test_a_comma_that_may_mark_thousands_is_not_guessed():
    assert read_numbers(pd.Series(["1,234", "7"]))[1].tolist() == [True, False]
    assert read_numbers(pd.Series(["1,234", "0,5"]))[0].tolist() == [1.234, 0.5]
