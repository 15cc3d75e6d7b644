"""Time every Python interface and the command line beside its stock peer: doors.py [WORD...]

A cell gives the least and the greatest speed-up over the inputs that suit its row, and a row ends
with its worst case. A limit is the speed-up that a waveform which cost nothing would get.
Words choose the rows that hold any of them, and print each input's times.
Set OMP_NUM_THREADS=1. The times are the processor's, so waiting for a disk does not count.
"""

import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import Timer

import bilby
import lal
import lalsimulation
import numpy as np
import pycbc.waveform
from pycbc.types import Array, FrequencySeries, zeros

import phenomrt
import phenomrt.bilby
import phenomrt.lalsimulation
import phenomrt.pycbc
from phenomrt import cli
from phenomrt.cli import reference

LONG = 3_000_000
ROUND_SECONDS, ROUNDS, MOST_SECONDS = 1e-3, 12, 0.15
# The version of IMRPhenomP, and of its tides.
VERSIONS = {
    "IMRPhenomP": (0, 6),
    "IMRPhenomPv2": (1, 6),
    "IMRPhenomPv2_NRTidal": (2, 0),
    "IMRPhenomPv2_NRTidalv2": (2, 1),
}


@dataclass(eq=False)
class Scene:
    model: str
    name: str
    source: dict
    f: np.ndarray
    even: bool

    def sources(self):
        """New masses for each call."""
        mass = self.source["mass1"]
        return cycle([self.source | {"mass1": mass * (1 + 1e-5 * i)} for i in range(16)])

    def grids(self, changing):
        return cycle([self.f, self.f * (1 + 1e-9)] if changing else [self.f])

    def mixed(self, count):
        """From this source up to one 30 times as heavy, or to one that ends early in the band."""
        room = phenomrt.end_frequency(self.model, **self.source) / self.f.max()
        # LALSimulation's tidal models overrun their arrays above the cut-off.
        most = room if "Tidal" in self.model else min(30, 0.5 * room * self.f.max() / self.f.min())
        factors = np.random.default_rng(1).permutation(np.geomspace(1, most, count))
        columns = {name: np.full(count, value) for name, value in self.source.items()}
        return columns | {name: factors * self.source[name] for name in ("mass1", "mass2")}

    def uniform(self):
        """The spacing and band of a grid of this length from 0 Hz."""
        delta_f = self.f[-1] / (len(self.f) - 1)
        return delta_f, max(self.f[0], 1.5 * delta_f), self.f[-1]


def scenes(model):
    rng = np.random.default_rng(8)
    usual = reference.random_source(rng, model)
    heavy = usual | {"mass1": 170.0, "mass2": 110.0, "lambda1": 0.0, "lambda2": 0.0, "f_ref": 12.0}
    light = usual | {"mass1": 1.6, "mass2": 1.2}
    top, end = (0.95 * phenomrt.end_frequency(model, **source) for source in (usual, heavy))
    top = min(top, 900)
    clusters = np.sort(rng.choice([24, 0.4 * top, 0.9 * top], 1001) * rng.uniform(1, 1.02, 1001))
    return [
        *(Scene(model, f"{n} bins", usual, np.linspace(20, top, n), True) for n in (7, 61, 1001)),
        Scene(model, "ringdown", heavy, np.linspace(0.3 * end, end, 253), True),
        Scene(model, "logarithmic", usual, np.geomspace(20, top, 389), False),
        Scene(model, "clustered", usual, clusters, False),
        Scene(model, "unsorted", usual, rng.permutation(np.linspace(20, top, 1001)), False),
        Scene(model, "3e6 from 5 Hz", light, np.linspace(5, 900, LONG), True),
    ]


def seconds(call):
    """The least over several rounds, or the time of one call that is long."""
    timer = Timer(call, timer=time.process_time)
    first = timer.timeit(1)
    if first > MOST_SECONDS:
        return first
    once = timer.timeit(1)
    number = max(int(ROUND_SECONDS / once), 1)
    return min(once, min(timer.repeat(min(ROUNDS, int(MOST_SECONDS / once) + 1), number)) / number)


