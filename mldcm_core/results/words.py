"""Wording that screens and printed pages share."""

import pandas as pd


def day(when: pd.Timestamp | float) -> str:
    return f"{when.day} {when:%b %Y}" if isinstance(when, pd.Timestamp) else f"time {when:.10g}"
