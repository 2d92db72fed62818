import numpy as np
import pandas as pd
import pytest

from mldcm_core import api
from tests.inference.comparing import assert_within_monte_carlo_error, rebuilt


def test_the_order_of_rows_changes_nothing_at_all(small, small_fit):
    shuffled = api.fit(rebuilt(small, small.answers.sample(frac=1, random_state=0)))
    pd.testing.assert_frame_equal(shuffled.sittings, small_fit.sittings, check_exact=True)
    assert shuffled.calibration == small_fit.calibration


def test_two_seeds_agree(small, small_fit):
    other = api.fit(small.classroom, seed=1)
    assert not other.sittings.equals(small_fit.sittings)
    assert_within_monte_carlo_error(other.sittings, small_fit.sittings)


def test_names_do_not_matter(small, small_fit):
    def backwards(table, *columns):
        return table.assign(**{column: table[column].str[::-1] for column in columns})

    answers = backwards(small.answers, "student", "item", "assessment")
    fit = api.fit(api.read(answers, backwards(small.skill_map, "item", "skill")[::-1]))
    restored = backwards(fit.sittings, "student", "assessment", "skill")
    assert_within_monte_carlo_error(restored, small_fit.sittings)


@pytest.mark.parametrize(("a_day", "origin"), [(86_400, 1.8e9), (1 / 365, -3)])
def test_the_unit_and_origin_of_time_do_not_matter(small, small_fit, a_day, origin):
    days = (pd.to_datetime(small.answers["date"]) - pd.Timestamp("2026-01-01")).dt.days
    answers = small.answers.drop(columns="date").assign(time=origin + a_day * days)
    fit = api.fit(rebuilt(small, answers))
    assert_within_monte_carlo_error(fit.sittings, small_fit.sittings)
    ours, theirs = (
        f.parameters.set_index("name").filter(like="gamma", axis=0) for f in (fit, small_fit)
    )
    unit = np.where(ours.index.str.startswith("gamma1"), a_day, 1)
    error = theirs["sd"] * np.sqrt(1 / ours["ess_bulk"] + 1 / theirs["ess_bulk"])
    assert (abs(ours["mean"] * unit - theirs["mean"]) <= 4 * error).all()
