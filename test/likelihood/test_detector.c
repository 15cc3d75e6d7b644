/* Detectors and sidereal time. The pytest suite compares them with LAL and bilby at random. */
#include "harness.h"

static prt_response response_of(const prt_detector *detector, double ra, double dec, double psi) {
    prt_response r;
    assert_ok(NULL, prt_detector_response(detector, ra, dec, psi, 0.7, &r, NULL));
    return r;
}

TEST(a_source_overhead_is_seen_in_full_and_early) {
    const prt_site site = {.longitude = 0.3, .azimuth = {0, M_PI / 2}};
    prt_detector detector;
    assert_ok(NULL, prt_detector_from_site(&site, &detector, NULL));
    prt_response r = response_of(&detector, 1.0, 0, 0.2);
    assert_at_most(fabs(r.plus - cos(0.4)), 1e-13);
    assert_at_most(fabs(r.cross + sin(0.4)), 1e-13);
    assert_at_most(fabs(r.delay_s + 6378137 / 299792458.0), 1e-15);
}

TEST(hanford_and_livingston_are_ten_milliseconds_apart) {
    prt_detector h, l;
    assert_ok(NULL, prt_detector_from_name("H1", &h, NULL));
    assert_ok(NULL, prt_detector_from_name("L1", &l, NULL));
    double squared = 0;
    for (int i = 0; i < 3; i++)
        squared += pow(h.position_m[i] - l.position_m[i], 2);
    assert_at_most(fabs(sqrt(squared) / 299792458 - 0.010012846), 1e-9);
}

TEST(sidereal_time_at_j2000_is_the_iau_constant) {
    double gmst = 0;
    assert_ok(NULL, prt_sidereal_time(630763213, 0, &gmst, NULL));
    assert_at_most(fabs(gmst - 2 * M_PI * 67310.54841 / 86400), 1e-14);
}

TEST(an_offset_keeps_its_precision) {
    double before = 0, after = 0;
    assert_ok(NULL, prt_sidereal_time(1126259460, 0.25, &before, NULL));
    assert_ok(NULL, prt_sidereal_time(1126259460, 0.25 + 1e-8, &after, NULL));
    assert_at_most(fabs((after - before) / 1e-8 / 7.2921e-5 - 1), 0.1);
}

TEST(bad_arguments_are_named) {
    prt_message why;
    prt_detector detector;
    prt_response r;
    double gmst = 0;
    assert_status(NULL, prt_detector_from_name("G1", &detector, &why), PRT_ERROR_ARGUMENT);
    assert_mentions(why.text, "G1");
    assert_status(NULL, prt_detector_from_site(&(prt_site){.latitude = 46}, &detector, &why),
                  PRT_ERROR_ARGUMENT);
    assert_mentions(why.text, "degrees");
    assert_status(NULL, prt_sidereal_time(NAN, 0, &gmst, &why), PRT_ERROR_ARGUMENT);
    assert_mentions(why.text, "gps_s");
    assert_ok(NULL, prt_detector_from_name("K1", &detector, NULL));
    assert_status(NULL, prt_detector_response(&detector, 0, INFINITY, 0, 0, &r, &why),
                  PRT_ERROR_PARAMETER);
    assert_mentions(why.text, "dec");
}
