import os
from pathlib import Path

import pytest

from mldcm_core import api
from mldcm_core.data.settings import MODELS
from mldcm_core.study.classroom import sample_class, simulate_classroom


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Keeps tests off the user's classes. MLDCM_TEST_HOME keeps compiled programs for reuse."""
    run = tmp_path_factory.getbasetemp()
    shared = run.parent if "PYTEST_XDIST_WORKER" in os.environ else run
    folder = Path(os.environ.get("MLDCM_TEST_HOME") or shared / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLDCM_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def outside_data():
    if not Path(os.environ.get("MLDCM_DATA", "missing")).is_dir():
        pytest.skip("MLDCM_DATA does not name the folder of public data sets")
    return Path(os.environ["MLDCM_DATA"])


@pytest.fixture(scope="session")
def sample():
    return sample_class()


@pytest.fixture(scope="session")
def sample_fit(sample):
    return api.fit(sample.classroom)


@pytest.fixture(scope="session")
def small():
    return simulate_classroom(28, 3, 4, seed=11)


@pytest.fixture(scope="session")
def small_fit(small):
    return api.fit(small.classroom)


@pytest.fixture(scope="session")
def model_fits(small, small_fit):
    others = {name: api.Settings(name) for name in MODELS if name != small_fit.settings.model}
    fits = {name: api.fit(small.classroom, settings=chosen) for name, chosen in others.items()}
    return {small_fit.settings.model: small_fit} | fits
