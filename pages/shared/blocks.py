"""Small pieces of page that the result pages share. assets/style.css gives them their look."""

from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET

MARKS = {MASTERED: "✓", NOT_YET: "○", NOT_ASSESSED: "–"}
TONES = {MASTERED: "mastered", NOT_YET: "not-yet", NOT_ASSESSED: "neutral"}
OWN_MARK = "✎"
LONG_TEXT = 30


def chart(figure: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False}, alt=alt)


def table(
    columns: dict[str, pd.Series],
    percent: tuple[str, ...] = (),
    config: dict[str, Any] | None = None,
    **options: Any,
) -> None:
    """A sortable table, which shows text as text. `percent` columns hold whole percentages."""
    config = {name: st.column_config.NumberColumn(format="%d%%") for name in percent} | (
        config or {}
    )
    frame = pd.DataFrame(columns)
    for name, values in frame.select_dtypes("str").items():
        if values.str.len().max() > LONG_TEXT:
            config[name] = st.column_config.TextColumn(width="medium")
    st.dataframe(frame, hide_index=True, column_config=config, **options)


def table_with_buttons(
    columns: dict[str, Any], action: str, percent: tuple[str, ...]
) -> int | None:
    """A table with a button on each row. Returns the row whose button was just clicked."""
    key = f"clicked_{action}"
    button = st.column_config.ButtonColumn("", key=key, width="small", alignment="right")
    table(columns | {action: action}, percent, {action: button})
    clicked = st.session_state.get(key)
    return clicked["row"] if clicked else None


def marked(words: pd.Series, overridden: pd.Series) -> pd.Series:
    return words.mask(overridden, words + f" {OWN_MARK}")


def chip(text: str, tone: str) -> str:
    return f'<span class="chip {tone}">{escape(text)}</span>'


def status_chip(status: str, close_call: bool = False) -> str:
    if close_call:
        return chip(f"{MARKS[status]}? {status.capitalize()}, close call", f"{TONES[status]} close")
    return chip(f"{MARKS[status]} {status.capitalize()}", TONES[status])


def label_chip(now: pd.Series) -> str:
    """For a row of a view's status."""
    status = now["status"]
    if now["overridden"]:
        return chip(f"{OWN_MARK} {status.capitalize()}, your label", f"{TONES[status]} own")
    return status_chip(status, now["close_call"])


def card_heading(name: str, chip_html: str, detail: str = "") -> None:
    heading = f'<h3 title="{escape(name)}">{escape(name)}</h3>{chip_html}'
    below = f'<p class="quiet">{escape(detail)}</p>' if detail else ""
    st.html(f'<div class="card-heading">{heading}{below}</div>')


def figures(*entries: tuple[int, str]) -> None:
    """A row of (number, what it counts) pairs."""
    items = "".join(f"<div><b>{number:,}</b> {words}</div>" for number, words in entries)
    st.html(f'<div class="figures">{items}</div>')


def key_line(*entries: tuple[str, str]) -> None:
    """A legend of (swatch class, meaning) pairs."""
    items = "".join(f'<span><i class="{swatch}"></i>{text}</span>' for swatch, text in entries)
    st.html(f'<div class="key quiet">{items}</div>')
