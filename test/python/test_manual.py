"""Runs the Python and command-line samples of the README and the manual."""

import re
import shlex
import textwrap
from pathlib import Path

import numpy as np
import pytest
from bilby_scenes import BLACK_HOLES, generator_for, interferometers_for, priors_for

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("doc/*.md"))]
PYTHON = re.compile(r"^ *```python\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^ {4,}((?:mpirun -n \d+ )?phenomrt .*)", re.MULTILINE)
NEEDS_GPU = re.compile(r"\w_device\(|cuda")
# The files and objects that the manual takes its reader to have.
TABLES = {"bank.csv": "mass1,mass2\n36,29\n20,10\n", "psd.txt": "20 1e-46\n30 2e-47\n"}


def readers_objects():
    ifos = interferometers_for(BLACK_HOLES)
    return {
        "interferometers": ifos,
        "waveform_generator": generator_for(BLACK_HOLES),
        "priors": priors_for(BLACK_HOLES, ifos),
        "data": np.full(8193, 1e-24, complex),
        "psd": np.full(8193, 1e-46),
    }


def samples(pattern):
    """Each comes after the earlier ones of its page, from which it may take names."""
    found = []
    for page in PAGES:
        text, so_far = page.read_text(encoding="utf-8"), []
        for match in pattern.finditer(text):
            line, gpu = text.count("\n", 0, match.start(1)), NEEDS_GPU.search(match[1])
            so_far = [*so_far, textwrap.dedent(match[1])]
            runnable = [sample for sample in so_far if gpu or not NEEDS_GPU.search(sample)]
            marks = [pytest.mark.gpu] if gpu else []
            found.append(pytest.param(runnable, id=f"{page.name}:{line + 1}", marks=marks))
    assert found
    return found


@pytest.mark.parametrize("blocks", samples(PYTHON))
def test_python_gives_finite_arrays(blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if "import torch" in "".join(blocks):
        pytest.importorskip("torch")
    given = readers_objects()
    names = dict(given)
    for block in "import phenomrt", *blocks:
        exec(block, names)
    made = [v for k, v in names.items() if k not in given and isinstance(v, np.ndarray)]
    assert made and all(np.isfinite(array).all() for array in made)


@pytest.mark.parametrize("commands", samples(COMMAND))
def test_command_prints_or_writes(commands, run, request, tmp_path):
    program, *arguments = shlex.split(commands[-1], comments=True)
    if program == "mpirun":
        pytest.skip("it needs a cluster and the reader's own data; test_search.py runs mpirun")
    for name in arguments:
        if name in TABLES:
            Path(name).write_text(TABLES[name])
        elif re.match(r"(.-)?[HL]1[-_]", name):
            Path(name).symlink_to(request.getfixturevalue("gw150914") / name)
    inputs = set(tmp_path.iterdir())
    assert run(*arguments) or set(tmp_path.iterdir()) > inputs
