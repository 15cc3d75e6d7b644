/* The checks on a source's parameters, for the CPU and the GPU. NaN fails every comparison. */
#ifndef PRT_CORE_ADMIT_H
#define PRT_CORE_ADMIT_H

#include "../model/prepare.h"
#include "recipe.h"

#include <float.h>

static const double lowest_frequency_hz = 1e-12, highest_frequency_hz = 1e12;
#define PRT_FREQUENCY_RULE "it must be from 1e-12 to 1e12 Hz"

/* The square of a unit spin can come out this large by rounding. */
static const double unit_by_rounding = 1 + 16 * DBL_EPSILON;

PRT_INLINE fault fault_of(prt_status status, const char *subject, double value, const char *rule) {
    fault f = {status, subject, value, rule};
    return f;
}

PRT_INLINE fault no_fault(void) { return fault_of(PRT_OK, "", 0, ""); }

#define PRT_REQUIRE(condition, subject, value, rule)                                               \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return fault_of(PRT_ERROR_PARAMETER, subject, value, rule);                            \
    } while (0)

#define PRT_REQUIRE_FINITE(subject, value)                                                         \
    PRT_REQUIRE(fabs(value) <= DBL_MAX, subject, value, "it must be finite")

PRT_INLINE bool is_frequency(double f) {
    return f >= lowest_frequency_hz && f <= highest_frequency_hz;
}

typedef struct {
    double mass, spin[3], lambda, quadrupole;
} given_body;

PRT_INLINE fault admit_body(given_body *p, bool first, unsigned traits) {
#define PRT_NAMED(before, after) (first ? before "1" after : before "2" after)
    PRT_REQUIRE(p->mass >= 1e-6 && p->mass <= 1e10, PRT_NAMED("mass", "_msun"), p->mass,
                "it must be from 1e-6 to 1e10 solar masses (was it given in kg or in seconds?)");

    double squared = p->spin[0] * p->spin[0] + p->spin[1] * p->spin[1] + p->spin[2] * p->spin[2];
    PRT_REQUIRE(squared <= unit_by_rounding, PRT_NAMED("the magnitude of spin", ""), sqrt(squared),
                "it must be at most 1");
    PRT_REQUIRE((traits & precessing) || (p->spin[0] == 0 && p->spin[1] == 0),
                PRT_NAMED("the in-plane part of spin", ""),
                fmax(fabs(p->spin[0]), fabs(p->spin[1])), "this model takes only spins along z");
    if (squared > 1)
        for (int i = 0; i < 3; i++)
            p->spin[i] /= sqrt(squared);

    PRT_REQUIRE(p->lambda >= -1e-9 && p->lambda <= 1e9, PRT_NAMED("lambda", ""), p->lambda,
                "it must be from 0 to 1e9");
    p->lambda = p->lambda > 0 ? p->lambda : 0;
    PRT_REQUIRE(
        p->quadrupole >= 0 && p->quadrupole <= 1e9, PRT_NAMED("quadrupole", ""), p->quadrupole,
        "it must be positive and at most 1e9 (a black hole has 1), or 0 to derive it from lambda");
    if (!(traits & tidal)) {
        PRT_REQUIRE(p->lambda == 0, PRT_NAMED("lambda", ""), p->lambda, "this model has no tides");
        PRT_REQUIRE(p->quadrupole == 0 || p->quadrupole == 1, PRT_NAMED("quadrupole", ""),
                    p->quadrupole, "this model is for black holes only");
    }
#undef PRT_NAMED
    return no_fault();
}

/* Every field breaks a tie, so that exchanging the bodies never changes a bit of the result. */
PRT_INLINE bool outranks(const given_body *a, const given_body *b) {
    if (a->mass != b->mass)
        return a->mass > b->mass;
    for (int i = 0; i < 3; i++)
        if (a->spin[i] != b->spin[i])
            return a->spin[i] > b->spin[i];
    return a->lambda != b->lambda ? a->lambda > b->lambda : a->quadrupole > b->quadrupole;
}

PRT_INLINE fault admit_extrinsic(const prt_source *s) {
    PRT_REQUIRE(s->distance_mpc > 0 && s->distance_mpc <= 1e9, "distance_mpc", s->distance_mpc,
                "it must be above 0 and at most 1e9 Mpc (was it left unset, or given in metres?)");
    PRT_REQUIRE_FINITE("inclination", s->inclination);
    PRT_REQUIRE_FINITE("coa_phase", s->coa_phase);
    PRT_REQUIRE(s->f_ref_hz == 0 || is_frequency(s->f_ref_hz), "f_ref_hz", s->f_ref_hz,
                PRT_FREQUENCY_RULE ", or 0 for the default");
    PRT_REQUIRE(fabs(s->time_shift_s) <= 5e8, "time_shift_s", s->time_shift_s,
                "it must be within 5e8 s of 0 (is it a GPS time? Subtract the segment's start)");
    PRT_REQUIRE_FINITE("antenna_plus", s->antenna_plus);
    PRT_REQUIRE_FINITE("antenna_cross", s->antenna_cross);
    return no_fault();
}

/* A shift by one whole period changes no bin of a uniform grid, but LALSimulation's epoch is that
 * period rounded to nanoseconds. */
PRT_INLINE double epoch_rounding(double delta_f_hz) {
    double part = fraction(1 / delta_f_hz);
    return part - rint(part * 1e9) / 1e9;
}

/* Checks a source and puts it in the form that models take: rounding errors removed, defaults
 * filled in, and the heavier body first. After a fault `s` is of no use. */
PRT_INLINE fault admit_source(prt_source *s, const recipe *r) {
    given_body a = {
        s->mass1_msun, {s->spin1[0], s->spin1[1], s->spin1[2]}, s->lambda1, s->quadrupole1};
    given_body b = {
        s->mass2_msun, {s->spin2[0], s->spin2[1], s->spin2[2]}, s->lambda2, s->quadrupole2};
    fault f = admit_body(&a, true, r->traits);
    if (f.status == PRT_OK)
        f = admit_body(&b, false, r->traits);
    if (f.status == PRT_OK)
        f = admit_extrinsic(s);

    if (outranks(&b, &a)) {
        given_body lighter = a;
        a = b;
        b = lighter;
    }
    s->mass1_msun = a.mass, s->lambda1 = a.lambda, s->quadrupole1 = a.quadrupole;
    s->mass2_msun = b.mass, s->lambda2 = b.lambda, s->quadrupole2 = b.quadrupole;
    for (int i = 0; i < 3; i++)
        s->spin1[i] = a.spin[i], s->spin2[i] = b.spin[i];

    if (s->f_ref_hz == 0 && !(r->traits & f_ref_optional))
        s->f_ref_hz = r->grid.uniform ? r->grid.spacing.f_min_hz : r->grid.lowest_hz;
    if (r->grid.uniform && (r->traits & shifted_by_epoch))
        s->time_shift_s += epoch_rounding(r->grid.spacing.delta_f_hz);
    if (r->at_one_mpc)
        s->distance_mpc = 1;
    if (!r->detector)
        s->antenna_plus = 1, s->antenna_cross = 0;
    return f;
}

#endif
