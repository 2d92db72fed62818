import os

import pytest

from mldcm_core import api
from mldcm_core.study.classroom import sample_class


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests keep their hands off the user's saved classes and compiled programs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "MLDCM_HOME", os.environ.get("MLDCM_TEST_HOME") or str(tmp_path_factory.mktemp("home"))
        )
        yield


@pytest.fixture(scope="session")
def sample():
    return sample_class()


@pytest.fixture(scope="session")
def sample_fit(sample):
    return api.fit(sample.classroom)
