"""PyCBC with our plug-ins, with its own models and with a plug-in that is idle; and its filter."""

from functools import partial

import numpy as np
from cases import IDLE, Cell, Peer, in_turn
from inputs import SEGMENTS, THRESHOLD, WINDOW
from limits import strain_work
from pycbc import DYN_RANGE_FAC, events, fft, waveform
from pycbc.filter import matchedfilter
from pycbc.scheme import CPUScheme
from pycbc.types import Array, FrequencySeries, zeros

import phenomrt.pycbc


def _add_idle_plugin(s):
    """It computes nothing, and only returns PyCBC's arrays."""
    n = phenomrt.uniform_length(s.model, *s.uniform, **s.sources[0])
    zero, epoch, name = np.zeros(n, complex), np.float64(0), s.model + "_IDLE"

    def series(**p):
        return FrequencySeries(zero, 1, epoch, copy=False), FrequencySeries(
            zero, 1, epoch, copy=False
        )

    def sequence(**p):
        return Array(zero, copy=False), Array(zero, copy=False)

    def template(**p):
        return FrequencySeries(p["out"].data, 1, epoch, copy=False)

    sequence.required = phenomrt.pycbc.fd_sequence.required
    waveform.add_custom_waveform(name, series, "frequency", force=True)
    waveform.add_custom_waveform(name, sequence, "frequency", sequence=True, force=True)
    waveform.waveform.filter_wav[CPUScheme][name] = template
    waveform._filter_time_lengths[name] = lambda **p: 1.0


def _plugin_cases(s):
    _add_idle_plugin(s)
    functions = {"sequence": (waveform.get_fd_waveform_sequence, {"sample_points": Array(s.f)})}
    if s.is_even:
        band = dict(zip(("delta_f", "f_lower", "f_final"), s.uniform, strict=True))
        functions["fd"] = waveform.get_fd_waveform, band
        functions["template"] = (
            partial(waveform.get_waveform_filter, zeros(s.n, np.complex64)),
            band,
        )
    for feature, (function, grid) in functions.items():
        ours, stock, idle = (
            in_turn(function, [p | grid | {"approximant": s.model + suffix} for p in s.sources])
            for suffix in ("_RT", "", "_IDLE")
        )
        job, option = f"PyCBC {feature}", "no cross" if feature == "template" else ""
        work = strain_work(s, option, uniform=feature != "sequence")
        yield Cell("PyCBC", feature, *ours, (job,), work)
        yield Peer("PyCBC", job, *stock)
        yield Peer(IDLE, job, *idle)


def _filters(s):
    """The steps of pycbc_inspiral, with its buffers, plan and weighted data made beforehand."""
    (delta_f, f_lower, f_final), samples = s.uniform, 2 * (s.n - 1)
    psd = FrequencySeries(s.psd * DYN_RANGE_FAC**2, delta_f, dtype=np.float32)
    data = FrequencySeries(s.noise[0] * DYN_RANGE_FAC, delta_f, dtype=np.complex64) / psd
    band = slice(int(f_lower / delta_f), samples // 2)
    strain, product, snr = (zeros(n, np.complex64) for n in (s.n, samples, samples))
    correlator = matchedfilter.Correlator(strain[band], data[band], product[band])
    inverse, cluster = fft.IFFT(product, snr), events.ThresholdCluster(snr)
    options = {"delta_f": delta_f, "f_lower": f_lower, "approximant": s.model}
    options["distance"] = 1 / DYN_RANGE_FAC

    def norm(**p):
        return matchedfilter.sigma(waveform.get_waveform_filter(strain, **p), psd, f_lower)

    def search(sigma):
        correlator.correlate()
        inverse.execute()
        cluster.threshold_and_cluster(THRESHOLD * sigma / (4 * delta_f), WINDOW)

    ends = np.minimum(s.ends, f_final).tolist()
    bank = [p | options | {"f_final": end} for p, end in zip(s.sources, ends, strict=True)]
    yield Peer("PyCBC", "filter", *in_turn(lambda **p: search(norm(**p)), bank))
    yield Peer("PyCBC", "kept filter", partial(search, norm(**bank[0])), 1)


def cases(s):
    return _filters(s) if s.input in SEGMENTS else _plugin_cases(s)
