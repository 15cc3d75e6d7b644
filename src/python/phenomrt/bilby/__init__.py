"""Source models and likelihoods for bilby, named as its own are without `lal_`."""

from typing import Any

from .source_models import (
    binary_black_hole,
    binary_black_hole_frequency_sequence,
    binary_black_hole_relative_binning,
    binary_black_hole_roq,
    binary_neutron_star,
    binary_neutron_star_frequency_sequence,
    binary_neutron_star_relative_binning,
    binary_neutron_star_roq,
)

__all__ = [
    "binary_black_hole",
    "binary_black_hole_frequency_sequence",
    "binary_black_hole_relative_binning",
    "binary_black_hole_roq",
    "binary_neutron_star",
    "binary_neutron_star_frequency_sequence",
    "binary_neutron_star_relative_binning",
    "binary_neutron_star_roq",
]


def __getattr__(name: str) -> Any:
    """The likelihoods import bilby, which takes seconds and which the source models do not need."""
    if not name.endswith("GravitationalWaveTransient"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import likelihoods

    return getattr(likelihoods, name)
