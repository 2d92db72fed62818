"""What happened in the class, against what the model's replays of it expect."""

import pandas as pd
import plotly.graph_objects as go

from mldcm_core.charts import style
from mldcm_core.charts.style import BLUE, GREY, ORANGE


def scores_chart(counts: pd.DataFrame) -> go.Figure:
    scores = counts.index.to_series()
    bars = {
        "type": "bar",
        "name": "Your students",
        "x": scores,
        "y": counts["observed"],
        "marker": {"color": style.faded(BLUE, 0.6)},
        **style.tooltips(
            f"<b>{row.Index} right</b><br>{row.observed:,} of your students<br>"
            f"{row.low:,.0f} to {row.high:,.0f} in most replays"
            for row in counts.itertuples()
        ),
    }
    line = {
        "name": "Replays, with their likely range",
        "x": scores,
        "y": counts["expected"],
        "mode": "lines+markers",
        "line": {"color": GREY, "width": 2.5},
        "hoverinfo": "skip",
    }
    band = style.band(scores, counts["low"], counts["high"], GREY, 0.18)
    xaxis = {"title": style.title("Right answers"), "dtick": 1 + len(counts) // 26}
    yaxis = {"title": {**style.title("Students"), "standoff": 16}, "nticks": 5}
    return style.figure([bars, band, line], 300, xaxis, yaxis, legend=style.LEGEND)


def shares_chart(shares: pd.DataFrame) -> go.Figure:
    agreement = {
        "x": [0, 1],
        "y": [0, 1],
        "mode": "lines",
        "line": {"color": GREY, "width": 1.5, "dash": "dash"},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    points = [
        {
            "name": name,
            "x": rows["expected"],
            "y": rows["observed"],
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": size},
            **style.tooltips(
                f"<b>{style.wrapped(row.item)}</b><br>{style.wrapped(row.assessment)}<br>"
                f"{row.observed:.0%} right; {row.low:.0%} to {row.high:.0%} in most replays"
                for row in rows.itertuples()
            ),
        }
        for name, rows, colour, symbol, size in (
            ("As expected", shares[~shares["off"]], style.faded(BLUE, 0.55), "circle", 7),
            ("Not as expected", shares[shares["off"]], ORANGE, "diamond", 11),
        )
    ]
    xaxis = {**style.PERCENT_AXIS, "title": style.title("Right in the replays")}
    yaxis = {**style.PERCENT_AXIS, "title": style.title("Right in your class")}
    return style.figure([agreement, *points], 300, xaxis, yaxis, legend=style.LEGEND)
