import numpy as np

from mldcm_core.data.build import build_classroom

KEY = ["student", "assessment", "attempt", "skill"]


def rebuilt(simulation, answers):
    return build_classroom(answers, simulation.skill_map)


def differences(sittings, others):
    both = sittings.merge(others, on=KEY, validate="one_to_one")
    assert len(both) == len(sittings) == len(others)
    return np.abs(both["p_mastery_x"] - both["p_mastery_y"])


def assert_within_monte_carlo_error(sittings, others):
    apart = differences(sittings, others)
    assert apart.mean() <= 0.01
    assert apart.max() <= 0.06
