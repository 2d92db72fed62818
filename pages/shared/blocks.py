"""Small pieces that pages share. assets/style.css gives them their look."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mldcm_core.results.cuts import MASTERED, NOT_ASSESSED, NOT_YET

MARKS = {MASTERED: "✓", NOT_YET: "○", NOT_ASSESSED: "–"}
TONES = {MASTERED: "mastered", NOT_YET: "not-yet", NOT_ASSESSED: "neutral"}
OWN_MARK = "✎"
LONG_TEXT = 30


def tabs(sections: Mapping[str, Callable[[], None]], key: str) -> None:
    """A tab for each section. Only the open one is worked out."""
    places = st.tabs(list(sections), key=key, on_change="rerun")
    for place, draw in zip(places, sections.values(), strict=True):
        if place.open:
            with place:
                draw()


def page_of(number: int, at_once: int, key: str) -> slice:
    """Which of `number` things to show, with a way to turn the page if they need several."""
    pages = -(-number // at_once)
    page = st.pagination(pages, key=key, width=260) if pages > 1 else 1
    return slice((page - 1) * at_once, page * at_once)


def cards(number: int) -> list[DeltaGenerator]:
    """Bordered places, two to a row."""
    rows = (st.columns(2) for _ in range(0, number, 2))
    columns = [column for row in rows for column in row][:number]
    return [column.container(border=True, height="stretch", gap="xsmall") for column in columns]


def chart(figure: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False}, alt=alt)


def table(
    columns: dict[str, pd.Series],
    percent: tuple[str, ...] = (),
    config: dict[str, Any] | None = None,
    **options: Any,
) -> None:
    """A sortable table, which shows text as text. `percent` columns show as whole percentages."""
    config = {
        name: st.column_config.NumberColumn(format="%d%%", alignment="left") for name in percent
    } | (config or {})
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
    button = st.column_config.ButtonColumn("", key=key, alignment="right")
    table(columns | {action: f"{action} ›"}, percent, {action: button})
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


def skill_row(skill: str, share: float, tone: str, tally_html: str, chip_html: str) -> str:
    """A row for `skill_bars`."""
    return (
        f'<span class="name" title="{escape(skill)}">{escape(skill)}</span>'
        f'{bar(share, tone)}<span class="quiet">{tally_html}</span>{chip_html}'
    )


def skill_bars(rows: Iterable[str]) -> None:
    st.html(f'<div class="skills">{"".join(rows)}</div>')


def bar(share: float, tone: str) -> str:
    return f'<span class="bar"><i class="{tone}" style="width: {share:.1%}"></i></span>'


def figures(*entries: tuple[int, str]) -> None:
    """A row of (number, what it counts) pairs."""
    items = "".join(f"<div><b>{number:,}</b> {words}</div>" for number, words in entries)
    st.html(f'<div class="figures">{items}</div>')


def key_line(*entries: tuple[str, str]) -> None:
    """A legend of (swatch class, meaning) pairs."""
    items = "".join(f'<span><i class="{swatch}"></i>{text}</span>' for swatch, text in entries)
    st.html(f'<div class="key quiet">{items}</div>')
