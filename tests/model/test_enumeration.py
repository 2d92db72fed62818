"""The tiled, factorised likelihoods against plain sums over every profile of every skill."""

from functools import partial
from itertools import product

import jax
import numpy as np
import pandas as pd
import pytest
from numpyro import handlers
from numpyro.distributions import biject_to
from scipy.linalg import expm
from scipy.special import expit

from mldcm_core.data.build import build_classroom
from mldcm_core.data.settings import RULES, Settings
from mldcm_core.inference.coding import encode
from mldcm_core.inference.layout import lay_out
from mldcm_core.inference.posterior import summary_of
from mldcm_core.model.lines import _draw_profile, infer_mastery, sum_out
from mldcm_core.model.longitudinal import log_likelihood, prior

KEY = jax.random.key(0, impl="philox4x32")
quickly = partial(jax.jit, compiler_options={"xla_backend_optimization_level": 0})


def random_class(seed, students=5, skills=4, apart=False, points=1):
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
                time = 10 * quiz + 13 * retake + rng.random()
                for number in asked:
                    score = np.nan if student and rng.random() < 0.2 else rng.integers(points + 1)
                    rows.append((f"s{student}", f"a{quiz}", time, f"q{number}", score))
    answers = pd.DataFrame(rows, columns=["student", "assessment", "time", "item", "score"])
    answers["max_score"] = points
    return build_classroom(answers, pd.DataFrame(tags, columns=["item", "skill"]))


def prior_draw(variant, design, seed):
    """Every site at a random place near its mean. JAX's own samplers take long to compile."""
    rng = np.random.default_rng(seed)

    def somewhere(site):
        if site["type"] == "sample" and not site["is_observed"]:
            onto = biject_to(site["fn"].support)
            return onto(onto.inv(site["fn"].mean) + rng.normal(0, 0.7, site["fn"].shape()))
        return None

    return handlers.substitute(prior, substitute_fn=somewhere)(variant, design)


def found_by_the_model(coded, seed):
    layout, variant = lay_out(coded), coded.course.variant

    def evaluate(design):
        draw = prior_draw(variant, design, seed)
        given = variant, design, draw.answering, draw.effects
        return draw, log_likelihood(*given), summary_of(*given, KEY)

    return layout, *jax.tree.map(np.asarray, quickly(evaluate)(layout.design))


def answer_chances(rows, course, answering, profiles, earlier):
    """For each profile: the chance of a sitting's scores, and of full marks on each question."""
    needs, likelihood, right = list(course.questions.values()), np.ones(len(profiles)), []
    for question, correct, mark in zip(
        rows["question"], rows["correct"], rows["mark"], strict=True
    ):
        pattern = sum(profiles[:, k] << j for j, k in enumerate(needs[question]))
        logit = answering.logits[course.entries[question, pattern]].astype(float)
        if course.remembers and question in earlier:
            logit += answering.memory[int(earlier[question])]
        right.append(expit(logit))
        if not np.isnan(correct):
            widths = answering.widths[:, course.places[question]]
            edges = np.array([-np.inf, 0, *np.cumsum(widths), np.inf]) + logit[:, None]
            low, high = edges[:, :-1].T, edges[:, 1:].T
            # From whichever tail keeps its precision.
            between = np.where(low < 0, expit(high) - expit(low), expit(-low) - expit(-high))
            likelihood *= between[0 if correct else mark or -1]
            earlier[question] = correct
    return likelihood, np.transpose(right)


def sittings_of(rows, course, answering, profiles):
    """In order of time: each sitting's rows, model times, likelihoods and right-answer chances."""
    earlier, skills = {}, np.arange(len(course.skills))
    for (time, _), own in rows.groupby(["time", "assessment"]):
        yield (
            own,
            course.time(skills, time),
            *answer_chances(own, course, answering, profiles, earlier),
        )


def independent_priors(sittings, course, effects, profiles):
    level, slope = effects
    for _, time, *_ in sittings:
        curve = expit(level + slope * time)
        yield np.where(profiles, curve, 1 - curve).prod(axis=1)[None]


