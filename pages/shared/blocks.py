"""Small pieces of page that the result pages share. assets/style.css gives them their look."""

from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET

MARKS = {MASTERED: "✓", NOT_YET: "○", NOT_ASSESSED: "–"}
TONES = {MASTERED: "mastered", NOT_YET: "not-yet", NOT_ASSESSED: "neutral"}
LONG_TEXT = 30


def chart(figure: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False}, alt=alt)


def table(columns: dict[str, pd.Series], percent: tuple[str, ...] = (), **options: Any) -> None:
    """A sortable table, which shows text as text. `percent` columns hold whole percentages."""
    config = {name: st.column_config.NumberColumn(format="%d%%") for name in percent}
    frame = pd.DataFrame(columns)
    for name, values in frame.select_dtypes("str").items():
        if values.str.len().max() > LONG_TEXT:
            config[name] = st.column_config.TextColumn(width="medium")
    st.dataframe(frame, hide_index=True, column_config=config, **options)


def chip(text: str, tone: str) -> str:
    return f'<span class="chip {tone}">{escape(text)}</span>'


def status_chip(status: str, close_call: bool = False) -> str:
    if close_call:
        return chip(f"{MARKS[status]}? {status.capitalize()}, close call", f"{TONES[status]} close")
    return chip(f"{MARKS[status]} {status.capitalize()}", TONES[status])


def card_heading(name: str, chip_html: str, detail: str = "") -> None:
    heading = f'<h3 title="{escape(name)}">{escape(name)}</h3>{chip_html}'
    below = f'<p class="quiet">{escape(detail)}</p>' if detail else ""
    st.html(f'<div class="card-heading">{heading}{below}</div>')


def key_line(*entries: tuple[str, str]) -> None:
    """A legend of (swatch class, meaning) pairs."""
    items = "".join(f'<span><i class="{swatch}"></i>{text}</span>' for swatch, text in entries)
    st.html(f'<div class="key quiet">{items}</div>')
