import os
import subprocess
import sys
import time
from io import BytesIO

import numpy as np
import pandas as pd
import psutil
import pytest

from mldcm_core import api
from mldcm_core.errors import FitCancelled, FitFailed
from mldcm_core.inference.coding import encode
from mldcm_core.inference.jobs import start_fit
from mldcm_core.inference.layout import lay_out
from mldcm_core.inference.messages import Shared
from mldcm_core.inference.process import stop_worker
from mldcm_core.inference.runner import load_programs
from mldcm_core.study.classroom import simulate_classroom


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "mldcm_core.inference.worker" in child.cmdline()]


def sampling(classroom):
    job = start_fit(classroom)
    while not (job.progress.fraction or job.wait(0.005)):
        pass
    return job


def test_progress_rises_and_a_fresh_worker_gives_the_same_fit(small, small_fit):
    stop_worker()
    seen = []
    fit = api.fit(small.classroom, progress=lambda progress: seen.append(progress.fraction))
    assert seen == sorted(seen)
    assert len(set(seen)) > 2
    pd.testing.assert_frame_equal(fit.sittings, small_fit.sittings, check_exact=True)
    np.testing.assert_array_equal(fit.mastery_bits, small_fit.mastery_bits)


def test_cancelling_leaves_no_process(small):
    job = sampling(small.classroom)
    job.cancel()
    with pytest.raises(FitCancelled):
        job.result()
    assert not workers()


def test_a_killed_worker_gives_a_message_and_the_next_fit_works(small):
    job = sampling(small.classroom)
    (worker,) = workers()
    worker.kill()
    with pytest.raises(FitFailed, match="stopped unexpectedly"):
        job.result()
    assert not workers()
    assert api.fit(small.classroom).diagnostics.converged


def test_a_worker_does_not_outlive_a_killed_parent():
    script = (
        "from mldcm_core.inference.process import *; start_worker(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        parent.stdout.readline()
        (worker,) = workers(parent.pid)
        parent.kill()
    deadline = time.monotonic() + 60
    while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_another_class_and_next_weeks_quiz_reuse_the_programs(small, small_fit):
    def loaded(classroom):
        coded = encode(classroom)
        return load_programs(coded.course.variant, lay_out(coded).design)[1:]

    assert loaded(simulate_classroom(25, 3, 5, seed=99).classroom) == loaded(small.classroom)


def test_nothing_of_the_students_reaches_the_cache_or_the_calibration(home, small, small_fit):
    api.score(small.classroom, small_fit)
    files = [path.read_bytes() for path in (home / "programs").glob("*-" + 32 * "?")]
    assert len(files) >= 4
    files.append(small_fit.calibration)
    (tiles,) = lay_out(encode(small.classroom)).design.tiles
    secrets = [text.encode() for text in (*small.roster["student"], *small.roster["name"])]
    for answers in (tiles.right[0], tiles.right[0].T, small.answers["score"].to_numpy()[:128]):
        secrets += [answers.astype(kind).tobytes() for kind in ("f4", "f8", "u1", "i4", "i8")]
    assert not [secret for secret in secrets for file in files if secret in file]
    with np.load(BytesIO(small_fit.calibration), allow_pickle=False) as arrays:
        assert set(arrays) == {"header", *Shared._fields}
        assert not {len(small.roster), 32} & {n for name in arrays for n in arrays[name].shape}
    if os.name == "posix":
        assert (home / "programs").stat().st_mode & 0o077 == 0
