"""The eight source models. bilby reads the parameters from each signature, so they are spelt out.

`waveform_arguments` are those of bilby's own models, and `backend`, which is "cpu" by default.
"""

from typing import Any

from .forms import Binary, Frequencies, Polarizations, on_bin_edges, on_grid, on_nodes, on_sequence

_BLACK_HOLES = "IMRPhenomPv2"
_NEUTRON_STARS = "IMRPhenomPv2_NRTidal"
# phenomrt lacks bilby's default for this form. Another model would not suit a basis made for that
# one, so the name stays, and is refused unless waveform_approximant replaces it.
_NEUTRON_STARS_ROQ = "IMRPhenomD_NRTidal"


def default_model(tidal: bool, form: str) -> str:
    """The model of the function for black holes or neutron stars whose name ends in `form`."""
    if not tidal:
        return _BLACK_HOLES
    return _NEUTRON_STARS_ROQ if form == "_roq" else _NEUTRON_STARS


# fmt: off


def binary_black_hole(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    theta_jn: float, phase: float, **kwargs: Any,
) -> Polarizations | None:
    """Black holes, for the full frequency grid."""
    binary = Binary(_BLACK_HOLES, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase)
    return on_grid(frequency_array, binary, kwargs)


def binary_neutron_star(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    theta_jn: float, phase: float, lambda_1: float, lambda_2: float, **kwargs: Any,
) -> Polarizations | None:
    """Neutron stars, for the full frequency grid."""
    binary = Binary(_NEUTRON_STARS, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase, lambda_1, lambda_2)
    return on_grid(frequency_array, binary, kwargs)


def binary_black_hole_frequency_sequence(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    theta_jn: float, phase: float, **kwargs: Any,
) -> Polarizations | None:
    """Black holes, for the multiband likelihood."""
    binary = Binary(_BLACK_HOLES, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase)
    return on_sequence(kwargs["frequencies"], binary, kwargs)


def binary_neutron_star_frequency_sequence(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    lambda_1: float, lambda_2: float, theta_jn: float, phase: float, **kwargs: Any,
) -> Polarizations | None:
    """Neutron stars, for the multiband likelihood."""
    binary = Binary(_NEUTRON_STARS, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase, lambda_1, lambda_2)
    return on_sequence(kwargs["frequencies"], binary, kwargs)


def binary_black_hole_relative_binning(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    theta_jn: float, phase: float, **kwargs: Any,
) -> Polarizations | None:
    """Black holes, for the relative binning likelihood."""
    binary = Binary(_BLACK_HOLES, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase)
    return on_bin_edges(frequency_array, binary, kwargs)


def binary_neutron_star_relative_binning(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    lambda_1: float, lambda_2: float, theta_jn: float, phase: float, **kwargs: Any,
) -> Polarizations | None:
    """Neutron stars, for the relative binning likelihood."""
    binary = Binary(_NEUTRON_STARS, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase, lambda_1, lambda_2)
    return on_bin_edges(frequency_array, binary, kwargs)


def binary_black_hole_roq(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    theta_jn: float, phase: float, **kwargs: Any,
) -> dict[str, Polarizations] | None:
    """Black holes, for the ROQ likelihood."""
    binary = Binary(_BLACK_HOLES, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase)
    return on_nodes(binary, kwargs)


def binary_neutron_star_roq(
    frequency_array: Frequencies, mass_1: float, mass_2: float, luminosity_distance: float,
    a_1: float, tilt_1: float, phi_12: float, a_2: float, tilt_2: float, phi_jl: float,
    lambda_1: float, lambda_2: float, theta_jn: float, phase: float, **kwargs: Any,
) -> dict[str, Polarizations] | None:
    """Neutron stars, for the ROQ likelihood. It needs `waveform_approximant`."""
    binary = Binary(_NEUTRON_STARS_ROQ, mass_1, mass_2, luminosity_distance, a_1, tilt_1, phi_12,
                    a_2, tilt_2, phi_jl, theta_jn, phase, lambda_1, lambda_2)
    return on_nodes(binary, kwargs)
