"""Does the comparison of models find the one that made the data?"""

from itertools import product

import pandas as pd

from benchmarks.settings import RESULTS, show
from mldcm_core import api
from mldcm_core.data.settings import MODELS
from mldcm_core.study.ledger import replicate
from mldcm_core.study.models import simulate_model

SEEDS = range(9100, 9107)


def one_class(model, seed):
    ranking = api.compare(simulate_model(model, 300, 4, seed).classroom)
    table = ranking.table.set_index("model")
    return {
        "first": ranking.best == model,
        "first or tied": model in ranking.tied,
        "clearly first": ranking.tied == (model,),
        "all ranked": bool(pd.notna(table["behind"]).all()),
    }


def main():
    cases = [{"model": model, "seed": seed} for seed, model in product(SEEDS, MODELS)]
    table = replicate(RESULTS / "ranking.jsonl", cases, one_class).drop(columns="seed")
    show(f"Of {len(SEEDS)} classes from each model", table.groupby("model").sum())
