/** @file
 * Detectors, sidereal time, and a detector's response to a direction on the sky.
 *
 * Angles are in radians. A `why` argument explains a failure; it may be NULL. */
#ifndef PHENOMRT_DETECTOR_H
#define PHENOMRT_DETECTOR_H

#include "status.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A detector, in the Earth-fixed frame: z is north, and x is on the Greenwich meridian. */
typedef struct prt_detector {
    double position_m[3]; /**< From the Earth's centre to the vertex. */
    double tensor[3][3];  /**< (x x - y y) / 2, for unit vectors x and y along the arms. */
} prt_detector;

/** Where an interferometer stands on the WGS 84 ellipsoid, and where its arms point. */
typedef struct prt_site {
    double latitude;    /**< Geodetic, positive to the north. */
    double longitude;   /**< Positive to the east. */
    double elevation_m; /**< Above the ellipsoid. */
    double azimuth[2];  /**< Of the x and y arms, from east towards north. */
    double tilt[2];     /**< Of the x and y arms, above the horizontal. */
} prt_site;

/** A detector records plus h+(t - delay) + cross hx(t - delay). */
typedef struct prt_response {
    double plus;    /**< The antenna pattern F+. */
    double cross;   /**< The antenna pattern Fx. */
    double delay_s; /**< The arrival time less that at the Earth's centre. */
} prt_response;

/** Finds "H1", "L1", "V1" or "K1". */
prt_status prt_detector_from_name(const char *name, prt_detector *detector, prt_message *why);

/** Builds a detector from its site. */
prt_status prt_detector_from_site(const prt_site *site, prt_detector *detector, prt_message *why);

/** Greenwich mean sidereal time, from 0 to 2 pi, at `offset_s` after `gps_s`. The two are never
 * added, so the offset keeps its precision. It is LAL's, with the leap seconds up to 2017. */
prt_status prt_sidereal_time(double gps_s, double offset_s, double *gmst, prt_message *why);

/** The response to a source at right ascension `ra` and declination `dec`, with polarisation angle
 * `psi`, at sidereal time `gmst`. */
prt_status prt_detector_response(const prt_detector *detector, double ra, double dec, double psi,
                                 double gmst, prt_response *seen, prt_message *why);

#ifdef __cplusplus
}
#endif

#endif
