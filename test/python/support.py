"""A source, a grid and a comparison that the tests share."""

import numpy as np

import phenomrt
from phenomrt.cli.reference import difference

MODEL = "IMRPhenomPv2"
F = np.linspace(20, 700, 300)
BBH = {"mass1": 36, "mass2": 29, "spin1x": 0.3, "distance": 400, "inclination": 0.5, "f_ref": 20}
MASSES = np.array([36.0, 20.0, 50.0])
BATCH = BBH | {"mass1": MASSES}


def expected(f=F, **changes):
    """Both polarisations by the plainest path, which test_context.py holds to the reference."""
    return np.array(phenomrt.waveform(MODEL, f, **BBH | changes))


def expected_batch(f=F):
    return np.stack([expected(f, mass1=mass) for mass in MASSES], axis=1)


def assert_same(strain, reference, bound=1e-10):
    """The same shape, the same zero bins and the same values."""
    strain, reference = np.asarray(strain), np.asarray(reference)
    assert strain.shape == reference.shape
    np.testing.assert_array_equal(strain == 0, reference == 0)
    assert difference(strain.astype(complex), reference) < bound
