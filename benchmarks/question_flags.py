"""Is a planted wrong key or wrong tag flagged, and are sound questions left alone?

python -m benchmarks.question_flags [--runs 15] [--seed 2000]
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mldcm_core.api import fit as fit_class
from mldcm_core.data.build import build_classroom
from mldcm_core.data.classroom import Classroom
from mldcm_core.results.fit import Fit
from mldcm_core.results.flags import WRONG_KEY, WRONG_TAG
from mldcm_core.results.questions import questions
from mldcm_core.study.classroom import simulate_classroom

KEYS = {"true or false": 2, "four choices": 4}


@dataclass(frozen=True)
class Planted:
    classroom: Classroom
    wrong_key: str
    wrong_tag: str
    true_skill: str


def plant(seed: int, choices: int, students: int = 112) -> Planted:
    """One question is keyed to a wrong choice, and another is filed under another skill."""
    simulation, rng = simulate_classroom(students, 3, 4, seed), np.random.default_rng(seed)
    answers, tags = simulation.answers.copy(), simulation.skill_map.copy()
    key, tag = rng.choice(tags["item"], 2, replace=False)
    keyed = answers["item"] == key
    chose_the_key = rng.integers(choices - 1, size=keyed.sum()) == 0
    answers.loc[keyed, "score"] = ((answers.loc[keyed, "score"] == 0) & chose_the_key) * 1
    true_skill = tags.loc[tags["item"] == tag, "skill"].item()
    tags.loc[tags["item"] == tag, "skill"] = rng.choice(sorted(set(tags["skill"]) - {true_skill}))
    return Planted(build_classroom(answers, tags, simulation.roster), key, tag, true_skill)


def outcome(planted: Planted, fit: Fit) -> dict[str, float]:
    table = questions(fit).set_index("item")
    key, tag = table.loc[planted.wrong_key], table.loc[planted.wrong_tag]
    sound = table.drop([planted.wrong_key, planted.wrong_tag])
    return {
        "wrong key: flagged": key["flag"] != "",
        "wrong key: flagged as one": key["flag"] == WRONG_KEY,
        "wrong tag: flagged": tag["flag"] != "",
        "wrong tag: flagged as one": tag["flag"] == WRONG_TAG,
        "wrong tag: true skill named": tag["better_skill"] == planted.true_skill,
        "sound questions flagged": (sound["flag"] != "").mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15, help="for each kind of question")
    parser.add_argument("--seed", type=int, default=2000)
    args = parser.parse_args()
    shares = {}
    for kind, (name, choices) in enumerate(KEYS.items()):
        first = args.seed + kind * args.runs
        runs = (plant(seed, choices) for seed in range(first, first + args.runs))
        shares[name] = pd.DataFrame(outcome(run, fit_class(run.classroom)) for run in runs).mean()
    print(f"112 students, 3 skills, 4 quizzes of 12 questions; % over {args.runs} runs")
    print((100 * pd.DataFrame(shares)).round(1).to_string())


if __name__ == "__main__":
    main()
