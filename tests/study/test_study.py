import numpy as np
import pandas as pd
import pytest

from mldcm_core.cli import main
from mldcm_core.study import metrics
from mldcm_core.study.ledger import replicate
from mldcm_core.study.outcomes import partial_eta_squared
from mldcm_core.study.paper import simulate_paper


def test_a_run_resumes_after_a_kill_in_mid_line(tmp_path):
    path, ran = tmp_path / "ledger.jsonl", []

    def square(n):
        ran.append(n)
        return {"square": n * n}

    replicate(path, [{"n": 1}, {"n": 2}], square)
    path.write_bytes(path.read_bytes()[:-4])
    table = replicate(path, [{"n": n} for n in (1, 2, 3)], square)
    assert ran == [1, 2, 2, 3]
    assert list(table["square"]) == [1, 4, 9]


def test_partial_eta_squared_of_a_worked_example():
    a, b, noise = np.array(np.meshgrid([-1, 1], [-1, 1], [-1, 1])).reshape(3, -1)
    table = pd.DataFrame({"a": a, "b": b, "y": 5 + 3 * a + a * b + noise})
    effects = partial_eta_squared(table, ["a", "b"], ["y"])["y"]
    assert effects.to_dict() == pytest.approx({"a": 0.9, "b": 0, "a × b": 0.5})


def test_metrics_of_a_worked_example():
    chance, truth = [0.9, 0.9, 0.9, 0.1], [1, 1, 0, 0]
    assert metrics.kappa(chance, truth) == pytest.approx(0.5)
    assert metrics.brier(chance, truth) == pytest.approx(0.21)
    assert metrics.calibration_error([metrics.calibration_bins(chance, truth)]) == pytest.approx(
        0.2
    )


def test_the_paper_design_has_the_papers_growth():
    truth = simulate_paper(20_000, 5, even_growth=False).truth
    rates = truth.pivot_table("mastered", "skill", "assessment")
    # The spread of students pulls each share a little towards a half.
    np.testing.assert_allclose(rates["T1"], [0.20, 0.25, 0.30], atol=0.03)
    np.testing.assert_allclose(rates["T5"], [0.20, 0.63, 0.69], atol=0.07)


def test_the_study_command_writes_its_tables(tmp_path):
    arguments = ["--students", "300", "--occasions", "5", "--replications", "1"]
    assert main(["study", "--out", str(tmp_path), *arguments]) == 0
    conditions = pd.read_csv(tmp_path / "conditions.csv")
    assert len(conditions) == 4
    assert conditions.notna().all(axis=None)
    assert (conditions["kappa_mastery"] > conditions["kappa_curve"]).all()
    assert len(pd.read_csv(tmp_path / "occasions.csv")) == 4 * 5
