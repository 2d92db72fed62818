"""The tiled, factorised likelihood against a plain sum over every profile of every skill."""

from itertools import product

import jax
import numpy as np
import pandas as pd
import pytest
from numpyro import handlers
from scipy.special import expit

from mldcm_core.data.build import build_classroom
from mldcm_core.inference.coding import encode
from mldcm_core.inference.layout import lay_out
from mldcm_core.inference.posterior import summarise
from mldcm_core.inference.refresh import refresh
from mldcm_core.model.longitudinal import log_likelihood, model
from mldcm_core.model.mastery import infer_mastery, sum_out


def random_class(seed, students=5, skills=4, apart=False):
    """Questions on one to three skills, own dates, gaps, absences and retakes."""
    rng = np.random.default_rng(seed)
    sizes = [3, 2, *[1] * skills]
    needs = [rng.choice(skills, size, replace=False) for size in sizes[:2]]
    needs += [[skill] for skill in range(skills)]
    tags = [(f"q{number}", f"k{skill}") for number, need in enumerate(needs) for skill in need]
    rows = []
    for quiz in range(4 if apart else 3):
        asked = range(len(needs)) if quiz == 0 else rng.choice(len(needs), 3, replace=False)
        for student in range(students):
            if apart and student // 32 != quiz:
                continue
            for retake in range(rng.choice([0, 1, 2], p=[0.15, 0.7, 0.15]) if student else 1):
                time = 10 * quiz + 3 * retake + rng.random()
                for number in asked:
                    score = rng.choice([0, 1, np.nan], p=[0.4, 0.4, 0.2]) if student else number % 2
                    rows.append((f"s{student}", f"a{quiz}", time, f"q{number}", score))
    answers = pd.DataFrame(rows, columns=["student", "assessment", "time", "item", "score"])
    return build_classroom(answers, pd.DataFrame(tags, columns=["item", "skill"]))


def prior_draw(design, seed):
    return jax.jit(lambda design: handlers.seed(model, seed)(design))(design)


def enumerate_sitting(rows, course, logits, lines):
    """The sitting's likelihood, each skill's posterior and each answer's predicted chance."""
    time = (rows["time"].iloc[0] - course.centre) / course.scale * course.grows
    level, slope = lines.reshape(2, -1)[:, : len(course.skills)]
    curve = expit(level + slope * time)
    needs = list(course.questions.values())
    total, mastery, right = 0.0, 0.0, 0.0
    for profile in map(np.array, product([0, 1], repeat=len(course.skills))):
        patterns = [sum(profile[k] << j for j, k in enumerate(needs[q])) for q in rows["question"]]
        chance = expit(logits[course.entries[rows["question"], patterns]])
        answers = np.where(
            rows["correct"] == 1, chance, np.where(rows["correct"] == 0, 1 - chance, 1)
        )
        weight = np.where(profile, curve, 1 - curve).prod() * answers.prod()
        total, mastery, right = total + weight, mastery + weight * profile, right + weight * chance
    return total, mastery / total, right / total, curve


@pytest.mark.parametrize(
    "shape", [{"seed": 1}, {"seed": 2, "skills": 7}, {"seed": 3, "students": 128, "apart": True}]
)
def test_likelihood_and_mastery_equal_enumeration(shape):
    coded = encode(random_class(**shape))
    layout = lay_out(coded)
    assert (len(layout.design.seated) > 1) == ("apart" in shape)
    logits, growth = prior_draw(layout.design, shape["seed"])
    key = np.zeros(2, np.uint32)
    summary = jax.jit(summarise)(layout.design.tiles, logits[None], growth.lines[None], key)
    summary = jax.tree.map(np.asarray, summary)
    cells = layout.cells.groupby(["student", "assessment", "time"])

    expected, lines = 0.0, np.asarray(growth.lines, float)[:, layout.seats]
    for sitting, rows in coded.rows.groupby(["student", "assessment", "time"]):
        likelihood, mastery, right, curve = enumerate_sitting(
            rows, coded.course, np.asarray(logits, float), lines[:, sitting[0]]
        )
        expected += np.log(likelihood)
        own = cells.get_group(sitting)
        assert set(own["skill"]) == set(np.nonzero(coded.course.needs[rows["question"]])[1])
        np.testing.assert_allclose(summary.p_mastery[own["cell"]], mastery[own["skill"]], atol=1e-5)
        np.testing.assert_allclose(summary.p_curve[own["cell"]], curve[own["skill"]], atol=1e-5)
        np.testing.assert_allclose(summary.p_correct[layout.slots[rows.index]], right, atol=1e-5)
    found = jax.jit(log_likelihood)(logits, growth.lines, layout.design)
    assert float(found) == pytest.approx(expected, rel=1e-5)


