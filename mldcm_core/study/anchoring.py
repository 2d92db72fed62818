"""Classes that tempt a model to see masters, or growth, where there are none."""

from dataclasses import replace

from mldcm_core.study.classroom import simulate_classroom
from mldcm_core.study.simulation import Simulation


def anchoring_classes(students: int, seed: int) -> dict[str, Simulation]:
    """No question is ever repeated, so only the priors say what a master looks like."""

    def course(start: float, gain: float) -> Simulation:
        return simulate_classroom(
            students, 3, 4, seed, start=(start,) * 2, gain=(gain,) * 2, lapse=0
        )

    return {
        "untaught pretest": course(0, 0.7),
        "nobody has mastered": course(0, 0),
        "all have mastered": course(1, 0),
    }


def retest_of_the_weak(students: int, seed: int) -> Simulation:
    """Nobody changes, and only those with half marks or less on a skill are tested on it again."""
    simulation = simulate_classroom(
        students, 3, 2, seed, start=(0.4, 0.7), gain=(0, 0), lapse=0, absence=0
    )
    answers = simulation.answers.merge(simulation.skill_map)
    first = answers["assessment"] == "Quiz 1"
    opening = answers["score"].where(first).groupby([answers["student"], answers["skill"]])
    kept = first | (opening.transform("mean") <= 0.5)
    return replace(simulation, answers=answers[kept].drop(columns="skill"))
