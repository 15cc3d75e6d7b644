"""Time IMRPhenomPv2 batches in ripple and ml4gw on the GPU, to set beside bench_device.

Needs ripplegw with JAX for CUDA, and ml4gw. Usage: gpu_peers.py ripple | ripple-single | ml4gw
"""

import statistics
import sys
import time

import numpy as np

SHAPES = [(4096, 4096), (100_000, 128)]  # bins, sources


def draw(count):
    """Within 1% of 36 + 29 solar masses, with random spins and orientations."""
    rng = np.random.default_rng(7)
    m1, m2 = rng.uniform(0.99, 1.01, (2, count)) * [[36], [29]]
    chirp_mass = (m1 * m2) ** 0.6 / (m1 + m2) ** 0.2
    others = [
        *rng.uniform(-0.5, 0.5, (6, count)),
        np.full(count, 400.0),
        *rng.uniform(0, 3, (2, count)),
    ]
    return chirp_mass, m2 / m1, others


def ripple_call(f, count):
    import jax
    import ripplegw

    model = ripplegw.waveform("IMRPhenomPv2", f_ref=20.0)
    chirp_mass, ratio, others = draw(count)
    values = map(jax.numpy.asarray, [chirp_mass, ratio / (1 + ratio) ** 2, *others])
    arguments = jax.numpy.asarray(f), dict(zip(model.parameter_names, values, strict=True))
    batch = jax.jit(jax.vmap(model, in_axes=(None, 0)))
    return lambda: jax.block_until_ready(batch(*arguments))


def ml4gw_call(f, count):
    import torch
    from ml4gw.waveforms import IMRPhenomPv2

    model = IMRPhenomPv2().to("cuda")
    chirp_mass, ratio, others = draw(count)
    arguments = [torch.as_tensor(x, device="cuda") for x in [f, chirp_mass, ratio, *others]]

    def call():
        model(*arguments, 20.0)
        torch.cuda.synchronize()

    return call


def main(peer):
    if peer == "ripple":
        import jax

        jax.config.update("jax_enable_x64", True)
    for bins, count in SHAPES:
        call = (ml4gw_call if peer == "ml4gw" else ripple_call)(np.linspace(20, 600, bins), count)
        seconds = []
        for _ in range(8):
            start = time.perf_counter()
            call()
            seconds.append(time.perf_counter() - start)
        rate = 1e-9 * bins * count / statistics.median(seconds)
        print(f"{peer} {bins} x {count}: {rate:.2f}e9 bins a second")


if __name__ == "__main__":
    main(sys.argv[1])
