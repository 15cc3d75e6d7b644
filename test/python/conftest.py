import os
from pathlib import Path

import numpy as np
import pytest
from support import F

import phenomrt
from phenomrt import cli

# JAX would otherwise take most of the GPU's memory.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not phenomrt.gpu_count():
        if os.environ.get("PHENOMRT_REQUIRE_GPU") == "1":
            pytest.fail("PHENOMRT_REQUIRE_GPU is 1, and there is no usable GPU")
        pytest.skip("there is no usable GPU")


@pytest.fixture
def rng():
    return np.random.default_rng(150914)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def backend(request):
    return request.param


@pytest.fixture
def ctx(backend):
    with phenomrt.Context(
        4096, max_batch=8, n_streams=2, buffer_rows=2, backend=backend
    ) as context:
        context.set_frequencies(F)
        yield context


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        try:
            found = cli.main(arguments)
        except SystemExit as stop:
            found = stop.code
        output = capsys.readouterr()
        assert found == status, output.err
        return output.err if status else output.out

    return command


@pytest.fixture
def gw150914():
    if "PHENOMRT_TEST_DATA" not in os.environ:
        pytest.skip("PHENOMRT_TEST_DATA is not set")
    return Path(os.environ["PHENOMRT_TEST_DATA"], "gw150914")
