"""Frequency-domain gravitational waveforms on a CPU's vector units or an NVIDIA GPU.

    hp, hc = phenomrt.waveform("IMRPhenomPv2", frequencies, mass1=36, mass2=29, distance=400)

For many calls, for batches into your own arrays, and for the GPU, make a `Context`.
"""

from ._core import VERSION, BusyError, SourceError
from .config import ArenaBytes, Config, Info, Thresholds, arena_size, available_isas, gpu_count
from .context import Context
from .dlpack import DeviceArray
from .filter import FilterResult, MatchedFilter
from .jobs import Job, Status
from .likelihood import Likelihood
from .queries import (
    Caveat,
    Spins,
    caveats,
    duration_bound,
    end_frequency,
    phenomp_from_source,
    spins_from_angles,
    uniform_length,
)
from .shared import waveform
from .sources import MODELS, PARAMETERS, PhenomPSource, pack_sources

__version__ = VERSION

__all__ = [
    "MODELS",
    "PARAMETERS",
    "ArenaBytes",
    "BusyError",
    "Caveat",
    "Config",
    "Context",
    "DeviceArray",
    "FilterResult",
    "Info",
    "Job",
    "Likelihood",
    "MatchedFilter",
    "PhenomPSource",
    "SourceError",
    "Spins",
    "Status",
    "Thresholds",
    "arena_size",
    "available_isas",
    "caveats",
    "duration_bound",
    "end_frequency",
    "gpu_count",
    "pack_sources",
    "phenomp_from_source",
    "spins_from_angles",
    "uniform_length",
    "waveform",
]