def markov_priors(sittings, course, effects, profiles):
    """Chances of each profile given the last one, from each skill's matrix exponential."""
    start, learning, forgetting = expit(effects[0]), *np.exp(effects[1:])
    now = course.start.copy()
    for rows, time, *_ in sittings:
        answered = course.needs[rows.dropna()["question"]].any(axis=0)
        now[answered] = np.minimum(now, time)[answered]
    before = np.where(profiles, start, 1 - start).prod(axis=1)[None]
    seen = np.zeros(len(now), bool)
    for rows, time, *_ in sittings:
        step, answered = 1.0, course.needs[rows.dropna()["question"]].any(axis=0)
        retaken, seen = answered & seen & ~course.grows, seen | answered
        for k, elapsed in enumerate(np.maximum(time - now, 0) + 0.1 * retaken):
            rates = np.array([[-learning[k], learning[k]], [forgetting[k], -forgetting[k]]])
            step = step * expm(rates * elapsed)[profiles[:, k, None], profiles[:, k]]
        yield before @ step
        before, now = np.eye(len(profiles)), np.maximum(time, now)


def every_history(priors, likelihoods):
    """The joint chance of the answers and each sequence of profiles: one axis a sitting."""
    joint = np.ones(())
    for given_last, likelihood in zip(priors, likelihoods, strict=True):
        joint = joint[..., None] * (given_last * likelihood).squeeze()
    return joint