# Each function below takes a scene, and returns the call to time. Stock code needs ascending
# frequencies, and gets them sorted for nothing unless the grid is new on each call.


def lal_sequence(s):
    strain, sources = reference.lalsimulation_on(s.model, np.sort(s.f)), s.sources()
    return lambda: strain(**next(sources))


def lal_new_grid(s):
    sources, grids = s.sources(), s.grids(changing=True)

    def unsorted():
        order = np.argsort(f := next(grids))
        for h in reference.lalsimulation_on(s.model, f[order])(**next(sources)):
            np.empty_like(h)[order] = h

    return unsorted if s.name == "unsorted" else lal_sequence(s)


def lal_uniform(s):
    sources, grid, approximant = s.sources(), s.uniform(), getattr(lalsimulation, s.model)
    spins = [s.source[name] for name in reference.SPINS]

    def call():
        p = next(sources)
        lalsimulation.SimInspiralChooseFDWaveform(
            p["mass1"] * lal.MSUN_SI, p["mass2"] * lal.MSUN_SI, *spins, 1e25, p["inclination"],
            p["coa_phase"], 0, 0, 0, *grid, p["f_ref"], reference.lal_dictionary(p), approximant,
        )  # fmt: skip

    return call


def lal_batch(s, count=33):
    strain, columns = reference.lalsimulation_on(s.model, np.sort(s.f)), s.mixed(count)
    rows = [{name: float(v[i]) for name, v in columns.items()} for i in range(count)]
    return lambda: [strain(**row) for row in rows]


def open_context(s, **limits):
    ctx = phenomrt.Context(len(s.f), backend="cpu", buffer_rows=0, **limits)
    ctx.set_frequencies(s.f)
    return ctx


def context(s, uniform=False, out=False, **options):
    ctx, sources = open_context(s), s.sources()
    if uniform:
        ctx.set_uniform_grid(len(s.f), *s.uniform())
    if out:
        options["out"] = ctx.waveform(s.model, **s.source)
    sources = cycle([next(sources) | options for _ in range(16)])
    return lambda: ctx.waveform(s.model, **next(sources))


def context_new_grid(s):
    ctx, sources, grids = open_context(s), s.sources(), s.grids(changing=True)
    return lambda: (ctx.set_frequencies(next(grids)), ctx.waveform(s.model, **next(sources)))


def context_batch(s):
    return partial(open_context(s, max_batch=33).waveform, s.model, **s.mixed(33))


def one_line(s, changing=False):
    sources, grids = s.sources(), s.grids(changing)
    return lambda: phenomrt.waveform(s.model, next(grids), **next(sources))


def one_line_batch(s):
    return partial(phenomrt.waveform, s.model, s.f, **s.mixed(33))


def adacs(s, ours):
    f = lal.CreateREAL8Vector(len(s.f))
    f.data = s.f if ours else np.sort(s.f)
    module, sources = phenomrt.lalsimulation if ours else lalsimulation, s.sources()
    buf = [module.PhenomPCore_buffer(len(s.f))] if ours else []

    def call():
        p = next(sources)
        module.SimIMRPhenomPFrequencySequence(
            f, 0.1, 0.2, 0.3, 0.7, p["mass1"] * lal.MSUN_SI, p["mass2"] * lal.MSUN_SI, 1e25, 1, 2,
            p["f_ref"], *VERSIONS[s.model], reference.lal_dictionary(p), *buf,
        )  # fmt: skip

    return call


