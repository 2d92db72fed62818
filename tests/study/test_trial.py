from dataclasses import replace

from mldcm_core.results.checks import attempt
from mldcm_core.results.held_out import MODEL
from mldcm_core.study.trial import Trial


def test_a_scored_class_is_scored_again_from_its_calibration(small_fit):
    diagnostics = replace(small_fit.diagnostics, method="scored")
    scored = replace(small_fit, diagnostics=diagnostics, calibration=None)
    assert "Update the results first" in attempt(Trial, scored).reason
    trial = Trial(scored, small_fit.calibration)
    assert trial.outcome.table["log_loss"][MODEL] < 0.69
    again = trial.job.result()
    assert again.diagnostics.method == "scored"
    assert again.classroom.answers["correct"].isna().sum() == trial.outcome.hidden
