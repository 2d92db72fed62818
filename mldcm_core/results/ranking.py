"""Which model best predicts whole sittings that it never saw?"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.problems import joined
from mldcm_core.results import held_out
from mldcm_core.results.checks import CannotCheck
from mldcm_core.results.fit import Fit
from mldcm_core.results.held_out import NO_DIFFERENCE, WORSE

HIDDEN_SHARE = 0.2
NEGLIGIBLE = 0.001
"""A model is not called worse for less than this share of the loss, however large the class."""
BEST, NOT_RANKED = "best", "not ranked"
UNSETTLED = "Its calculation did not settle."
_SITTING = ["student", "assessment", "time"]


@dataclass(frozen=True, eq=False)
class Ranking:
    table: pd.DataFrame
    """One row a `model`, best first: its `log_loss` an answer, how far it is `behind` the best as
    a share of the best's loss, the `standard_error` of that share, its `verdict`, and the `reason`
    if it is not ranked."""
    sittings: int
    answers: int
    """How many of each were hidden."""

    @property
    def tied(self) -> tuple[str, ...]:
        """The best model, then those that are not clearly worse."""
        return tuple(self.table.loc[self.table["verdict"].isin([BEST, NO_DIFFERENCE]), "model"])

    @property
    def best(self) -> str | None:
        return self.tied[0] if self.tied else None

    @property
    def sentence(self) -> str:
        unranked = self.table[self.table["verdict"] == NOT_RANKED]
        excuses = [
            f"The {row.model} model is not ranked. {row.reason}" for row in unranked.itertuples()
        ]
        gaps = [
            f"{row.behind:.1%} higher for {row.model} (give or take {row.standard_error:.1%})"
            for row in self.table[self.table["verdict"] == WORSE].itertuples()
        ]
        errors = [f"The error was {joined(gaps)}."] if gaps else []
        return " ".join([self.finding, *errors, *excuses])

    @property
    def finding(self) -> str:
        """The start of `sentence`, without figures."""
        tied, hidden = self.tied, f"{self.sittings:,} hidden sittings"
        if (self.table["verdict"] != NOT_RANKED).sum() < 2:
            return "The models could not be compared."
        if len(tied) == 1:
            return f"The {tied[0]} model predicted {hidden} best."
        return f"On {hidden}, there is no real difference between the {joined(tied)} models."


def sittings_to_hide(classroom: Classroom) -> NDArray[np.bool_]:
    """The rows of about a fifth of the sittings. Every student and every assessment keeps one."""
    answers = classroom.answers
    counted = answers[answers["correct"].notna()]
    if counted["assessment"].nunique() < 2:
        raise CannotCheck(
            "The models differ in how students change, so comparing them needs at least two "
            "assessments."
        )
    lot = held_out.lots(counted[_SITTING])
    drawn = lot < HIDDEN_SHARE
    for keeper in ("student", "assessment"):
        drawn &= lot < lot.groupby(counted[keeper]).transform("max")
    if not held_out.enough(counted[drawn]):
        raise CannotCheck(
            "There is too little here to compare the models. It takes about 30 students with "
            "three assessments each, or 20 with five."
        )
    return drawn.reindex(answers.index, fill_value=False).to_numpy()


def rank(
    classroom: Classroom, hidden: NDArray[np.bool_], outcomes: Mapping[str, Fit | str]
) -> Ranking:
    """`outcomes` has each model's fit of the class without the hidden rows, or why it has none."""
    answers = classroom.answers[hidden]
    fits = {model: fit for model, fit in outcomes.items() if isinstance(fit, Fit)}
    chances = pd.DataFrame({m: fit.p_correct[hidden] for m, fit in fits.items()}, answers.index)
    if not np.isfinite(chances.to_numpy(float)).all():
        raise ValueError("A refit left some hidden answers without a prediction.")
    losses = held_out.log_losses(chances.astype(float), answers["correct"])
    table = pd.DataFrame(
        {"log_loss": losses.mean(), "behind": np.nan, "standard_error": np.nan},
        pd.Index(list(outcomes), name="model"),
    ).assign(verdict=NOT_RANKED, reason=[_reason(outcome) for outcome in outcomes.values()])
    if ranked := list(table.index[table["reason"] == ""]):
        best = table.loc[ranked, "log_loss"].idxmin()
        behind = losses[ranked].sub(losses[best], axis=0) / losses[best].mean()
        error, margin = held_out.error_and_margin(behind, answers["student"])
        table["behind"], table["standard_error"] = behind.mean(), error
        clear = behind.mean() > margin.clip(lower=NEGLIGIBLE)
        table.loc[ranked, "verdict"] = np.where(clear, WORSE, NO_DIFFERENCE)
        table.loc[best, "verdict"] = BEST
    table = table.sort_values("behind", kind="stable").reset_index()
    return Ranking(table, len(answers[_SITTING].drop_duplicates()), len(answers))


def _reason(outcome: Fit | str) -> str:
    if isinstance(outcome, str):
        return outcome
    return "" if outcome.diagnostics.converged else UNSETTLED
