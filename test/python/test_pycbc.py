"""PyCBC's own functions, through the installed entry points."""

import subprocess
import sys

import numpy as np
import pytest
from pycbc import DYN_RANGE_FAC, waveform
from pycbc.types import zeros
from support import BBH, assert_same

import phenomrt
from phenomrt.cli.reference import random_source, tolerance

every_model = pytest.mark.parametrize("model", phenomrt.MODELS)


def compare(function, model, **p):
    ours, stock = (function(approximant=name, **p) for name in (model + "_RT", model))
    assert_same([h.numpy() for h in ours], [h.numpy() for h in stock], tolerance(p))
    assert list(map(type, ours)) == list(map(type, stock))
    return ours[0], stock[0]


@every_model
@pytest.mark.parametrize(
    "grid",
    [
        {"delta_f": 0.25, "f_lower": 20},
        {"delta_f": 0.25, "f_lower": 20.1, "f_final": 300.1, "f_ref": 0},
        {"delta_f": 0.1, "f_lower": 20.2, "f_final": 2048},
        {"delta_f": 1, "f_lower": 30, "f_final": 512, "long_asc_nodes": 0.4},
        {"delta_f": 1, "f_lower": 30, "phase_order": 7, "amplitude_order": 0},
    ],
)
def test_fd(model, grid, rng):
    for _ in range(3):
        ours, stock = compare(waveform.get_fd_waveform, model, **random_source(rng, model) | grid)
        assert ours.delta_f == stock.delta_f
        assert float(ours.epoch) == pytest.approx(float(stock.epoch), abs=1e-9)


@every_model
def test_sequence(model, rng):
    points = np.geomspace(20, 1500, 200)
    for f_ref in 0, 40:
        source = random_source(rng, model) | {"f_ref": f_ref}
        compare(waveform.get_fd_waveform_sequence, model, sample_points=points, **source)


@pytest.mark.parametrize("model", ["IMRPhenomPv2_NRTidalv2", "IMRPhenomPv2_NRTidal", "TaylorF2"])
def test_quadrupoles(model, rng):
    source = random_source(rng, model) | {"dquad_mon1": 3.0}
    compare(waveform.get_fd_waveform, model, delta_f=1, f_lower=25, **source)


def test_a_banks_filter():
    p = {"mass1": np.float32(12), "mass2": np.float32(9), "spin1z": 0.3, "delta_f": 0.125}
    ours, stock = (
        waveform.get_waveform_filter(
            zeros(8193, np.complex64), approximant=name, f_lower=20, distance=1 / DYN_RANGE_FAC, **p
        )
        for name in ("IMRPhenomD_RT", "IMRPhenomD")
    )
    assert_same(ours.numpy(), stock.numpy(), 2e-7)
    assert stock.chirp_length / 1.1 <= ours.chirp_length < 1.5 * stock.chirp_length


@every_model
@pytest.mark.parametrize("n", [200, 5000])
@pytest.mark.parametrize("grid", [{}, {"f_final": 300.1, "long_asc_nodes": 0.4}])
def test_a_filter_is_cut_or_padded_and_fills_out(model, n, grid, rng):
    p = random_source(rng, model) | grid | {"delta_f": 1, "f_lower": 30}
    out = zeros(n, complex) + 1
    ours = waveform.get_waveform_filter(out, approximant=model + "_RT", **p)
    stock = waveform.get_waveform_filter(zeros(n, complex), approximant=model, **p)
    np.testing.assert_array_equal(out.numpy(), ours.numpy())
    out.clear()
    assert_same(ours.numpy(), stock.numpy(), tolerance(p))
    assert (ours.delta_f, float(ours.epoch)) == (stock.delta_f, float(stock.epoch))


@every_model
def test_length_and_end_frequency(model, rng):
    p = random_source(rng, model) | {"f_lower": 30, "delta_f": 0.25, "approximant": model + "_RT"}
    stock, _ = waveform.get_fd_waveform(**p | {"approximant": model})
    last = stock.delta_f * np.flatnonzero(stock.numpy())[-1]
    assert last <= waveform.get_waveform_end_frequency(**p) < 1.01 * last + 0.5
    # The time at which the signal passes a frequency is the slope of its phase there.
    start, _ = waveform.get_fd_waveform_sequence(
        **p | {"approximant": model}, sample_points=np.array([30, 30.0001])
    )
    seconds = np.angle(start[1] / start[0]) / (2 * np.pi * 1e-4)
    assert seconds < waveform.get_waveform_filter_length_in_time(**p) < 1.5 * seconds + 1


def test_derived_time_domain_and_interpolated_models():
    p = BBH | {"f_lower": 20}
    ours, stock = (
        waveform.get_td_waveform_from_fd(approximant=name, delta_t=1 / 4096, **p)[0].abs_max_loc()[
            0
        ]
        for name in ("IMRPhenomPv2_RT", "IMRPhenomPv2")
    )
    assert ours == pytest.approx(stock, rel=1e-3, abs=0)
    assert "IMRPhenomPv2_RT" in waveform.td_approximants()
    coarse, exact = (
        waveform.get_fd_waveform(approximant=name, delta_f=1 / 16, **p)[0].numpy()[480:4800]
        for name in ("IMRPhenomPv2_RT_INTERP", "IMRPhenomPv2_RT")
    )
    assert_same(coarse, exact, 0.05)


@pytest.mark.parametrize(
    "option", [{"eccentricity": 0.1}, {"dchi2": 0.1}, {"phase_order": 4}, {"mode_array": [(2, 2)]}]
)
def test_missing_options_are_refused_by_name(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        waveform.get_fd_waveform(
            approximant="IMRPhenomPv2_RT", delta_f=1, f_lower=20, **BBH, **option
        )


@pytest.mark.parametrize(
    "function", ["get_fd_waveform(", "get_waveform_filter(zeros(99, complex), "]
)
def test_replacing_the_stock_models(function):
    script = (
        "import phenomrt.pycbc, pycbc.waveform as w\n"
        "phenomrt.pycbc.replace_stock_models()\n"
        "from pycbc.types import zeros\n"
        f"w.{function}approximant='IMRPhenomD', mass1=-1, mass2=9, delta_f=1, f_lower=20)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "phenomrt.SourceError" in done.stderr
