"""Quizzes side by side on one sheet, each with its name or its date over its columns."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from mldcm_core.data.dates import read_dates
from mldcm_core.data.numbers import score
from mldcm_core.data.text import words
from mldcm_core.importers.table import Table

WHOLE_QUIZ = re.compile(r"(\w+ )?(quiz|test|exam|assessment|exit ticket|homework|week) ?\d*")


def over(items: Mapping[int, str], table: Table) -> dict[int, tuple[str, str]]:
    """The quiz and the date over each question's column; nothing if the sheet is one quiz.

    Headings may as well be topics, so they count only if they sound like quizzes, have different
    dates, or tell apart questions of one name.
    """
    headings, dates = None, [""] * len(table.headers)
    for row in table.above if items else ():
        cells = pd.Series(row[min(items) : max(items) + 1])
        given = cells[cells != ""]
        if not cells[0] or given.nunique() < 2:
            continue
        if not np.isnan(read_dates(given).day).any():
            dates = row
        elif headings is None and not any(map(score, given)):
            headings = row
    found, quiz, date = {}, "", ""
    for at in range(min(items, default=0), max(items, default=-1) + 1):
        if (heading := (headings or dates)[at]) and heading != quiz:
            quiz, date = heading, ""
        date = dates[at] or date
        if at in items:
            found[at] = quiz, date
    repeated = len(set(items.values())) < len(items)
    named = all(WHOLE_QUIZ.match(words(quiz)) for quiz, _ in found.values())
    return found if quiz and (repeated or named or any(dates)) else {}
