import pickle

import lal
import lalsimulation as stock
import numpy as np
import pytest
from support import F, assert_same

import phenomrt
from phenomrt import lalsimulation as ours


def arguments(mass1=36, mass2=29):
    masses = mass1 * lal.MSUN_SI, mass2 * lal.MSUN_SI
    return 0.1, -0.2, 0.3, 0.7, *masses, 4e8 * lal.PC_SI, 1.1, 2.2, 30.0


def vector(values):
    result = lal.CreateREAL8Vector(len(values))
    result.data = values
    return result


def strain(pair):
    return [series.data.data for series in pair]


def matter():
    options = lal.CreateDict()
    stock.SimInspiralWaveformParamsInsertTidalLambda1(options, 300)
    stock.SimInspiralWaveformParamsInsertTidalLambda2(options, 600)
    stock.SimInspiralWaveformParamsInsertdQuadMon1(options, 2.5)
    return options


def test_constants_are_lalsuites():
    for name in (name for name in vars(ours) if name.endswith(("_V", "_SI"))):
        assert getattr(ours, name) == getattr(lal if name.endswith("_SI") else stock, name)


@pytest.mark.parametrize("version", [ours.IMRPhenomPv1_V, ours.IMRPhenomPv2_V])
def test_every_argument_list(version):
    start = (vector(F), *arguments(), version)
    wanted = stock.SimIMRPhenomPFrequencySequence(*start, stock.NoNRT_V, None)
    buf = pickle.loads(pickle.dumps(ours.PhenomPCore_buffer(len(F), 8)))
    call = ours.SimIMRPhenomPFrequencySequence
    for result in (
        call(*start, None, buf),
        call(*start, None, None),
        call(*start, lal.CreateDict(), buf=buf),
        call(*start, stock.NoNRT_V, None),
        call(*start, stock.NoNRT_V, None, buf),
        call(F, *start[1:], extra_params=None),
        pickle.loads(pickle.dumps(call(list(F), *start[1:]))),
    ):
        assert_same(strain(result), strain(wanted))
        assert (result[0].f0, result[0].data.length) == (wanted[0].f0, wanted[0].data.length)


@pytest.mark.parametrize("tides", [ours.NRTidal_V, ours.NRTidalv2_V])
def test_tides_and_a_reused_dictionary(tides):
    start = (vector(F), *arguments(1.5, 1.3), ours.IMRPhenomPv2NRTidal_V, tides)
    wanted, options = strain(stock.SimIMRPhenomPFrequencySequence(*start, matter())), matter()
    for _ in range(2):
        assert_same(strain(ours.SimIMRPhenomPFrequencySequence(*start, options)), wanted, 1e-9)


def test_single_precision_arguments_are_converted_in_double():
    start = vector(F), *np.float32(arguments(1.5, 1.3)), ours.IMRPhenomPv2_V
    wanted = stock.SimIMRPhenomPFrequencySequence(*start, stock.NoNRT_V, None)
    assert_same(strain(ours.SimIMRPhenomPFrequencySequence(*start)), strain(wanted), 1e-9)


def test_refusals():
    def call(*rest, f=F):
        return ours.SimIMRPhenomPFrequencySequence(f, *arguments(), *rest)

    buf = ours.PhenomPCore_buffer(len(F), -1)
    kept = strain(call(1, None, buf))
    with pytest.raises(ValueError, match="301 frequencies"):
        call(1, None, buf, f=[*F, 800])
    with pytest.raises(ValueError, match="version 3"):
        call(3, None, buf)
    options = lal.CreateDict()
    stock.SimInspiralWaveformParamsInsertNonGRDChi2(options, 0.1)
    with pytest.raises(ValueError, match="dchi2"):
        call(1, options, buf)
    ours.free_PhenomPCore_buffer(buf)
    with pytest.raises(ValueError, match="closed"):
        call(1, None, buf)
    assert_same(kept, strain(call(1, None, None)))


def test_spins_from_angles():
    angles = {
        "theta_jn": 2.7,
        "phi_jl": 2,
        "tilt1": 1.5,
        "tilt2": 1.9,
        "phi_12": 1,
        "a1": 0.3,
        "a2": 0.4,
    }
    inclination, *spins = stock.SimInspiralTransformPrecessingNewInitialConditions(
        *angles.values(), 39 * lal.MSUN_SI, 32 * lal.MSUN_SI, 20, 0.8
    )
    found = phenomrt.spins_from_angles(mass1=39, mass2=32, f_ref=20, coa_phase=0.8, **angles)
    np.testing.assert_allclose(found, [*spins, inclination], atol=1e-13, rtol=0)
