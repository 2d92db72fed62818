from itertools import product

import numpy as np
import pandas as pd
import pytest

from mldcm_core.results import accuracy


def labels_at(chances, cut, skills="A"):
    chances = np.asarray(chances)
    return pd.DataFrame(
        {
            "skill": np.resize(list(skills), len(chances)),
            "p_mastery": chances,
            "p_curve": chances / 2,
            "status": np.where(chances >= cut, "mastered", "not yet"),
        }
    )


def test_indices_equal_those_of_a_test_that_is_enumerated():
    """Three questions, and as many students with each pattern of answers as the model expects."""
    prior, p_right = np.array([0.6, 0.4]), np.array([0.2, 0.8])
    scores = np.array([sum(pattern) for pattern in product((0, 1), repeat=3)])[:, None]
    given = p_right**scores * (1 - p_right) ** (3 - scores)
    joint = given * prior
    chances = joint[:, 1] / joint.sum(axis=1)
    passes = given[chances >= 0.5].sum(axis=0)
    labels = labels_at(chances.repeat(np.rint(joint.sum(axis=1) * 10_000).astype(int)), 0.5)

    found = accuracy.label_quality(labels)
    right = prior @ [1 - passes[0], passes[1]]
    luck = prior @ [1 - prior @ passes, prior @ passes]
    assert found["too_early"] == pytest.approx(10_000 * prior[0] * passes[0])
    assert found["needless"] == pytest.approx(10_000 * prior[1] * (1 - passes[1]))
    assert (found["sensitivity"], found["specificity"]) == pytest.approx((passes[1], 1 - passes[0]))
    assert found["accuracy"] == pytest.approx(right)
    assert found["kappa"] == pytest.approx((right - luck) / (1 - luck))
    assert found["consistency"] == pytest.approx(prior @ (passes**2 + (1 - passes) ** 2))


def test_each_cut_of_the_sweep_matches_labels_made_at_that_cut():
    chances = np.random.default_rng(0).random(200).round(2)
    across = accuracy.quality_across_cuts(labels_at(chances, 0.5, "AB"), "mastery")
    for row in across.iloc[::6].to_dict("records"):
        cut = row.pop("cut")
        assert accuracy.label_quality(labels_at(chances, cut, "AB")) == pytest.approx(row)


@pytest.mark.parametrize("times_worse", [1 / 3, 1, 3, 9])
@pytest.mark.parametrize("rule", ["mastery", "curve"])
def test_no_cut_does_less_harm_than_the_suggested_one(times_worse, rule):
    labels = labels_at(np.random.default_rng(0).random(500), 0.5)
    across = accuracy.quality_across_cuts(labels, rule).set_index("cut")
    harm = times_worse * across["too_early"] + across["needless"]
    assert harm[accuracy.suggested_cut(labels, rule, times_worse)] == pytest.approx(harm.min())


def test_a_class_of_certain_masters_has_no_specificity():
    found = accuracy.label_quality(labels_at([1.0, 1.0], 0.5))
    assert found["accuracy"] == 1 and np.isnan(found["specificity"]) and np.isnan(found["kappa"])


def test_the_distribution_holds_every_label():
    bands = accuracy.distribution(labels_at([0, 0.49, 0.5, 1], 0.5), "mastery")
    assert bands[["not_yet", "mastered"]].sum().tolist() == [2, 2]
