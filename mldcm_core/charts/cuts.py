"""The cut-point explorer's charts."""

import pandas as pd
import plotly.graph_objects as go

from mldcm_core.charts import style
from mldcm_core.charts.style import BLUE, GREY, ORANGE, SERIES
from mldcm_core.results.cuts import close_call_range

CUT_AXIS = {
    "tickformat": ".0%",
    "range": [-0.005, 1.005],
    "dtick": 0.1,
    "title": style.title("Cut"),
}
HATCHING = {"fillmode": "overlay", "fgcolor": "white", "size": 7, "solidity": 0.15}
INDICES = ("accuracy", "consistency", "sensitivity", "specificity", "kappa")


def distribution_chart(bands: pd.DataFrame, cut: float, axis_title: str) -> go.Figure:
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": (bands["low"] + bands["high"]) / 2,
            "y": bands[column],
            "width": 0.045,
            "marker": {"color": colour, "pattern": {"shape": hatch, **HATCHING}},
            **style.tooltips(
                f"{count:,} with a chance of {low:.0%} to {high:.0%}"
                for count, low, high in zip(bands[column], bands["low"], bands["high"], strict=True)
            ),
        }
        for column, name, colour, hatch in (
            ("not_yet", "Not yet", ORANGE, "/"),
            ("mastered", "Mastered", BLUE, ""),
        )
    ]
    layout = style.upright(cut, f"cut {cut:.0%}")
    low, high = close_call_range(cut)
    zone = {"type": "rect", "x0": low, "x1": high, "y0": 0, "y1": 1, "yref": "paper"}
    look = {"fillcolor": style.faded(GREY, 0.13), "line": {"width": 0}, "layer": "below"}
    layout["shapes"].append({**zone, **look, "name": "Close calls", "showlegend": True})
    xaxis = {**CUT_AXIS, "title": style.title(axis_title)}
    yaxis = {"title": style.title("Labels"), "nticks": 5}
    return style.figure(traces, 240, xaxis, yaxis, barmode="stack", legend=style.LEGEND, **layout)


def wrong_calls_chart(across: pd.DataFrame, cut: float) -> go.Figure:
    lines = {"too_early": "Moved on too early", "needless": "Retaught needlessly", "wrong": "Both"}
    yaxis = {
        "title": style.title("Expected wrong calls"),
        "rangemode": "tozero",
        "hoverformat": ",.1f",
    }
    return _across_cuts(across, lines, cut, yaxis)


def indices_chart(across: pd.DataFrame, cut: float) -> go.Figure:
    lines = {index: index.capitalize() for index in INDICES}
    return _across_cuts(across, lines, cut, {"hoverformat": ".2f", "tickformat": ".2f"})


def _across_cuts(
    across: pd.DataFrame, lines: dict[str, str], cut: float, yaxis: style.Spec
) -> go.Figure:
    traces = [
        {
            "x": across["cut"],
            "y": across[column],
            "name": name,
            "mode": "lines",
            "line": {"color": colour, "dash": dash, "width": 2.5},
        }
        for (column, name), (colour, _, dash) in zip(lines.items(), SERIES, strict=False)
    ]
    layout = style.upright(cut, "your cut")
    return style.figure(
        traces, 320, CUT_AXIS, yaxis, legend=style.LEGEND, hovermode="x unified", **layout
    )
