"""The program that makes the table of speeds, on its shortest input."""

import csv
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).parents[1] / "bench" / "table"


def test_every_cell_has_a_peer_and_a_limit(tmp_path):
    suites = "c_cells", "python_cells", "lal_cells", "bilby_cells", "pycbc_cells"
    arguments = "--build", tmp_path, "--csv", tmp_path / "table.csv", "--suites", *suites
    arguments += "--models", "IMRPhenomP", "--inputs", "7 bins", "--jobs", "1"
    report = subprocess.check_output([sys.executable, PROGRAM, *arguments], text=True)
    assert "Skipped some of c_cells" in report
    with (tmp_path / "table.csv").open() as file:
        cells = list(csv.DictReader(file))
    assert {"Context", "Likelihood", "bilby", "PyCBC"} <= {cell["interface"] for cell in cells}
    for cell in cells:
        assert cell["peer"] and cell["limit"]
        assert f"| {cell['interface']} | {cell['feature']} | CPU |" in report
