"""Show the back ends, the devices, and the arena's size for given limits."""

import argparse
from collections.abc import Callable

from .. import MODELS, Config, Context, __version__, _core, arena_size, available_isas
from .common import add_backend_options, backend_options, positive_int

_LIMITS: dict[str, tuple[Callable[[str], int], str]] = {
    "max_frequencies": (positive_int, "the longest grid"),
    "max_batch": (positive_int, "the most sources in one call"),
    "n_streams": (int, "jobs in flight"),
    "buffer_rows": (int, "waveforms in each host buffer"),
    "device_rows": (int, "waveforms in the device buffer"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("limits")
    for name, (kind, meaning) in _LIMITS.items():
        group.add_argument(
            "--" + name.replace("_", "-"),
            type=kind,
            default=getattr(Config, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )
    add_backend_options(parser)


def _bytes(size: int) -> str:
    return f"{size} bytes ({size / 2**20:.1f} MiB)"


def run(args: argparse.Namespace) -> int:
    limits = {name: getattr(args, name) for name in _LIMITS}
    size = arena_size(**limits, **backend_options(args))
    isas = available_isas()
    lines = {
        "version": __version__,
        "models": ", ".join(MODELS),
        "CPU": f"{isas[-1]} (available: {', '.join(isas)})",
    }
    count, reason = _core.count_gpus()
    for device in range(count):
        with Context(1, backend="cuda", device=device) as ctx:
            lines[f"GPU {device}"] = str(ctx.info.gpu)
    if not count:
        lines["GPU"] = reason
    lines["limits"] = ", ".join(f"{name} {value}" for name, value in limits.items())
    lines["host arena"] = _bytes(size.host)
    lines["device arena"] = _bytes(size.device)
    for label, text in lines.items():
        print(f"{label + ':':14}{text}")
    return 0
