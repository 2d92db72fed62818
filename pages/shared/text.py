"""Users' text made safe for Markdown, and the words and numbers that pages share."""

import re

import pandas as pd

from mldcm_core.data.problems import joined
from mldcm_core.results.checks import Unavailable
from mldcm_core.results.cuts import whole_percent
from mldcm_core.results.student import score_words

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, :emoji: and arrows even in escaped text, unless they are interrupted.
LIVE_TEXT = re.compile(r"(?<=:)(?=//|[\w+/-]+:)|(?<=www)(?=\.)|(?<=\S@)|(?<=[<>~-])(?=[-=>])", re.I)
ZERO_WIDTH_SPACE = "\u200b"
CUT_CHANCE = {"mastery": "chance of mastery", "curve": "chance by the curve alone"}
"""What to call the percentage that each rule cuts."""


def escape(text: object) -> str:
    """Markdown that shows `text` as it was typed, on one line."""
    line = LIVE_TEXT.sub(ZERO_WIDTH_SPACE, " ".join(str(text).split()))
    return PUNCTUATION.sub(r"\\\g<0>", line)


def listed(names: list[str], most: int = 3) -> str:
    """Such as "a, b and c", or "a, b, c and 4 more"."""
    shown = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return joined(shown)


def chance(value: float, cut: float = 0.0) -> str:
    return f"{whole_percent(value, cut):.0f}%"


def percent(shares: pd.Series) -> pd.Series:
    """Shares of answers, which unlike chances can be 0% or 100%."""
    return (100 * shares).round()


def excuse(missing: Unavailable) -> str:
    """Why a check has no outcome, in Markdown."""
    reason = escape(missing.reason)
    if missing.failed:
        return f"This check could not be worked out. {reason} Your results are not affected."
    return reason


def scores(table: pd.DataFrame, suffix: str = "") -> pd.Series:
    """Each row's score in words, from the counts whose names end in `suffix`."""
    counts = pd.DataFrame({n: table[n + suffix] for n in ("n_correct", "n_questions", "n_part")})
    return pd.Series(map(score_words, counts.itertuples()), table.index, "str")


def about(expected: float) -> str:
    """An expected count."""
    return f"about {expected:,.0f}" if expected >= 1 else "under 1"
