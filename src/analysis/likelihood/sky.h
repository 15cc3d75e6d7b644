/* Sidereal time, antenna patterns and delays, for the CPU and the GPU. One lane only. */
#ifndef PRT_LIKELIHOOD_SKY_H
#define PRT_LIKELIHOOD_SKY_H

#include "core/admit.h"
#include "model/frames.h"

#include <phenomrt/detector.h>

static const double light_speed_m_s = 299792458;
static const double day_s = 86400;
static const double sidereal_day_s = 86164.09053083288;
static const double furthest_gps_s = 1e10;

/* GPS time less UTC. */
PRT_INLINE double leap_seconds(double gps_s) {
    const double inserted_at[] = {46828800,   78364801,   109900802, 173059203, 252028804,
                                  315187205,  346723206,  393984007, 425520008, 457056009,
                                  504489610,  551750411,  599184012, 820108813, 914803214,
                                  1025136015, 1119744016, 1167264017};
    int count = 0;
    for (unsigned i = 0; i < sizeof inserted_at / sizeof *inserted_at; i++)
        count += gps_s >= inserted_at[i];
    return count;
}

/* The IAU 1982 formula, in turns, with UTC for UT1. As in LAL the whole seconds pass through a
 * Julian date, whose rounding by up to 20 microseconds shows in a loud signal's likelihood. */
PRT_INLINE double sidereal_turns(double gps_s, double offset_s) {
    double after = (gps_s - floor(gps_s)) + offset_s;
    double whole_s = floor(gps_s) + floor(after), part_s = after - floor(after);
    if (whole_s < 0 && part_s > 0) { /* LAL rounds towards zero */
        whole_s += 1;
        part_s -= 1;
    }
    double utc_s = whole_s - leap_seconds(whole_s), days = floor(utc_s / day_s);
    double julian_date = (2444244.5 + days) + (utc_s - days * day_s) / day_s;
    double since_j2000 = julian_date - 2451545, centuries = (since_j2000 + part_s / day_s) / 36525;
    double gain_s = PRT_POLY(centuries, 67310.54841, 8640184.812866, 0.093104, -6.2e-6);
    return fraction(fraction(since_j2000) + (part_s + gain_s) / day_s);
}

PRT_INLINE fault admit_direction(double ra, double dec, double psi) {
    PRT_REQUIRE_FINITE("ra", ra);
    PRT_REQUIRE_FINITE("dec", dec);
    PRT_REQUIRE_FINITE("psi", psi);
    return no_fault();
}

/* The direction to a source and the axes of its polarisations, in the Earth-fixed frame
 * (Anderson et al., arXiv:gr-qc/0008066, appendix B). */
typedef struct {
    vector3 towards, x, y;
} wave_frame;

PRT_INLINE wave_frame wave_frame_of(double ra, double dec, double psi, double gmst_turns) {
    complex_real lon = phasor(turns_of(ra) - gmst_turns), lat = phasor(turns_of(dec));
    complex_real p = phasor(turns_of(psi));
    vector3 west = {lon.im, -lon.re, 0}, north = {-lat.im * lon.re, -lat.im * lon.im, lat.re};
    wave_frame w = {
        {lat.re * lon.re, lat.re * lon.im, lat.im},
        {p.re * west.x + p.im * north.x, p.re * west.y + p.im * north.y, p.im * north.z},
        {p.re * north.x - p.im * west.x, p.re * north.y - p.im * west.y, p.re * north.z}};
    return w;
}

PRT_INLINE vector3 vector_of(const double v[3]) {
    vector3 result = {v[0], v[1], v[2]};
    return result;
}

PRT_INLINE vector3 tensor_times(const prt_detector *d, vector3 v) {
    vector3 result = {dot(vector_of(d->tensor[0]), v), dot(vector_of(d->tensor[1]), v),
                      dot(vector_of(d->tensor[2]), v)};
    return result;
}

PRT_INLINE prt_response response_to(const prt_detector *d, const wave_frame *w) {
    vector3 dx = tensor_times(d, w->x), dy = tensor_times(d, w->y);
    prt_response r = {dot(w->x, dx) - dot(w->y, dy), dot(w->x, dy) + dot(w->y, dx),
                      -dot(vector_of(d->position_m), w->towards) / light_speed_m_s};
    return r;
}

#endif
