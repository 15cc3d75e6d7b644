"""Detectors, sidereal time, and a detector's response to a direction on the sky."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from . import _core


class Response(NamedTuple):
    """The antenna patterns, and the arrival time less that at the Earth's centre, in seconds."""

    plus: float
    cross: float
    delay: float


class Detector(NamedTuple):
    """The position in metres and the response tensor, in the Earth-fixed frame."""

    position: Sequence[float]
    tensor: Sequence[Sequence[float]]

    @classmethod
    def named(cls, name: str) -> Self:
        """H1, L1, V1 or K1."""
        return cls(*_core.detector_from_name(name))

    @classmethod
    def at_site(
        cls,
        latitude: float,
        longitude: float,
        elevation: float,
        azimuths: tuple[float, float],
        tilts: tuple[float, float] = (0.0, 0.0),
    ) -> Self:
        """In radians and metres. The two arms' azimuths run from east towards north."""
        return cls(*_core.detector_from_site(latitude, longitude, elevation, azimuths, tilts))

    def response(self, ra: float, dec: float, psi: float, gmst: float) -> Response:
        """To a source in this direction, at this sidereal time."""
        return Response(*_core.detector_response(self, ra, dec, psi, gmst))


def sidereal_time(gps_time: float, offset: float = 0.0) -> float:
    """Greenwich mean sidereal time in radians, `offset` seconds after `gps_time`."""
    return _core.sidereal_time(gps_time, offset)
