"""Source models for bilby, named as its own are without `lal_`."""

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
