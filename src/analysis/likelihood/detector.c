/* The calls of phenomrt/detector.h. */
#include "checks.h"
#include "sky.h"

#define DEGREES(d, m, s) (((d) + (m) / 60.0 + (s) / 3600.0) * (3.14159265358979323846 / 180))

/* The surveys of LIGO-T980044 and of the Virgo and KAGRA collaborations. */
static const struct {
    char name[3];
    prt_site site;
} known[] = {{"H1",
              {DEGREES(46, 27, 18.528),
               -DEGREES(119, 24, 27.5657),
               142.554,
               {DEGREES(125.9994, 0, 0), DEGREES(215.9994, 0, 0)},
               {-6.195e-4, 1.25e-5}}},
             {"L1",
              {DEGREES(30, 33, 46.4196),
               -DEGREES(90, 46, 27.2654),
               -6.574,
               {DEGREES(197.7165, 0, 0), DEGREES(287.7165, 0, 0)},
               {-3.121e-4, -6.107e-4}}},
             {"V1",
              {DEGREES(43, 37, 53.0921),
               DEGREES(10, 30, 16.1878),
               51.884,
               {DEGREES(70.5674, 0, 0), DEGREES(160.5674, 0, 0)},
               {0, 0}}},
             {"K1",
              {DEGREES(36, 24, 42.69722),
               DEGREES(137, 18, 21.44171),
               414.181,
               {DEGREES(29.60376510842273, 0, 0), DEGREES(119.60357629670688, 0, 0)},
               {3.1414e-3, -3.627e-3}}}};

prt_status prt_detector_from_name(const char *name, prt_detector *detector, prt_message *why) {
    FAIL_IF_NULL(why, name);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(name, known[i].name) == 0)
            return prt_detector_from_site(&known[i].site, detector, why);
    return prt_fail(why, PRT_ERROR_ARGUMENT,
                    "the detector is \"%.60s\": it must be H1, L1, V1 or K1", name);
}

prt_status prt_detector_from_site(const prt_site *site, prt_detector *detector, prt_message *why) {
    FAIL_IF_NULL(why, site);
    FAIL_IF_NULL(why, detector);
    if (!(fabs(site->latitude) <= pi / 2))
        return prt_fail(why, PRT_ERROR_ARGUMENT,
                        "latitude is %g: it must be from -pi/2 to pi/2 (was it given in degrees?)",
                        site->latitude);
    TRY(prt_check_finite(why, "longitude", &site->longitude, 1));
    TRY(prt_check_finite(why, "elevation_m", &site->elevation_m, 1));
    TRY(prt_check_finite(why, "azimuth", site->azimuth, 2));
    TRY(prt_check_finite(why, "tilt", site->tilt, 2));

    const double equator_m = 6378137, pole_m = 6356752.314;
    double c = cos(site->latitude), s = sin(site->latitude);
    double east[3] = {-sin(site->longitude), cos(site->longitude), 0};
    double north[3] = {-s * east[1], s * east[0], c}, up[3] = {c * east[1], -c * east[0], s};
    double normal_m = square(equator_m) / hypot(equator_m * c, pole_m * s), arm[2][3];
    for (int i = 0; i < 3; i++) {
        double flattened = i == 2 ? square(pole_m / equator_m) : 1;
        detector->position_m[i] = (flattened * normal_m + site->elevation_m) * up[i];
        for (int a = 0; a < 2; a++)
            arm[a][i] = cos(site->tilt[a])
                            * (cos(site->azimuth[a]) * east[i] + sin(site->azimuth[a]) * north[i])
                        + sin(site->tilt[a]) * up[i];
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            detector->tensor[i][j] = (arm[0][i] * arm[0][j] - arm[1][i] * arm[1][j]) / 2;
    return PRT_OK;
}

prt_status prt_sidereal_time(double gps_s, double offset_s, double *gmst, prt_message *why) {
    FAIL_IF_NULL(why, gmst);
    TRY(prt_check_within(why, "gps_s", gps_s, furthest_gps_s));
    TRY(prt_check_within(why, "offset_s", offset_s, furthest_gps_s));
    double turns = sidereal_turns(gps_s, offset_s);
    *gmst = turn * (turns - floor(turns));
    return PRT_OK;
}

prt_status prt_detector_response(const prt_detector *detector, double ra, double dec, double psi,
                                 double gmst, prt_response *seen, prt_message *why) {
    FAIL_IF_NULL(why, detector);
    FAIL_IF_NULL(why, seen);
    TRY(prt_check_detector(why, detector));
    TRY(prt_report(why, admit_direction(ra, dec, psi), PRT_IMRPHENOMPV2, NULL));
    TRY(prt_check_finite(why, "gmst", &gmst, 1));
    wave_frame w = wave_frame_of(ra, dec, psi, turns_of(gmst));
    *seen = response_to(detector, &w);
    return PRT_OK;
}