def source_model(s, ours, form):
    p, f, n = s.source, s.f if ours else np.sort(s.f), len(s.f)
    tilt = 1.1 if s.model in VERSIONS else 0.0
    keywords = {"a_1": 0.3, "tilt_1": tilt, "phi_12": 1.0, "a_2": 0.4, "tilt_2": 2 * tilt}
    keywords |= {"phi_jl": 2.0, "theta_jn": 2.7, "phase": 2.9, "luminosity_distance": 400.0}
    keywords |= {"mass_2": p["mass2"], "reference_frequency": p["f_ref"]}
    keywords |= {"waveform_approximant": s.model}
    name = ("binary_neutron_star" if p["lambda1"] else "binary_black_hole") + form
    if p["lambda1"]:
        keywords |= {"lambda_1": p["lambda1"], "lambda_2": p["lambda2"]}
    keywords |= {
        "": {"minimum_frequency": s.uniform()[1]},
        "_frequency_sequence": {"frequencies": f},
        "_relative_binning": {"frequency_bin_edges": f, "fiducial": 0},
        "_roq": {
            "frequency_nodes": f,
            "linear_indices": np.arange(0, n * 4 // 5),
            "quadratic_indices": np.arange(n * 3 // 5, n),
        },
    }[form]
    stock = getattr(bilby.gw.source, name, None) or getattr(bilby.gw.source, "lal_" + name)
    model, sources = getattr(phenomrt.bilby, name) if ours else stock, s.sources()
    grid = np.linspace(0, s.f.max(), n)
    return lambda: model(grid, mass_1=next(sources)["mass1"], **keywords)


def plugin(s, ours, form, suffix="_RT"):
    if form == "sequence":
        points = Array(s.f if ours else np.sort(s.f))
        function = partial(pycbc.waveform.get_fd_waveform_sequence, sample_points=points)
    else:
        band = dict(zip(("delta_f", "f_lower", "f_final"), s.uniform(), strict=True))
        out = zeros(len(s.f), np.complex64)
        function = partial(pycbc.waveform.get_fd_waveform, **band)
        if form == "filter":
            function = partial(pycbc.waveform.get_waveform_filter, out, **band)
    name, sources = s.model + suffix * ours, s.sources()
    return lambda: function(approximant=name, **next(sources))


def idle_plugin(s, form):
    """PyCBC's own share: a plug-in that computes nothing, and only returns PyCBC's arrays."""
    n = phenomrt.uniform_length(s.model, *s.uniform(), **s.source)
    zero, epoch = np.zeros(n, complex), np.float64(0)
    name = s.model + "_IDLE"

    def series(**p):
        cross = FrequencySeries(zero, 1, epoch, copy=False) if p.get("return_hc", True) else None
        return FrequencySeries(zero, 1, epoch, copy=False), cross

    def sequence(**p):
        return Array(zero, copy=False), Array(zero, copy=False)

    sequence.required = phenomrt.pycbc.fd_sequence.required
    pycbc.waveform.add_custom_waveform(name, series, "frequency", force=True)
    pycbc.waveform.add_custom_waveform(name, sequence, "frequency", sequence=True, force=True)
    pycbc.waveform._filter_time_lengths[name] = lambda **p: 1.0
    return plugin(s, True, form, "_IDLE")


def command(s, ours, folder, suffix, count=0):
    """The peer is a script that calls LALSimulation and saves its arrays with NumPy."""
    path, table = folder / f"strain{suffix}", folder / "sources.csv"
    if not ours:
        strain = lal_batch(s, count or 1)

        def script():
            rows = np.array(strain())
            if suffix == ".npy":
                return np.save(path, rows)
            columns = rows.transpose(0, 2, 1).reshape(-1, 2).view(float)
            labels = np.arange(len(rows)).repeat(len(s.f)), np.tile(s.f, len(rows))
            return np.savetxt(path, np.column_stack([*labels, columns]), "%.17g")

        return script
    options = {"model": s.model, "output": path, "backend": "cpu"}
    options |= {"f_min": s.f[0], "f_max": s.f[-1], "delta_f": np.ptp(s.f) / (len(s.f) - 1)}
    if count:
        rows = np.column_stack(list(s.mixed(count).values()))
        np.savetxt(table, rows, "%.17g", ",", header=",".join(s.source))
    options |= {"sources": table} if count else s.source
    arguments = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]

    def call():
        if cli.main(["waveform", *arguments]):
            raise RuntimeError("the command failed")

    return call


def rows(folder):
    """Each row's name, our call, its peer, and which scenes suit it."""

    def both(function, **options):
        return partial(function, ours=True, **options), partial(function, ours=False, **options)

    def every(s):
        return True

    def even(s):
        return s.even

    def short(s):
        return len(s.f) < LONG

    def named(name):
        return lambda s: s.name.startswith(name)

    detector = {"detector": True, "antenna_plus": 0.4, "antenna_cross": -0.6, "time_shift": 0.01}
    shell = partial(both, command, folder=folder)
    fd, sequence, template = (both(plugin, form=form) for form in ("fd", "sequence", "filter"))
    return [
        ("Context", context, lal_sequence, every),
        ("Context, new grid", context_new_grid, lal_new_grid, every),
        ("Context, uniform grid", partial(context, uniform=True), lal_uniform, even),
        ("Context, mixed batch", context_batch, lal_batch, short),
        ("Context, out", partial(context, out=True), lal_sequence, every),
        ("Context, complex64", partial(context, dtype=np.complex64), lal_sequence, every),
        ("Context, scale", partial(context, scale=1e20), lal_sequence, every),
        ("Context, no cross", partial(context, cross=False), lal_sequence, every),
        ("Context, detector", partial(context, **detector), lal_sequence, every),
        ("waveform()", one_line, lal_sequence, every),
        ("waveform(), new grid", partial(one_line, changing=True), lal_new_grid, every),
        ("waveform(), mixed batch", one_line_batch, lal_batch, short),
        ("lalsimulation", *both(adacs), lambda s: s.model in VERSIONS),
        ("bilby, plain", *both(source_model, form=""), even),
        ("bilby, multiband", *both(source_model, form="_frequency_sequence"), every),
        ("bilby, relative binning", *both(source_model, form="_relative_binning"), short),
        ("bilby, ROQ", *both(source_model, form="_roq"), short),
        ("PyCBC, fd", *fd, even),
        ("PyCBC, sequence", *sequence, every),
        ("PyCBC, filter", *template, even),
        ("command, .npy", *shell(suffix=".npy"), named("3e6")),
        ("command, table to .npy", *shell(suffix=".npy", count=500), named("1001")),
        ("command, table to .txt", *shell(suffix=".txt", count=50), named("1001")),
        ("limit: PyCBC, fd", partial(idle_plugin, form="fd"), fd[1], named("7")),
        ("limit: PyCBC, sequence", partial(idle_plugin, form="sequence"), sequence[1], named("7")),
        ("limit: PyCBC, filter", partial(idle_plugin, form="filter"), template[1], named("7")),
    ]


def span(ratios):
    ends = sorted({min(ratios), max(ratios)}) if ratios else ()
    return "-".join(f"{ratio:.1f}" if ratio < 9.95 else f"{ratio:.0f}" for ratio in ends)


def report_starts():
    for n in 7, 1001, LONG:
        make = partial(phenomrt.Context, n, backend="cpu")
        print(f"Context({n}) takes {1e3 * seconds(make):.2f} ms")
    for arguments in ("-c", "import phenomrt"), ("-m", "phenomrt", "--version"):
        start = partial(subprocess.check_output, [sys.executable, *arguments])
        print(f"python {' '.join(arguments)} takes {min(Timer(start).repeat(5, 1)):.2f} s")


def main(words):
    inputs = {model: scenes(model) for model in phenomrt.MODELS}
    peer_seconds = cache(lambda peer, scene: seconds(peer(scene)))
    names = (model.removeprefix("IMRPhenom").removeprefix("Pv2_") for model in inputs)
    print(f"{'speed-up':24}" + "".join(f"{name:>10}" for name in names) + "  worst (us)")
    with TemporaryDirectory() as folder:
        for name, ours, peer, suits in rows(Path(folder)):
            if words and not any(word in name for word in words):
                continue
            cells, cases = "", []
            for model, candidates in inputs.items():
                ratios = []
                for s in filter(suits, candidates):
                    (call := ours(s))()  # The first call may make a context.
                    stock, mine = 1e6 * peer_seconds(peer, s), 1e6 * seconds(call)
                    ratios.append(stock / mine)
                    cases.append((stock / mine, f"{model}, {s.name}: {stock:.1f} / {mine:.1f}"))
                cells += f"{span(ratios):>10}"
            print(f"{name:24}{cells}  {min(cases)[1]}", flush=True)
            for ratio, case in cases if words else ():
                print(f"{ratio:30.1f}  {case}")
    if not words:
        report_starts()


if __name__ == "__main__":
    main(sys.argv[1:])
