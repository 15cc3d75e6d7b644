"""Time each Python interface beside the stock one that it replaces. Each call has new masses."""

from functools import partial

import bilby
import lal
import lalsimulation
import numpy as np
import pycbc.waveform
from pycbc.types import Array, zeros

import phenomrt.bilby
import phenomrt.lalsimulation
from phenomrt.cli.bench import seconds_per_call

SECONDS = 0.5
ANGLES = {"a_1": 0.3, "tilt_1": 1.5, "phi_12": 1.0, "a_2": 0.4, "tilt_2": 1.9, "phi_jl": 2.0}
VIEW = {"theta_jn": 2.7, "phase": 2.87, "luminosity_distance": 400.0}


def report(label, stock, ours):
    times = [1e6 * seconds_per_call(call, SECONDS) for call in (stock, ours)]
    print(f"{label:48}{times[0]:10.1f}{times[1]:10.1f}{times[0] / times[1]:8.1f}x", flush=True)


def varied(mass, i):
    return mass * (1 + 1e-5 * (i % 64))


def time_bilby(label, name, duration, **arguments):
    f = bilby.core.utils.create_frequency_series(2048 if duration == 4 else 4096, duration)
    if "neutron" in name:
        mass, source = 1.5, {"mass_2": 1.3, "lambda_1": 300.0, "lambda_2": 600.0}
        arguments["waveform_approximant"] = "IMRPhenomPv2_NRTidalv2"
    else:
        mass, source = 36.0, {"mass_2": 29.0}
    keywords = ANGLES | VIEW | source | arguments

    def call(model, i):
        model(f, mass_1=varied(mass, i), **keywords)

    stock = getattr(bilby.gw.source, name, None) or getattr(bilby.gw.source, "lal_" + name)
    report(f"bilby {label}", partial(call, stock), partial(call, getattr(phenomrt.bilby, name)))


def time_pycbc(label, function, model, mass, **arguments):
    def call(name, i):
        function(approximant=name, mass1=varied(mass, i), mass2=0.8 * mass, spin1z=0.2, **arguments)

    report(f"PyCBC {label}", partial(call, model), partial(call, model + "_RT"))


def time_lalsimulation(n):
    f = lal.CreateREAL8Vector(n)
    f.data = np.linspace(20, 600, n)

    def call(module, last, i):
        masses = varied(36, i) * lal.MSUN_SI, 29 * lal.MSUN_SI
        module.SimIMRPhenomPFrequencySequence(
            f, 0.1, 0.2, 0.3, 0.7, *masses, 1e25, 1, 2, 20, 1, *last
        )

    buf = phenomrt.lalsimulation.PhenomPCore_buffer(n, 0)
    stock = partial(call, lalsimulation, (lalsimulation.NoNRT_V, None))
    report(f"lalsimulation, {n} bins", stock, partial(call, phenomrt.lalsimulation, (None, buf)))


def main():
    print(f"{'microseconds per call':48}{'stock':>10}{'phenomrt':>10}")
    time_bilby("black holes, 4 s", "binary_black_hole", 4)
    time_bilby("neutron stars, 128 s", "binary_neutron_star", 128)
    nodes = partial(np.geomspace, 20, 600)
    time_bilby(
        "multiband, 10000 bins",
        "binary_neutron_star_frequency_sequence",
        128,
        frequencies=nodes(10_000),
    )
    time_bilby(
        "relative binning, 100 bins",
        "binary_black_hole_relative_binning",
        4,
        frequency_bin_edges=nodes(100),
    )
    indices = {"linear_indices": np.arange(400), "quadratic_indices": np.arange(300, 500)}
    time_bilby("ROQ, 500 nodes", "binary_black_hole_roq", 4, frequency_nodes=nodes(500), **indices)

    fd = partial(pycbc.waveform.get_fd_waveform, f_lower=20)
    time_pycbc("IMRPhenomPv2, 4 s", fd, "IMRPhenomPv2", 36, delta_f=1 / 4)
    time_pycbc("IMRPhenomPv2, 256 s", fd, "IMRPhenomPv2", 1.5, delta_f=1 / 256, f_final=1024)
    sequence = pycbc.waveform.get_fd_waveform_sequence
    time_pycbc("sequence, 100 bins", sequence, "IMRPhenomPv2", 36, sample_points=Array(nodes(100)))
    template = partial(
        pycbc.waveform.get_waveform_filter, zeros(2**18 + 1, np.complex64), f_lower=20
    )
    time_pycbc(
        "IMRPhenomD filter, 256 s", template, "IMRPhenomD", 1.5, delta_f=1 / 256, f_final=1024
    )

    for n in 100, 10_000, 1_000_000:
        time_lalsimulation(n)


if __name__ == "__main__":
    main()
