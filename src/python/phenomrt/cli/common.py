"""What the sub-commands share: options, optional packages, progress bars and figures."""

import argparse
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..config import BACKENDS, gpu_count
from ..files import atomic_path
from ..sources import MODELS, model_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Item = TypeVar("_Item")


def _argument(text: str, kind: type[float], rule: str) -> float:
    try:
        value = kind(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not {rule}")
    return value


def positive_float(text: str) -> float:
    """An option's type."""
    return _argument(text, float, "a positive number")


def positive_int(text: str) -> int:
    """An option's type, which also takes 1e6."""
    value = _argument(text, float, "a positive whole number")
    if not value.is_integer():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(value)


def seed_argument(text: str) -> int:
    """An option's type."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def model_argument(text: str) -> str:
    """An option's type: a model's name in any letter case."""
    try:
        return model_name(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_model_option(parser: argparse.ArgumentParser, default: str | None = MODELS[0]) -> None:
    """Adds --model. With no default, the command chooses."""
    parser.add_argument(
        "--model",
        type=model_argument,
        default=default,
        help=f"{', '.join(MODELS)} (default: {default or MODELS[0]})",
    )


def add_backend_options(parser: argparse.ArgumentParser, default: str = "auto") -> None:
    """Adds the options that `backend_options` reads."""
    group = parser.add_argument_group("where to compute")
    group.add_argument(
        "--backend",
        type=str.lower,
        choices=BACKENDS,
        default=default,
        help="(default: %(default)s)",
    )
    group.add_argument("--device", type=int, default=0, help="the GPU's index (default: 0)")
    group.add_argument("--threads", type=positive_int, default=1, help="CPU threads (default: 1)")


def backend_options(args: argparse.Namespace, backend: str | None = None) -> dict[str, Any]:
    """Keywords for a `Context`."""
    return {"backend": backend or args.backend, "device": args.device, "n_threads": args.threads}


def uses_gpu(args: argparse.Namespace) -> bool:
    """Whether the options demand a GPU, or allow one and there is one."""
    return args.backend == "cuda" or (args.backend == "auto" and gpu_count() > 0)


def require_package(package: str, purpose: str, extra: str = "cli") -> None:
    """Raises, before any work is done, if an optional package is missing."""
    if find_spec(package) is None:
        raise ImportError(f"{purpose} needs {package}: pip install 'phenomrt[{extra}]'")


def require_memory(size: float, purpose: str) -> None:
    """Raises at once if `size` bytes would take most of this machine's memory."""
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if size > 0.8 * installed:
        raise MemoryError(
            f"{purpose} would need {size / 1e9:.3g} GB of memory; there are {installed / 1e9:.3g}"
        )


def progress(
    items: Iterable[_Item], label: str, unit: str, total: int | None = None
) -> Iterable[_Item]:
    """Shows a bar on a terminal once the work has taken a second, if tqdm is installed."""
    if find_spec("tqdm") is None:
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, unit=unit, delay=1, leave=False, disable=None)


def check_plot_path(path: Path) -> None:
    """Raises, before any work is done, if `figure` could not write this file."""
    require_package("matplotlib", "a plot")
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise ValueError(f"{path}: a plot's name must end in .png, .pdf or .svg")


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure to draw on, of this size in inches, which is saved when the block ends."""
    from matplotlib.figure import Figure

    drawing = Figure(figsize=(width, height), layout="constrained")
    yield drawing
    with atomic_path(path) as draft:
        drawing.savefig(draft, dpi=130)