CASES = {
    "growth": ({"seed": 1}, {}),
    "seven skills": ({"seed": 2, "skills": 7}, {}),
    "several pages": ({"seed": 3, "students": 128, "apart": True}, {}),
    "higher-order, additive": ({"seed": 4}, {"model": "higher-order", "rule": "additive"}),
    "part marks, repeats, dino": ({"seed": 5, "points": 5}, {"repeats": True, "rule": "dino"}),
    "transition": ({"seed": 6, "skills": 3}, {"model": "transition"}),
    "two chains, no forgetting, dina": (
        {"seed": 1, "points": 2},
        {"model": "transition", "forgetting": False, "rule": "dina"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_likelihood_and_mastery_equal_enumeration(case):
    shape, settings = CASES[case]
    coded = encode(random_class(**shape), Settings(**settings))
    course = coded.course
    layout, draw, found, summary = found_by_the_model(coded, shape["seed"])
    assert (len(layout.design.seated) > 1) == ("apart" in shape)
    assert len(layout.design.tiles) > 1 or "chains" not in case
    profiles = np.array(list(product([0, 1], repeat=len(course.skills))))
    cells = layout.cells.groupby(["student", "assessment", "time"])
    by_kind = draw.effects.reshape(course.variant.effects, course.padded_skills, -1).astype(float)
    priors_of = markov_priors if course.variant.markov else independent_priors

    expected = 0.0
    for student, rows in coded.rows.groupby("student"):
        sittings = list(sittings_of(rows, course, draw.answering, profiles))
        effects = by_kind[:, : len(course.skills), layout.seats[student]]
        priors = list(priors_of(sittings, course, effects, profiles))
        together = [range(len(priors))] if course.variant.markov else np.c_[: len(priors)]
        for run in together:
            joint = every_history([priors[n] for n in run], [sittings[n][2] for n in run])
            expected += np.log(joint.sum())
            for axis, (own, _, likelihood, right) in enumerate(sittings[n] for n in run):
                chance = np.moveaxis(joint, axis, 0).reshape(len(profiles), -1).sum(axis=1)
                after, before = (p / p.sum() for p in (chance, chance / likelihood))
                cell = cells.get_group((student, *own.iloc[0][["assessment", "time"]]))
                assert set(cell["skill"]) == set(np.nonzero(course.needs[own["question"]])[1])
                at, skills = cell["cell"], profiles[:, cell["skill"]]
                same = partial(np.testing.assert_allclose, atol=2e-5)
                same(summary.p_mastery[at], after @ skills)
                same(summary.weighted_before[at] / summary.weight[at], before @ skills)
                same(summary.p_correct[layout.slots[own.index]], after @ right)
    assert float(found) == pytest.approx(expected, rel=1e-5)


def test_whole_profiles_are_drawn_with_the_right_chances():
    chances = np.array([0.1, 0.05, 0.45], np.float32)[None, :, None].repeat(4000, axis=2)
    drawn = np.asarray(quickly(_draw_profile)(chances, KEY))[0]
    found = np.bincount(drawn[0] + 2 * drawn[1]) / 4000
    np.testing.assert_allclose(found, [0.4, 0.1, 0.05, 0.45], atol=4 * 0.5 / np.sqrt(4000))


def test_time_passes_before_a_retake_of_a_skills_only_assessment():
    answers = pd.DataFrame({"student": ["a", "a", "b"], "time": [0, 30, 0], "score": [0, 1, 1]})
    tags = pd.DataFrame({"item": ["q"], "skill": ["k"]})
    classroom = build_classroom(answers.assign(assessment="t", item="q"), tags)
    layout = lay_out(encode(classroom, Settings("transition")))
    elapsed = layout.design.tiles[0].histories.elapsed[:, 0, 0, layout.seats]
    assert (elapsed > 0).tolist() == [[False, False], [False, False], [True, False]]


def test_whole_histories_are_drawn_with_the_right_chances():
    coded = encode(random_class(6, skills=3), Settings("transition", forgetting=False))
    layout, draw, _, summary = found_by_the_model(coded, 0)
    given = coded.course.variant, layout.design, draw.answering, draw.effects
    keys = jax.random.split(KEY, 4000)
    drawn = np.asarray(quickly(jax.vmap(lambda key: summary_of(*given, key).mastered))(keys))
    at = layout.cells["cell"]
    assert abs(drawn.mean(axis=0) - summary.p_mastery)[at].max() < 4 * 0.5 / np.sqrt(len(keys))
    for _, own in layout.cells.sort_values("time").groupby(["student", "skill"]):
        assert (np.diff(drawn[:, own["cell"]].astype(int)) >= 0).all()


def test_the_forward_passes_gradient_is_the_likelihoods_slope():
    coded = encode(random_class(1), Settings("transition"))
    layout = lay_out(coded)
    draw = quickly(lambda design: prior_draw(coded.course.variant, design, 0))(layout.design)
    rng = np.random.default_rng(0)
    direction, way = (rng.normal(size=x.shape) for x in (draw.answering.logits, draw.effects))

    def along(distance):
        moved = draw.answering._replace(logits=draw.answering.logits + distance * direction)
        return log_likelihood(
            coded.course.variant, layout.design, moved, draw.effects + distance * way
        )

    (below, _), (_, slope), (above, _) = map(quickly(jax.value_and_grad(along)), (-0.01, 0.0, 0.01))
    assert float(slope) == pytest.approx(float(above - below) / 0.02, abs=0.02)


def test_the_written_out_gradient_is_the_true_one():
    rng = np.random.default_rng(0)
    for linked in (1, 3):
        arguments = rng.normal(0, 8, (2, 2**linked - 1, 6)), rng.normal(0, 8, (2, linked, 6))
        ours = jax.jit(jax.grad(lambda *both: sum_out(*both).sum(), (0, 1)))(*arguments)
        auto = jax.jit(jax.grad(lambda *both: infer_mastery(*both).log_ratio.sum(), (0, 1)))
        for found, expected in zip(ours, auto(*arguments), strict=True):
            np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_holds_and_one_more_skill_never_hurts(rule):
    coded = encode(random_class(1), Settings(rule=rule))
    draw = quickly(lambda design: prior_draw(coded.course.variant, design, 0).answering.logits)
    logits = np.asarray(draw(lay_out(coded).design))[None]
    for entries, skills in zip(coded.course.entries, coded.course.questions.values(), strict=True):
        own, bits = logits[:, entries[: 2 ** len(skills)]], 1 << np.arange(len(skills))
        for pattern, bit in product(range(own.shape[1]), bits):
            assert (own[:, pattern | bit] >= own[:, pattern] - 1e-6).all()
        gains = own - own[:, :1]
        expected = {
            "dina": gains[:, -1:] * (np.arange(own.shape[1]) == bits.sum()),
            "dino": gains[:, -1:] * (np.arange(own.shape[1]) > 0),
            "additive": gains[:, bits] @ (np.arange(own.shape[1]) & bits[:, None] > 0),
        }
        for name, table in expected.items():
            assert np.allclose(gains, table, atol=1e-5) == (name == rule or len(skills) == 1)
