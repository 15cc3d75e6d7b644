"""Detectors against LAL and bilby, and `Likelihood` against sums over the stored strain."""

import pickle
from functools import partial

import numpy as np
import pytest
from support import BBH, MASSES, MODEL

import phenomrt
from phenomrt.likelihood import (
    Detector,
    DistancePrior,
    GridData,
    Likelihood,
    Marginalisation,
    MultibandData,
    Network,
    RoqBasis,
    RoqData,
    sidereal_time,
)

START = 1126259460
NETWORK = Network(["H1", "K1"], START)
SKY = {"ra": 2.24, "dec": -1.22, "psi": 1.0, "time_shift": 2.4}
F = np.arange(1025) / 4


@pytest.fixture
def data(rng):
    strain = 1e-23 * (rng.normal(size=(2, len(F), 2)) @ [1, 1j])
    return GridData(strain, np.full(strain.shape, 1e-46), 0.25, 20)


def test_sidereal_time_is_lals(rng):
    lal = pytest.importorskip("lal")
    times = rng.integers(0, 2e9, 300).tolist()
    for whole, part in zip(
        [*times, -2, 1167264016, 1167264018], rng.uniform(0, 1, 303), strict=True
    ):
        difference = sidereal_time(whole, part) - lal.GreenwichMeanSiderealTime(
            lal.LIGOTimeGPS(whole) + part
        )
        assert abs(np.sin(difference / 2)) < 2e-11


@pytest.mark.parametrize("name", ["H1", "L1", "V1", "K1"])
def test_the_response_is_bilbys(name, rng):
    ifo = pytest.importorskip("bilby").gw.detector.get_empty_interferometer(name)
    for ra, dec, psi, days in rng.uniform(-1.5, 1.5, (20, 4)):
        time = START + 1e7 * days
        patterns = [ifo.antenna_response(ra, dec, time, psi, mode) for mode in ("plus", "cross")]
        found = Detector.named(name).response(ra, dec, psi, sidereal_time(time))
        np.testing.assert_allclose(found[:2], patterns, rtol=0, atol=1e-10)
        assert found.delay == pytest.approx(ifo.time_delay_from_geocenter(ra, dec, time), abs=1e-12)


def test_a_site_of_ones_own():
    pole = Detector.at_site(np.pi / 2, 0, 100, (0, np.pi / 2))
    plus, cross, delay = pole.response(0.3, np.pi / 2, 0.1, 0)
    assert np.hypot(plus, cross) == pytest.approx(1)
    assert delay == pytest.approx(-(6356752.314 + 100) / 299792458)


def test_gw150914_has_bilbys_likelihood(backend, gw150914):
    folder, names = gw150914, ["H1", "L1"]
    strain = [np.loadtxt(folder / f"{name}-freqData.dat")[:, 1:] @ [1, 1j] for name in names]
    psd = [np.loadtxt(folder / f"{name}-PSD.dat")[:, 1] for name in names]
    given = GridData(*(np.pad(rows, ((0, 0), (80, 0))) for rows in (strain, psd)), 0.25, 20, 1024)
    source = {"mass1": 39, "mass2": 32, "f_ref": 20, "coa_phase": 2.87}
    angles = {"tilt1": 1.5, "tilt2": 1.9, "phi_12": 1, "phi_jl": 2, "a1": 0.3, "a2": 0.4}
    source |= phenomrt.spins_from_angles(theta_jn=2.7, **angles, **source)._asdict()
    source |= SKY | {"distance": 555, "time_shift": 1126259462.4143 - START}
    with Likelihood(Network(names, START), given, backend=backend) as likelihood:
        found = likelihood.evaluate(MODEL, **source)
        assert likelihood.last_backend == backend
    assert found.log_ratio == pytest.approx(277.658960248, abs=1e-5)
    assert found.h_h == pytest.approx([398.602155049, 162.517821176], abs=1e-5)


def test_a_batch_is_the_sum_over_the_strain(backend, data):
    source = BBH | {"mass1": MASSES}
    found = Likelihood(NETWORK, data, backend=backend).evaluate(MODEL, **source, **SKY)
    for d, name in enumerate(NETWORK.detectors):
        seen = Detector.named(name).response(2.24, -1.22, 1.0, sidereal_time(START, 2.4))
        plus, cross = phenomrt.waveform(MODEL, F[80:], time_shift=2.4 + seen.delay, **source)
        h = seen.plus * plus + seen.cross * cross
        np.testing.assert_allclose(found.h_d[:, d], h.conj() @ data.strain[d, 80:] / 1e-46, 1e-8)
        np.testing.assert_allclose(found.h_h[:, d], np.sum(np.abs(h) ** 2, 1) / 1e-46, 1e-10)
    np.testing.assert_allclose(found.log_ratio, np.sum(found.h_d.real - found.h_h / 2, 1))


