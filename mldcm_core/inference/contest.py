"""Every model fitted in turn to a class with some sittings hidden, in the background."""

from dataclasses import replace
from functools import partial

from mldcm_core.data.classroom import Classroom
from mldcm_core.data.settings import DEFAULTS, MODELS, Settings
from mldcm_core.errors import FitFailed, InputError
from mldcm_core.inference import fitting
from mldcm_core.inference.jobs import Job
from mldcm_core.inference.messages import Ask
from mldcm_core.results import held_out, ranking
from mldcm_core.results.fit import Fit


def start_contest(
    classroom: Classroom, seed: int = 0, *, settings: Settings = DEFAULTS
) -> Job[ranking.Ranking]:
    """All settings but the model are kept. The fits are ranked and never saved.

    Raises CannotCheck for a class with too little to hide.
    """
    hidden = ranking.sittings_to_hide(classroom)

    def rank(ask: Ask) -> ranking.Ranking:
        rest = held_out.without(classroom, hidden)
        outcomes: dict[str, Fit | str] = {}
        errors = []
        for turn, model in enumerate(MODELS):
            chosen, own = replace(settings, model=model), partial(_in_turn, ask, turn)
            try:
                outcomes[model] = fitting.fit(
                    rest, chosen, seed, fitting.CALIBRATE_ON, own, for_labels=False
                )
            except (InputError, FitFailed) as error:
                outcomes[model] = str(error)
                errors.append(error)
        if len(errors) == len(MODELS):
            raise errors[0]
        return ranking.rank(classroom, hidden, outcomes)

    return Job(rank)


def _in_turn(ask: Ask, turn: int, task: object, begin: float, end: float) -> object:
    return ask(task, (turn + begin) / len(MODELS), (turn + end) / len(MODELS))
