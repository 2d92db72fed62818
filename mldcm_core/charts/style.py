"""What every chart shares. The colours hold on light and dark pages and for colour-blind eyes."""

import html
import textwrap
from collections.abc import Iterable
from typing import Any

import pandas as pd
import plotly.graph_objects as go

Spec = dict[str, Any]

BLUE, ORANGE, GREY = "#2f7de1", "#d9730d", "#808894"
SERIES = (
    (BLUE, "circle", "solid"),
    (ORANGE, "square", "dash"),
    ("#12a085", "diamond", "dot"),
    ("#c160a8", "triangle-up", "dashdot"),
    (GREY, "x", "longdash"),
    ("#a68b00", "star", "longdashdot"),
)
"""Colour, marker and dash of lines that are told apart."""
PERCENT_AXIS: Spec = {"range": [-0.04, 1.04], "tickformat": ".0%", "dtick": 0.25, "zeroline": False}
LEGEND: Spec = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
ROW_HEIGHT = 30
MOST_TICKS = 7.5


def figure(traces: list[Spec], height: int, xaxis: Spec, yaxis: Spec, **layout: Any) -> go.Figure:
    still = {"fixedrange": True, "automargin": True}
    shared = {
        "height": height,
        "margin": {"l": 4, "r": 12, "t": 30 if "legend" in layout else 8, "b": 4},
        "showlegend": "legend" in layout,
        "xaxis": {**still, **xaxis},
        "yaxis": {**still, **yaxis},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {"align": "left", "bgcolor": "#1b2430", "font": {"color": "white"}},
    }
    return go.Figure(traces, {**shared, **layout})


def plain(text: object, width: int | None = None) -> str:
    """Users' text for Plotly, which reads tags and links; shortened to `width` if given."""
    text = str(text)
    if width is not None and len(text) > width:
        text = text[: width - 1].rstrip() + "…"
    return html.escape(text, quote=False)


def wrapped(text: object) -> str:
    """The same, in lines that fit a tooltip."""
    return "<br>".join(map(plain, textwrap.wrap(str(text), 60)))


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def title(text: str) -> Spec:
    return {"text": text, "font": {"size": 12}, "standoff": 8}


def time_axis(when: pd.Series) -> Spec:
    """Dates are ticked on the given days themselves, less any that would crowd the next."""
    moments = when.drop_duplicates().sort_values(ascending=False)
    ticks, length = [moments.iloc[0]], moments.iloc[0] - moments.iloc[-1]
    if not isinstance(length, pd.Timedelta):
        return {"zeroline": False, **({"nticks": 6} if length else {"tickvals": ticks})}
    for moment in moments.iloc[1:]:
        if ticks[-1] - moment >= length / MOST_TICKS:
            ticks.append(moment)
    spelling = "%b %Y" if length.days > 365 else "%-d %b"
    return {"tickvals": ticks, "tickangle": 0, "tickformat": spelling}


def rows_axis(names: Iterable[object]) -> Spec:
    """Named rows from the top down. Traces use row numbers, so that any name stays a name."""
    labels = [plain(name, 42) for name in names]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "range": [len(labels) - 0.5, -0.5],
        "zeroline": False,
        "tickfont": {"size": 13},
    }


def band(x: pd.Series, low: pd.Series, high: pd.Series, colour: str, opacity: float) -> Spec:
    return {
        "x": pd.concat([x, x[::-1]]),
        "y": pd.concat([high, low[::-1]]),
        "fill": "toself",
        "fillcolor": faded(colour, opacity),
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
    }


def tooltips(texts: Iterable[str]) -> Spec:
    return {"hovertext": list(texts), "hoverinfo": "text"}


def upright(x: float, text: str) -> Spec:
    """The layout for a labelled line up the whole chart."""
    line = {"color": GREY, "width": 1.5, "dash": "dash"}
    place = {"yref": "paper", "y": 1, "yanchor": "top", "xanchor": "left" if x < 0.8 else "right"}
    return {
        "shapes": [
            {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "type": "line", "line": line}
        ],
        "annotations": [{"x": x, "text": f" {text} ", "showarrow": False, **place}],
    }
