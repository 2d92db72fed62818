"""How far each question separates students with its skills from students without."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mldcm_core.charts import style
from mldcm_core.charts.style import BLUE, GREY, ORANGE
from mldcm_core.results.questions import shown_chances


def questions_chart(questions: pd.DataFrame) -> go.Figure:
    without, with_skill = shown_chances(questions)
    rows = np.arange(len(questions))
    gaps = {
        "x": np.column_stack([without, with_skill, np.full(len(rows), np.nan)]).ravel(),
        "y": rows.repeat(3),
        "mode": "lines",
        "line": {"color": style.faded(GREY, 0.4), "width": 4},
        "hoverinfo": "skip",
    }
    ends = [
        {
            "x": chances,
            "y": rows,
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": 11},
            **style.tooltips(
                f"<b>{style.wrapped(item)}</b><br>{name}: {chance:.0%} get it right"
                for item, chance in zip(questions["item"], chances, strict=True)
            ),
        }
        for name, chances, colour, symbol in (
            ("Without the skill", without, ORANGE, "diamond"),
            ("With the skill", with_skill, BLUE, "circle"),
        )
    ]
    names = [
        f"{'⚑ ' if row.flag else ''}<b>{style.plain(row.item, 28)}</b>  "
        + style.plain(row.skills, 36)
        for row in questions.itertuples()
    ]
    yaxis = {**style.rows_axis(names), "ticktext": names, "showgrid": False}
    xaxis = {
        **style.PERCENT_AXIS,
        "title": style.title("Chance of a right answer"),
        "showgrid": True,
        "side": "top",
    }
    height = 60 + 26 * len(questions)
    return style.figure([gaps, *ends], height, xaxis, yaxis)
