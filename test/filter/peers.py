"""Times the filter beside PyCBC on one core and, given a GPU, beside PyTorch.

The work is that of bench.c: 256 s at 2048 Hz from 20 Hz, with peaks over 5.5 in windows of 1 s.
"""

import os
import statistics
import time
from collections.abc import Callable
from importlib.util import find_spec

os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np

import phenomrt

N, DELTA_F, F_LOWER, THRESHOLD, WINDOW = 1 << 19, 1 / 256, 20, 5.5, 2048
MODEL = "IMRPhenomD"
MASSES = {"BBH": (36, 29), "BNS": (1.5, 1.3)}
RNG = np.random.default_rng(1)
PSD = np.full(N // 2 + 1, 1e-46)
DATA = np.sqrt(PSD / (4 * DELTA_F)) * (RNG.normal(size=(len(PSD), 2)) @ [1, 1j])

Work = Callable[[], object]


def draw(kind: str, count: int) -> np.ndarray:
    return MASSES[kind] * RNG.uniform(0.99, 1.01, (count, 2))


def ours(matched: phenomrt.MatchedFilter, kind: str, count: int) -> Work:
    def work() -> object:
        mass1, mass2 = draw(kind, count).T
        return matched.filter(MODEL, mass1=mass1, mass2=mass2, threshold=THRESHOLD, window=WINDOW)

    return work


def pycbc(kind: str, count: int) -> Work:
    """The steps of pycbc_inspiral, with its buffers, plan and weighted data made beforehand."""
    from pycbc import DYN_RANGE_FAC, events, fft, types, waveform
    from pycbc.filter import matchedfilter

    psd = types.FrequencySeries(PSD * DYN_RANGE_FAC**2, DELTA_F, dtype=np.float32)
    data = types.FrequencySeries(DATA * DYN_RANGE_FAC, DELTA_F, dtype=np.complex64) / psd
    band = slice(int(F_LOWER / DELTA_F), N // 2)
    strain, product, snr = (types.zeros(n, np.complex64) for n in (len(psd), N, N))
    correlator = matchedfilter.Correlator(strain[band], data[band], product[band])
    inverse, cluster = fft.IFFT(product, snr), events.ThresholdCluster(snr)
    options = {"delta_f": DELTA_F, "f_lower": F_LOWER, "f_final": 1024, "approximant": MODEL}

    def work() -> None:
        for mass1, mass2 in draw(kind, count):
            h = waveform.get_waveform_filter(
                strain, mass1=mass1, mass2=mass2, distance=1 / DYN_RANGE_FAC, **options
            )
            sigma = matchedfilter.sigma(h, psd, F_LOWER)
            correlator.correlate()
            inverse.execute()
            cluster.threshold_and_cluster(THRESHOLD * sigma / (4 * DELTA_F), WINDOW)

    return work


def pytorch(count: int) -> Work:
    """With the templates made and normalised beforehand, and only the loudest sample found."""
    import torch

    templates = torch.randn(count, len(PSD), dtype=torch.complex64, device="cuda")
    data = torch.randn_like(templates[0])

    def work() -> object:
        parts = [torch.fft.ifft(part * data, N, norm="forward") for part in templates.split(128)]
        return [part.abs().max(dim=1).values for part in parts][-1].cpu()

    return work


def compare(label: str, count: int, mine: Work, peer: Work) -> None:
    """They take turns, so that both meet the same load on the machine."""
    times: dict[Work, list[float]] = {mine: [], peer: []}
    for _ in range(8):
        for work, taken in times.items():
            start = time.perf_counter()
            work()
            taken.append(1e6 * (time.perf_counter() - start) / count)
    own, other = (statistics.median(taken[1:]) for taken in times.values())
    print(f"{label:18} {own:9.2f} us a template against {other:9.2f}: {other / own:.1f}x")


def main() -> None:
    for backend, count, peer in ("cpu", 8, "pycbc"), ("cuda", 1024, "torch"):
        if not find_spec(peer) or (backend == "cuda" and not phenomrt.gpu_count()):
            print(f"{backend}: skipped, since it needs that back end and {peer}")
            continue
        with phenomrt.MatchedFilter(N, DELTA_F, F_LOWER, backend=backend) as matched:
            matched.set_data(DATA, PSD)
            for kind in MASSES:
                theirs = pycbc(kind, count) if backend == "cpu" else pytorch(count)
                compare(f"{backend}, {kind}, {peer}", count, ours(matched, kind, count), theirs)


if __name__ == "__main__":
    main()
