"""Results with some students taken out of them."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from mldcm_core.results.fit import Fit


def rows_without(table: pd.DataFrame, students: Collection[str]) -> pd.DataFrame:
    return table[~table["student"].isin(students)].reset_index(drop=True)


def fit_without(fit: Fit, students: Collection[str]) -> Fit | None:
    """Everyone else's results, unchanged. None where those would no longer hold together, because
    nobody else answered some question."""
    classroom = fit.classroom
    answers = rows_without(classroom.answers, students)

    def answered(table: pd.DataFrame) -> int:
        return len(
            table.loc[table["correct"].notna(), ["assessment", "question"]].drop_duplicates()
        )

    if answered(answers) < answered(classroom.answers):
        return None
    stays = ~classroom.roster["student"].isin(students).to_numpy()
    return replace(
        fit,
        classroom=replace(
            classroom,
            answers=answers,
            roster=rows_without(classroom.roster, students),
            notes=(),  # They can quote a name.
        ),
        sittings=rows_without(fit.sittings, students),
        p_correct=fit.p_correct[~classroom.answers["student"].isin(students).to_numpy()],
        mastery_bits=fit.mastery_bits[:, stays],
        curves=fit.curves.only(stays),
    )
