"""ripple in double precision under jit. Its sources start and its results end where ours do."""

import os
from functools import partial

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import jax.numpy as jnp
import numpy as np
import ripplegw
from cases import Peer
from inputs import SEGMENTS

jax.config.update("jax_enable_x64", True)

NAMES = {"d_L": "distance", "phase_c": "coa_phase", "iota": "inclination"}
NAMES |= {f"s{i}_{axis}": f"spin{i}{axis}" for i in (1, 2) for axis in "xyz"}
NAMES |= {f"lambda_{i}": f"lambda{i}" for i in (1, 2)}


def _rows(model, p):
    """One array, since each costs JAX a transfer."""
    total, product = p["mass1"] + p["mass2"], p["mass1"] * p["mass2"]
    values = {"M_c": product**0.6 / total**0.2, "eta": product / total**2}
    values |= {theirs: p[ours] for theirs, ours in NAMES.items()}
    return np.stack([values[name] for name in model.parameter_names], axis=-1)


def _log_ratio(model, data, source):
    """It is given its three detectors' patterns and delays."""
    f, linear, quadratic, (plus, cross, delay) = data
    h = model(f, source)
    seen = (plus * h["p"] + cross * h["c"]) * jnp.exp(-2j * jnp.pi * f * delay)
    return jnp.sum((seen.conj() * linear).real - quadratic * (seen * seen.conj()).real / 2)


def _loudest(model, data, source):
    """The filter in single precision, with only the loudest sample found."""
    f, whitening, white = data
    h = (model(f, source)["p"] * whitening).astype(jnp.complex64)
    series = jnp.fft.ifft(h.conj() * white, 2 * (len(f) - 1), norm="forward")
    return jnp.abs(series).max() / jnp.linalg.norm(h)


def cases(s):
    if s.model not in ripplegw.list_waveforms() or (s.input in SEGMENTS and not s.gpu):
        return []
    if s.gpu and jax.default_backend() != "gpu":
        raise ModuleNotFoundError(name="JAX for CUDA")
    model = ripplegw.waveform(s.model, f_ref=float(s.input.low))

    def peer(job, function, data, count, on_device=False):
        """ripple does the same work for any source, so one will do for single calls."""

        def one(data, row):
            return function(data, dict(zip(model.parameter_names, row, strict=True)))

        each = jax.vmap(one, in_axes=(None, 0)) if count > 1 else one
        rows, data = (
            _rows(model, s.columns(count) if count > 1 else s.sources[0]),
            jax.device_put(data),
        )
        rows = jax.device_put(rows) if on_device else rows
        call = jax.jit(each).lower(data, rows).compile()
        finish = jax.block_until_ready if on_device else jax.device_get
        return Peer("ripple", job, lambda: finish(call(data, rows)), count)

    if s.input in SEGMENTS:
        f = np.maximum(s.uniform[0] * np.arange(s.n), s.input.low)
        data = f, s.psd**-0.5, (s.noise[0] * s.psd**-0.5).astype(np.complex64)
        count = min(s.filter_batch, 2**25 // s.n)
        return [peer("filter", partial(_loudest, model), data, count)]
    found = [peer(job, model, s.f, count) for job, count in s.peer_batches.items()]
    if s.gpu:
        found.append(peer("device batch", model, s.f, s.device_batch, on_device=True))
    if s.forms:
        data = s.f, s.noise[0], s.psd, np.random.default_rng(1).uniform(-0.02, 0.02, (3, 3, 1))
        found.append(peer("likelihood", partial(_log_ratio, model), data, s.likelihood_batch))
    return found