def test_the_written_out_gradient_is_the_true_one():
    rng = np.random.default_rng(0)
    for linked in (1, 3):
        arguments = rng.normal(0, 8, (2, 2**linked - 1, 6)), rng.normal(0, 8, (2, linked, 6))
        ours = jax.jit(jax.grad(lambda *both: sum_out(*both).sum(), (0, 1)))(*arguments)
        auto = jax.jit(jax.grad(lambda *both: infer_mastery(*both).log_ratio.sum(), (0, 1)))
        for found, expected in zip(ours, auto(*arguments), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-5)


def test_one_more_skill_never_lowers_the_chance_of_a_right_answer():
    coded = encode(random_class(1))
    design = lay_out(coded).design
    draw = jax.jit(jax.vmap(lambda key: handlers.seed(model, key)(design)[0]))
    logits = np.asarray(draw(jax.random.split(jax.random.key(0), 200)))
    for entries, skills in zip(coded.course.entries, coded.course.questions.values(), strict=True):
        for pattern, bit in product(range(2 ** len(skills)), range(len(skills))):
            assert (logits[:, entries[pattern | 1 << bit]] >= logits[:, entries[pattern]]).all()


@pytest.mark.parametrize("skills", [3, 8])
def test_the_move_between_transitions_keeps_the_posterior(skills):
    """Started from the prior with answers drawn from it, a valid move stays on the prior."""
    students = 4096
    grid = product(range(students), range(2), range(skills))
    answers = pd.DataFrame(grid, columns=["student", "time", "item"]).assign(score=0)
    answers["assessment"] = answers["time"]
    tags = pd.DataFrame({"item": range(skills), "skill": [f"k{k}" for k in range(skills)]})
    design = lay_out(encode(build_classroom(answers, tags))).design
    (tiles,), rng = design.tiles, np.random.default_rng(0)
    z = rng.standard_normal((2 * skills + 2 * (skills > 6), students), np.float32)
    fixed = {"_z": z, "_typical_sd": np.array([6.0, 1.0])}
    logits, growth = jax.jit(handlers.substitute(handlers.seed(model, 0), fixed))(design)
    level, slope = np.asarray(growth.lines).reshape(2, skills, -1)[:, tiles.skill]
    mastered = rng.random(level.shape) < expit(level + slope * tiles.time)
    table = np.asarray(logits)[tiles.entry][..., None]
    chance = expit(np.where(mastered, table[:, 1], table[:, 0]))
    right = (rng.random(chance.shape) < chance) * (tiles.asked @ tiles.sat)
    design = design._replace(tiles=(tiles._replace(right=right.astype("f4")),))

    moved = jax.jit(refresh)(design, logits, growth, z, jax.random.key(1))
    before, own = np.asarray(growth.root.level_directions()).T @ np.array([z, moved])
    assert (abs(own - before) > 0.01).mean() > 0.25
    assert (abs(own.mean(axis=1)) < 4 / np.sqrt(students)).all()
    assert (abs(own.var(axis=1) - 1) < 4 * np.sqrt(2 / students)).all()
