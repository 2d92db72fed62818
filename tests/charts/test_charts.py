import pytest

from mldcm_core.charts import growth
from mldcm_core.charts.questions import questions_chart
from mldcm_core.charts.student import skill_chart
from mldcm_core.results import tables
from mldcm_core.results.cuts import Cuts
from mldcm_core.results.growth import rate_spread
from mldcm_core.results.questions import questions
from mldcm_core.results.selection import EVERYONE
from mldcm_core.results.student import skill_record
from tests.results.known import awkward_fit, small_fit

TAG = "<b>x</b>"
CHARTS = {
    "student": lambda fit: skill_chart(skill_record(fit, Cuts(), TAG, TAG)),
    "shares": lambda fit: growth.share_chart(tables.cohort(fit).query("skill == @TAG")),
    "rates": lambda fit: growth.change_chart(tables.growth(fit), "skill", "change", "points"),
    "spread": lambda fit: growth.spread_chart(rate_spread(fit, EVERYONE), "points"),
    "parts": lambda fit: growth.comparison_chart(tables.cohort(fit).assign(part=TAG)),
    "questions": lambda fit: questions_chart(questions(fit)),
}


@pytest.mark.parametrize("chart", CHARTS)
def test_users_text_stays_text(chart):
    drawn = str(CHARTS[chart](awkward_fit()).to_plotly_json())
    assert "&lt;b&gt;x&lt;/b&gt;" in drawn and TAG not in drawn


def test_the_student_chart_shows_scores_the_cut_and_a_forecast_that_looks_like_one():
    figure = skill_chart(skill_record(small_fit(), Cuts(0.7), "ana", "Add", until=1e6))
    sittings = figure.data[-1]
    assert sittings.text == ("0 of 4", "4 of 4")
    assert sittings.marker.symbol == ("diamond", "circle")
    assert figure.layout.shapes[0].y0 == 0.7
    dashes = {t.hovertext[0].split(":")[0]: t.line.dash for t in figure.data if t.hovertext}
    assert (dashes["Trend"], dashes["Forecast"]) == ("solid", "dash")


def test_the_chance_of_mastery_and_of_a_right_answer_are_told_apart():
    assert CHARTS["student"](awkward_fit()).layout.yaxis.title.text == "Chance it is mastered"
    assert CHARTS["questions"](awkward_fit()).layout.xaxis.title.text == "Chance of a right answer"


def test_a_flagged_question_is_drawn_from_its_own_answers():
    table = questions(small_fit()).head(2).assign(flag=["", "wrong key"], free_with=0.1)
    assert questions_chart(table).data[-1].x.tolist() == [0.85, 0.1]
