"""One student's story on one skill."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mldcm_core.charts import style
from mldcm_core.charts.style import BLUE, GREY, ORANGE, Spec
from mldcm_core.results.cuts import MASTERED, whole_percent
from mldcm_core.results.student import SkillRecord, score_words

MOST_SCORES_SHOWN = 7


def skill_chart(record: SkillRecord) -> go.Figure:
    curve, forecast, classmates = record.curve, record.forecast, record.classmates
    traces = [
        style.band(curve["when"], curve["low"], curve["high"], GREY, 0.2),
        style.band(forecast["when"], forecast["low"], forecast["high"], GREY, 0.1),
        _line(curve, "solid", "Trend"),
        _line(forecast, "dash", "Forecast"),
        {
            "x": classmates["when"],
            "y": classmates["rate"],
            "mode": "lines" if len(classmates) > 1 else "markers",
            "line": {"color": style.SERIES[2][0], "width": 2, "dash": "dot"},
            **style.tooltips(
                f"{rate:.0%} of the class had mastered it" for rate in classmates["rate"]
            ),
        },
        _sittings(record.sittings),
    ]
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": record.cut, "y1": record.cut}
    shapes = [{"type": "line", **across, "line": {"color": GREY, "width": 1}, "layer": "below"}]
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False}
    notes = [{"text": "cut", "y": record.cut, **beside}]
    if len(forecast):
        y = 1.1 if record.sittings["p_mastery"].iloc[-1] < 0.5 else -0.09
        clear_of_score = {"y": y, "xanchor": "right", "showarrow": False}
        notes.append({"text": "<i>forecast</i>", "x": forecast["when"].iloc[-1], **clear_of_score})
    moments = [record.sittings["when"], curve["when"].head(1), forecast["when"].tail(1)]
    xaxis = style.time_axis(pd.concat([*moments, classmates["when"]]))
    yaxis = {
        **style.PERCENT_AXIS,
        "range": [-0.17, 1.18],
        "dtick": 0.5,
        "showgrid": False,
        "title": style.title("Chance it is mastered"),
    }
    margin = {"l": 4, "r": 28, "t": 0, "b": 4}
    return style.figure(traces, 210, xaxis, yaxis, shapes=shapes, annotations=notes, margin=margin)


def _line(curve: pd.DataFrame, dash: str, name: str) -> Spec:
    texts = (
        f"{name}: {point.p_curve:.0%} (likely {point.low:.0%} to {point.high:.0%})"
        for point in curve.itertuples()
    )
    line = {"color": GREY, "width": 2.5, "dash": dash}
    points = {"x": curve["when"], "y": curve["p_curve"]}
    return {**points, "mode": "lines", "line": line, **style.tooltips(texts)}


def _sittings(sittings: pd.DataFrame) -> Spec:
    mastered = sittings["status"] == MASTERED
    scores = [f"{row.n_correct} of {row.n_questions}" for row in sittings.itertuples()]
    chances = whole_percent(sittings["p_mastery"], sittings["cut"])
    texts = (
        f"<b>{style.plain(row.assessment)}</b><br>{score_words(row)}<br>"
        f"{chance:.0f}% chance of mastery"
        for row, chance in zip(sittings.itertuples(), chances, strict=True)
    )
    crowded = len(scores) > MOST_SCORES_SHOWN
    return {
        "x": sittings["when"],
        "y": sittings["p_mastery"],
        "mode": "markers+text",
        "text": [""] * (len(scores) - 1) + scores[-1:] if crowded else scores,
        "textposition": np.where(sittings["p_mastery"] < 0.5, "bottom center", "top center"),
        "textfont": {"size": 11},
        "cliponaxis": False,
        "marker": {
            "size": 10,
            "color": mastered.map({True: BLUE, False: ORANGE}).tolist(),
            "symbol": mastered.map({True: "circle", False: "diamond"}).tolist(),
        },
        **style.tooltips(texts),
    }
