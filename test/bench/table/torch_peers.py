"""ml4gw in double precision, with its arguments already where it computes, and PyTorch's filter."""

from functools import partial

import torch
from cases import Peer
from inputs import SEGMENTS

from phenomrt.cli.reference import SPINS


def _filter(s):
    """With the templates made and normalised beforehand, and only the loudest sample found."""
    templates = torch.randn(s.filter_batch, s.n, dtype=torch.complex64, device="cuda")
    data, samples = torch.randn_like(templates[0]), 2 * (s.n - 1)

    def call():
        parts = templates.split(2**26 // samples)
        series = (torch.fft.ifft(part * data, samples, norm="forward") for part in parts)
        return torch.cat([part.abs().max(dim=1).values for part in series]).cpu()

    yield Peer("PyTorch", "PyTorch's filter", call, s.filter_batch)


def _waveforms(s, model):
    device = "cuda" if s.gpu else "cpu"
    model = model().to(device)
    others = (*(SPINS if s.precesses else SPINS[2::3]), "distance", "coa_phase", "inclination")

    def strain(count):
        p = s.columns(count)
        chirp_mass = (p["mass1"] * p["mass2"]) ** 0.6 / (p["mass1"] + p["mass2"]) ** 0.2
        values = s.f, chirp_mass, p["mass2"] / p["mass1"], *map(p.get, others)
        return partial(model, *(torch.as_tensor(x, device=device) for x in values), s.input.low)

    for job, count in s.peer_batches.items():
        call = strain(count)
        yield Peer("ml4gw", job, lambda call=call: [h.cpu() for h in call()], count)
    if s.gpu:
        call = strain(s.device_batch)
        yield Peer(
            "ml4gw", "device batch", lambda: (call(), torch.cuda.synchronize()), s.device_batch
        )


def _then_release(peers):
    """Leaves the GPU's memory to the other processes."""
    yield from peers
    torch.cuda.empty_cache()


def cases(s):
    if s.gpu and not torch.cuda.is_available():
        raise ModuleNotFoundError(name="PyTorch for CUDA")
    if s.input in SEGMENTS:
        return _then_release(_filter(s)) if s.gpu else ()
    from ml4gw import waveforms

    model = getattr(waveforms, s.model, None)
    return _then_release(_waveforms(s, model)) if model else ()
