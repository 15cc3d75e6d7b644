"""The command, once Python has started, beside a script that calls LALSimulation and NumPy."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cases import Cell, Peer
from inputs import GRIDS
from limits import strain_work

import phenomrt
from phenomrt import cli
from phenomrt.cli import reference


def _command(s, path, count):
    options = {"model": s.model, "output": path, "backend": s.backend}
    options |= {"f_min": s.f[0], "f_max": s.f[-1], "delta_f": np.ptp(s.f) / (s.n - 1)}
    if count > 1:
        table, columns = path.with_name("sources.csv"), s.columns(count)
        rows = np.column_stack(list(columns.values()))
        np.savetxt(table, rows, "%.17g", ",", header=",".join(columns))
    options |= {"sources": table} if count > 1 else s.sources[0]
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]

    def call():
        if cli.main(["waveform", *arguments]):
            raise RuntimeError("the command failed")

    return call


def _script(s, path, count):
    strain = reference.lalsimulation_on(s.model, s.f)
    rows = np.array([strain(**p) for p in (s.sources * count)[:count]])
    if path.suffix == ".npy":
        np.save(path, rows)
        return
    labels = np.arange(count).repeat(s.n), np.tile(s.f, count)
    columns = rows.transpose(0, 2, 1).reshape(-1, 2).view(float)
    np.savetxt(path, np.column_stack([*labels, columns]), "%.17g")


def _outputs(s):
    """Each cell's feature, ending and sources. On less work the time is that of starting Python."""
    if not s.is_even or s.n < 1000:
        return []
    if s.n > 10**6:
        return [("to .npy", ".npy", 1)]
    text = "table to text", ".txt", s.batch(2**15, 64)
    return [("table to .npy", ".npy", s.batch(2**19, 512)), text]


def cases(s):
    # The processor's time leaves out waiting for the disk, which only the command does.
    with TemporaryDirectory() as folder:
        for feature, ending, count in _outputs(s):
            path, work = Path(folder, "strain" + ending), strain_work(s, batch=count)
            call = _command(s, path, count)
            yield Cell("command", feature, call, count, (feature,), work, time.process_time)
            if not s.gpu and reference.has_lalsimulation():
                yield Peer("LALSimulation", feature, partial(_script, s, path, count), count)
    if (s.model, s.input) == (phenomrt.MODELS[0], GRIDS[-1]):
        arguments = "waveform", "--mass1=36", "--mass2=29", f"--backend={s.backend}"
        start = partial(subprocess.check_output, [sys.executable, "-m", "phenomrt", *arguments])
        yield Cell("command", "init", start, 1, clock=time.perf_counter)
