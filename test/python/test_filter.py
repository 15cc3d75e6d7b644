import numpy as np
import pytest

import phenomrt
from phenomrt import MatchedFilter, SourceError, Status
from phenomrt import filter as filter_module

N, DELTA_F, MODEL = 8192, 0.25, "IMRPhenomD"
F = DELTA_F * np.arange(N // 2 + 1)
PSD = 1e-46 * (1 + (50 / np.maximum(F, 1)) ** 6)
BANK = {"mass1": np.array([39.0, 12.0, 60.0]), "mass2": 10.0, "spin1z": 0.4, "distance": 500.0}


@pytest.fixture
def data(rng):
    return np.sqrt(PSD / (4 * DELTA_F)) * (rng.normal(size=(len(F), 2)) @ [1, 1j])


@pytest.fixture
def loaded(backend, data):
    with MatchedFilter(N, DELTA_F, 20, max_kept=4, backend=backend) as matched:
        matched.set_data(data, PSD)
        yield matched


@pytest.mark.parametrize(
    ("detector", "snr", "sample", "phase"),
    [("H1", 19.362348457, 9946, -1.000821761), ("L1", 13.212140445, 9918, 2.508354619)],
)
def test_gw150914_has_pycbcs_peak(gw150914, backend, detector, snr, sample, phase):
    data = np.loadtxt(gw150914 / f"{detector}-freqData.dat")[:, 1:] @ [1, 1j]
    psd = np.loadtxt(gw150914 / f"{detector}-PSD.dat")[:, 1]
    with MatchedFilter(16384, 0.25, 20, 1024, backend=backend) as matched:
        matched.set_data(np.pad(data, (80, 0)), np.pad(psd, (80, 0)))
        (peak,) = matched.filter(MODEL, mass1=39, mass2=32).peaks
        assert matched.last_backend == backend
    assert (peak["sample"], peak["time"]) == (sample, sample / 4096)
    assert peak["snr"] == pytest.approx(snr, rel=1e-6)
    assert peak["phase"] == pytest.approx(phase, abs=1e-6)


@pytest.mark.parametrize("model", ["IMRPhenomD", "IMRPhenomPv2", "TaylorF2"])
@pytest.mark.parametrize("band", [(20, None), (24.9, 150.1)])
def test_series_and_sigma_are_pycbcs(backend, data, model, band):
    pytest.importorskip("pycbc")
    from pycbc.filter import matched_filter, sigma
    from pycbc.types import FrequencySeries
    from pycbc.waveform import get_fd_waveform

    source = {"mass1": 14, "mass2": 9, "spin1z": 0.4, "distance": 300, "inclination": 1}
    h, _ = get_fd_waveform(approximant=model, delta_f=DELTA_F, f_lower=band[0], **source)
    h.resize(len(F))
    segment, psd = FrequencySeries(data, DELTA_F), FrequencySeries(PSD, DELTA_F)
    with MatchedFilter(N, DELTA_F, *band, backend=backend) as matched:
        matched.set_data(segment, psd)
        result = matched.filter(model, series=True, **source)
    np.testing.assert_allclose(result.series[0], matched_filter(h, segment, psd, *band), atol=3e-6)
    assert result.sigma[0] == pytest.approx(sigma(h, psd, *band), rel=3e-7)


def test_peaks_are_pycbcs(loaded):
    pytest.importorskip("pycbc")
    from pycbc.events import ThresholdCluster
    from pycbc.types import Array

    result = loaded.filter(MODEL, threshold=2, begin=512, window=256, series=True, **BANK)
    for template, series in enumerate(result.series):
        snr, samples = ThresholdCluster(Array(series[512:])).threshold_and_cluster(2, 256)
        peaks = result.peaks[result.peaks["template"] == template]
        assert len(samples) > 3
        np.testing.assert_array_equal(peaks["sample"], samples + 512)
        np.testing.assert_allclose(peaks["snr"] * np.exp(1j * peaks["phase"]), snr, rtol=1e-12)


def test_kept_and_packed_templates_give_the_same_peaks(loaded, monkeypatch):
    expected = loaded.filter(MODEL, window=100, series=True, **BANK)
    loaded.keep(MODEL, first_slot=1, **BANK)
    monkeypatch.setattr(filter_module, "_MOST_PEAKS_PER_CALL", 90)
    for result in (
        loaded.filter_kept(3, first_slot=1, window=100, series=True),
        loaded.filter(MODEL, sources=phenomrt.pack_sources(**BANK), window=100, series=True),
    ):
        for name in "template", "sample":
            np.testing.assert_array_equal(result.peaks[name], expected.peaks[name])
        np.testing.assert_allclose(result.series, expected.series, atol=1e-6)
        np.testing.assert_allclose(result.sigma, expected.sigma, rtol=1e-7)
    with pytest.raises(SourceError, match="template 2: mass1"):
        loaded.filter(MODEL, window=100, mass1=[30, 30, -1], mass2=10)


def test_a_failed_template_raises_or_gets_a_status(loaded):
    bank = {"mass1": [30, np.nan, 1e4], "mass2": 10}
    for call in loaded.filter, loaded.keep:
        with pytest.raises(SourceError, match="template 1: mass1"):
            call(MODEL, **bank)
    loaded.keep(MODEL, strict=False, **bank)
    for result in loaded.filter(MODEL, strict=False, **bank), loaded.filter_kept(3, strict=False):
        assert list(result.statuses) == [Status.OK, Status.INVALID, Status.ABOVE_CUTOFF]
        assert list(result.peaks["template"]) == [0]


def test_an_empty_bank_has_no_peaks(loaded):
    assert len(loaded.filter(MODEL, mass1=[], mass2=[]).peaks) == 0
    assert len(loaded.filter_kept(0).peaks) == 0


def test_bad_arguments_are_named(loaded, data):
    class Series(np.ndarray):
        delta_f = 0.5

    for call, part in [
        (lambda: MatchedFilter(5000, 1, 20), "power of two"),
        (lambda: MatchedFilter(N, 0, 20), "delta_f"),
        (lambda: MatchedFilter(N, 1, 20, 10), "f_upper"),
        (lambda: loaded.set_data(data[:100], PSD), "data has the shape"),
        (lambda: loaded.set_data(data, PSD[:100]), "psd has the shape"),
        (lambda: loaded.set_data(data, 0 * PSD), "PSD is 0 in bin 80"),
        (lambda: loaded.set_data(data.real, PSD), "complex"),
        (lambda: loaded.set_data(data, PSD.view(Series)), "delta_f of 0.5"),
        (lambda: loaded.filter(MODEL, window=0, **BANK), "window is 0"),
        (lambda: loaded.filter(MODEL, window=2, **BANK), "max_windows"),
        (lambda: loaded.filter(MODEL, end=N + 1, **BANK), "end is 8193"),
        (lambda: loaded.filter(MODEL, mass=3, **BANK), "no parameter 'mass'"),
        (lambda: loaded.keep(MODEL, first_slot=2, **BANK), "max_kept"),
        (lambda: loaded.filter_kept(1), "slot 0"),
    ]:
        with pytest.raises((ValueError, TypeError), match=part):
            call()
    loaded.close()
    with pytest.raises(ValueError, match="closed"):
        loaded.filter(MODEL, **BANK)
