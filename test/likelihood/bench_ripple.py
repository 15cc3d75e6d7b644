"""Time three-detector likelihoods with ripple's IMRPhenomPv2, to set beside bench_likelihood.

Needs ripplegw with JAX for CUDA. It is given its antenna patterns and delays, on the GPU.
"""

import statistics
import sys
import timeit
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import ripplegw

sys.path.insert(0, str(Path(__file__).parents[1] / "bench"))

from gpu_peers import draw

BINS, COUNT = 4096, 4096


def main():
    jax.config.update("jax_enable_x64", True)
    rng, model = np.random.default_rng(1), ripplegw.waveform("IMRPhenomPv2", f_ref=20.0)

    def log_ratio(f, linear, quadratic, source, response):
        h, (plus, cross, delay) = model(f, source), response[..., None]
        seen = (plus * h["p"] + cross * h["c"]) * jnp.exp(-2j * jnp.pi * f * delay)
        return jnp.sum((seen.conj() * linear).real - quadratic * (seen * seen.conj()).real / 2)

    chirp_mass, ratio, others = draw(COUNT)
    values = chirp_mass, ratio / (1 + ratio) ** 2, *others
    arguments = jax.device_put(
        (
            20 + np.arange(BINS) / 8,
            1e23 * (rng.normal(size=(3, BINS, 2)) @ [1, 1j]),
            rng.uniform(1e45, 2e45, (3, BINS)),
            dict(zip(model.parameter_names, values, strict=True)),
            rng.uniform(-1, 1, (COUNT, 3, 3)),
        )
    )
    batch = jax.jit(jax.vmap(log_ratio, in_axes=(None, None, None, 0, 0)))
    assert np.isfinite(batch(*arguments)).all()
    seconds = statistics.median(timeit.repeat(lambda: np.asarray(batch(*arguments)), number=1))
    print(f"{COUNT / seconds:.3g} a second, {1e-9 * BINS * COUNT / seconds:.2f}e9 nodes a second")


if __name__ == "__main__":
    main()
