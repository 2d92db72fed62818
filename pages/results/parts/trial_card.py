"""The comparison with percent correct: offering it, following it and saying how it came out."""

from weakref import WeakKeyDictionary

import streamlit as st

from mldcm_core.results import held_out
from mldcm_core.results.checks import Unavailable, attempt
from mldcm_core.results.fit import Fit
from mldcm_core.results.held_out import BETTER, NO_DIFFERENCE, PERCENT, WORSE, Comparison
from mldcm_core.results.memo import per_fit
from mldcm_core.results.view import View
from mldcm_core.study.trial import Trial
from pages.results.parts import check_cards
from pages.shared import fitting, session, text

QUESTION = "Does it beat percent correct?"
VERDICTS = {
    BETTER: ("Better", "mastered", "**better** than"),
    WORSE: ("Worse", "not-yet", "**worse** than"),
    NO_DIFFERENCE: ("No real difference", "neutral", "with **no real difference** from"),
}
PLAN = (
    f"Hide {held_out.HIDDEN_SHARE:.0%} of the answers, work everything out again, and see which "
    "predicts them better. Your results stay as they are."
)
_answers_to_hide = per_fit(lambda fit: held_out.answers_to_hide(fit.classroom))


def show(view: View) -> Comparison | Unavailable:
    trial = _trials().get(view.fit)
    if isinstance(trial, Trial) and trial.job.cancelled:
        trial = None
    if trial is None:
        if isinstance(hidden := attempt(_answers_to_hide, view.fit), Unavailable):
            check_cards.unavailable(QUESTION, hidden)
            return hidden
        check_cards.card(QUESTION, "Not run yet", "neutral close", PLAN)
        st.button("Run the comparison", on_click=_start, args=[view])
        return Unavailable("Run the comparison to see its figures here.", failed=False)
    if isinstance(trial, Trial) and not trial.job.done:
        check_cards.card(QUESTION, "Running", "neutral", PLAN)
        fitting.watch(trial.job)
        return Unavailable("The figures will be here when the comparison ends.", failed=False)
    outcome = trial.outcome if isinstance(trial, Trial) else trial
    if isinstance(outcome, Unavailable):
        check_cards.card(QUESTION, "Could not check", "neutral close", text.excuse(outcome))
        st.button("Try again", on_click=_start, args=[view])
    else:
        _report(outcome)
    return outcome


def _trials() -> WeakKeyDictionary[Fit, Trial | Unavailable]:
    """A trial is forgotten together with the results that it was about."""
    return st.session_state.setdefault("trials", WeakKeyDictionary())


def _start(view: View) -> None:
    if isinstance(earlier := _trials().get(view.fit), Trial):
        earlier.job.cancel()
    book = session.gradebook()
    calibration = book.calibration if book and not session.is_stale() else None
    _trials()[view.fit] = attempt(Trial, view.fit, calibration)


def _report(found: Comparison) -> None:
    theirs = found.table.loc[PERCENT]
    chip, tone, words = VERDICTS[theirs["verdict"]]
    check_cards.card(
        QUESTION,
        *((chip, tone) if found.converged else ("Provisional", "neutral close")),
        f"mldcm predicted {found.hidden:,} hidden answers {words} each student's percent correct",
        f"on the skill. Its error was {abs(theirs['gain']):.1%}",
        f"{'lower' if theirs['gain'] > 0 else 'higher'}, give or take",
        f"{theirs['standard_error']:.1%} (one standard error).",
        "" if found.converged else "The calculation did not settle, so treat this as rough.",
    )