def test_plain_numbers_agree_with_a_batch_of_one(backend, data):
    likelihood = Likelihood(NETWORK, data, backend=backend)
    found = likelihood.log_ratio(MODEL, **BBH, **SKY)
    assert [found] == likelihood.log_ratio(MODEL, **BBH, **SKY | {"ra": [SKY["ra"]]}).tolist()
    assert likelihood.log_ratio(MODEL, strict=False, **BBH | {"mass1": -1}, **SKY) == -np.inf


def test_sources_sky_and_calibration_broadcast(backend, data):
    network = NETWORK._replace(calibration_nodes=4, calibration_bands=[(20, 256)] * 2)
    call = partial(Likelihood(network, data, backend=backend).log_ratio, MODEL, **BBH, **SKY)
    masses, ra, errors = [30, 36, 40], np.array([[1.0], [2.0]]), np.full((2, 2, 4), 0.1)
    found = call(mass1=masses, ra=ra, calibration=errors)
    each = [[call(mass1=m, ra=angle, calibration=errors) for m in masses] for angle in ra.flat]
    np.testing.assert_allclose(found, each, 1e-9)
    both = call(mass1=30, ra=1, calibration=[errors, 0 * errors])
    np.testing.assert_allclose(both, [each[0][0], call(mass1=30, ra=1)], 1e-9)


def test_new_data_calibration_and_pickling(backend, data):
    network = NETWORK._replace(calibration_nodes=4, calibration_bands=[(20, 256)] * 2)
    prior = DistancePrior([400], [3])
    likelihood = Likelihood(network, data, Marginalisation(distance=prior), backend=backend)
    first = likelihood.evaluate(MODEL, **BBH, **SKY)
    assert first.log_ratio == pytest.approx(np.sum(first.h_d.real - first.h_h / 2))
    louder = np.zeros((2, 2, 4))
    louder[1, 0] = 0.5
    found = likelihood.evaluate(MODEL, calibration=louder, **BBH, **SKY)
    np.testing.assert_allclose(found.h_h, first.h_h * [1, 2.25])
    weights = 2 * data.strain[:, 80:] / 1e-46, 1 / data.psd[:, 80:]
    likelihood.load(network, MultibandData(F[80:], *weights))
    twin = pickle.loads(pickle.dumps(likelihood))
    np.testing.assert_allclose(twin.evaluate(MODEL, **BBH, **SKY).h_d, 2 * first.h_d, 1e-8)


def test_bad_input_is_named(backend, data):
    likelihood = Likelihood(NETWORK, data, backend=backend, max_batch=3)
    bad = BBH | SKY | {"mass1": [30, -1, 40]}
    with pytest.raises(phenomrt.SourceError, match="point 1: mass1"):
        likelihood.log_ratio(MODEL, **bad)
    found = likelihood.evaluate(MODEL, strict=False, **bad)
    assert list(found.statuses) == [0, phenomrt.Status.INVALID, 0]
    assert found.log_ratio[1] == -np.inf
    with pytest.raises(ValueError, match="max_batch"):
        likelihood.log_ratio(MODEL, **bad | {"mass1": [30] * 4})
    with pytest.raises(ValueError, match="calibration has the shape"):
        likelihood.log_ratio(MODEL, calibration=np.zeros(5), **BBH, **SKY)
    with pytest.raises(ValueError, match="psd has the shape"):
        likelihood.load(NETWORK, data._replace(psd=data.psd[:, 1:]))
    with pytest.raises(ValueError, match="2 arrays for 1 detectors"):
        likelihood.load(Network(["H1"], START), data)
    bases = [RoqBasis([20], np.ones((2, 5, 1)))], [RoqBasis([20], np.ones((2, 1)))]
    with pytest.raises(ValueError, match="max_roq_weights"):
        likelihood.load(NETWORK, RoqData(*bases, 0, 1))
    with pytest.raises(ValueError, match="H1, L1, V1 or K1"):
        Likelihood(Network(["H1", "X1"], START), data)
    assert likelihood.log_ratio(MODEL, **bad | {"mass1": 30}) == found.log_ratio[0]
