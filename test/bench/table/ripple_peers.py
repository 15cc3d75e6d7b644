"""ripple in double precision under jit, with its arguments already where it computes."""

import os
from functools import partial

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import jax.numpy as jnp
import numpy as np
import ripplegw
from cases import Peer

jax.config.update("jax_enable_x64", True)

NAMES = {"d_L": "distance", "phase_c": "coa_phase", "iota": "inclination"}
NAMES |= {f"s{i}_{axis}": f"spin{i}{axis}" for i in (1, 2) for axis in "xyz"}
NAMES |= {f"lambda_{i}": f"lambda{i}" for i in (1, 2)}


def _parameters(model, p):
    total, product = p["mass1"] + p["mass2"], p["mass1"] * p["mass2"]
    values = {"M_c": product**0.6 / total**0.2, "eta": product / total**2}
    return {
        name: values[name] if name in values else p[NAMES[name]] for name in model.parameter_names
    }


def _log_ratio(model, data, source):
    """It is given its three detectors' patterns and delays."""
    f, linear, quadratic, (plus, cross, delay) = data
    h = model(f, source)
    seen = (plus * h["p"] + cross * h["c"]) * jnp.exp(-2j * jnp.pi * f * delay)
    return jnp.sum((seen.conj() * linear).real - quadratic * (seen * seen.conj()).real / 2)


def _compiled(s, model, function, data, batch):
    """A call of `function(data, source)`. ripple does the same work for any source."""
    sources = _parameters(model, s.columns(batch) if batch > 1 else s.sources[0])
    arguments = jax.device_put((data, jax.tree.map(np.asarray, sources)))
    function = jax.vmap(function, in_axes=(None, 0)) if batch > 1 else function
    return partial(jax.jit(function).lower(*arguments).compile(), *arguments)


def cases(s):
    if s.model not in ripplegw.list_waveforms():
        return []
    if s.gpu and jax.default_backend() != "gpu":
        raise ModuleNotFoundError(name="JAX for CUDA")
    model = ripplegw.waveform(s.model, f_ref=float(s.input.low))
    compiled = partial(_compiled, s, model)

    def peer(job, call, count, finish=jax.device_get):
        return Peer("ripple", job, lambda: finish(call()), count)

    count = s.device_batch if s.gpu else s.host_batch
    batch = compiled(model, s.f, count)
    found = [peer("single", compiled(model, s.f, 1), 1), peer("batch", batch, count)]
    if s.gpu:
        found.append(peer("device batch", batch, count, jax.block_until_ready))
    if s.forms:
        data = s.f, s.noise[0], s.psd, np.random.default_rng(1).uniform(-0.02, 0.02, (3, 3, 1))
        call = compiled(partial(_log_ratio, model), data, s.likelihood_batch)
        found.append(peer("likelihood", call, s.likelihood_batch))
    return found
