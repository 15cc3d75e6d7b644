/* Conversions and queries that need no context. */
#include "band.h"
#include "grid.h"
#include "message.h"
#include "model/duration.h"
#include "models.h"

static prt_status admit_lanes(prt_model model, unsigned traits, const prt_source *source,
                              source_lanes *lanes, prt_message *why) {
    FAIL_IF_NULL(why, source);
    prt_source admitted = *source;
    if (admitted.distance_mpc == 0) /* no answer depends on it, so it may be left out */
        admitted.distance_mpc = 1;
    fault f =
        admit_source(&admitted, &(recipe){.traits = traits, .grid.lowest_hz = lowest_frequency_hz});
    memcpy(lanes, &admitted, sizeof *lanes);
    return prt_report(why, f, model, source);
}

/* If the source has no f_ref_hz, the binary's angles mean nothing. */
static prt_status describe(prt_model model, const prt_source *source, const own_angles *own,
                           binary *b, prt_message *why) {
    TRY(prt_check_model(model, why));
    const model_row *row = prt_model_row(model);
    source_lanes lanes;
    TRY(admit_lanes(model, row->traits, source, &lanes, why));
    *b = row->binary_of(&lanes, own, 1);
    return prt_report(why, row->limits_of(b).defined ? no_fault() : outside_the_model(), model,
                      source);
}

/* For conversions that read only part of a source, which may not be complete yet. */
static prt_source masses_and_spins(const prt_source *s) {
    prt_source part = {.mass1_msun = s->mass1_msun, .mass2_msun = s->mass2_msun};
    memcpy(part.spin1, s->spin1, sizeof part.spin1);
    memcpy(part.spin2, s->spin2, sizeof part.spin2);
    return part;
}

static prt_status require_frequency(const char *name, double f_hz, prt_message *why) {
    if (is_frequency(f_hz))
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_PARAMETER, "%s is %.16g: " PRT_FREQUENCY_RULE, name, f_hz);
}

static fault admit_angles(const prt_spin_angles *a) {
    PRT_REQUIRE_FINITE("theta_jn", a->theta_jn);
    PRT_REQUIRE_FINITE("phi_jl", a->phi_jl);
    PRT_REQUIRE_FINITE("tilt1", a->tilt1);
    PRT_REQUIRE_FINITE("tilt2", a->tilt2);
    PRT_REQUIRE_FINITE("phi_12", a->phi_12);
    PRT_REQUIRE(a->a1 >= 0 && square(a->a1) <= unit_by_rounding, "a1", a->a1,
                "it must be from 0 to 1");
    PRT_REQUIRE(a->a2 >= 0 && square(a->a2) <= unit_by_rounding, "a2", a->a2,
                "it must be from 0 to 1");
    return no_fault();
}

/* The C library's functions keep a unit spin within rounding of 1, which phasor() would not. */
static complex_real unit(double angle) {
    return complex_of(cos(angle), angle == pi ? 0 : sin(angle));
}

static void set_spin(double spin[3], double magnitude, double tilt, double azimuth) {
    complex_real polar = unit(tilt), around = unit(azimuth);
    spin[0] = smaller(magnitude, 1) * polar.im * around.re;
    spin[1] = smaller(magnitude, 1) * polar.im * around.im;
    spin[2] = smaller(magnitude, 1) * polar.re;
}

prt_status prt_set_spins(prt_source *source, const prt_spin_angles *angles, prt_message *why) {
    FAIL_IF_NULL(why, source);
    FAIL_IF_NULL(why, angles);
    TRY(prt_report(why, admit_angles(angles), PRT_IMRPHENOMPV2, source));
    TRY(require_frequency("f_ref_hz", source->f_ref_hz, why));

    /* Start with spin 1 in the x-z plane, and then turn the frame to face the observer. */
    prt_source start = masses_and_spins(source);
    start.f_ref_hz = source->f_ref_hz;
    start.coa_phase = source->coa_phase;
    set_spin(start.spin1, angles->a1, angles->tilt1, 0);
    set_spin(start.spin2, angles->a2, angles->tilt2, angles->phi_12);
    source_lanes lanes;
    TRY(admit_lanes(PRT_IMRPHENOMPV2, precessing, &start, &lanes, why));
    binary b = binary_of(&lanes, 1);
    vector3 sight = line_of_sight(&lanes, &b, unit(angles->theta_jn), unit(angles->phi_jl));

    /* The phase is reduced first, so that no sum of finite angles overflows. */
    double turned = pi / 2 - turn * b.phic - atan2(sight.y, sight.x);
    set_spin(source->spin1, angles->a1, angles->tilt1, turned);
    set_spin(source->spin2, angles->a2, angles->tilt2, turned + angles->phi_12);
    source->inclination = atan2(hypot(sight.x, sight.y), sight.z);
    return PRT_OK;
}

prt_status prt_phenomp_from_source(prt_model model, const prt_source *source,
                                   prt_phenomp_source *converted, double *zeta, prt_message *why) {
    FAIL_IF_NULL(why, converted);
    FAIL_IF_NULL(why, zeta);
    binary b;
    TRY(describe(model, source, NULL, &b, why));
    TRY(prt_check_own_parameters(model, why));
    TRY(require_frequency("f_ref_hz", source->f_ref_hz, why));
    *converted = (prt_phenomp_source){.mass1_msun = source->mass1_msun,
                                      .mass2_msun = source->mass2_msun,
                                      .chi1_l = source->spin1[2],
                                      .chi2_l = source->spin2[2],
                                      .chip = b.chip,
                                      .theta_j = atan2(b.view.im, b.view.re),
                                      .alpha0 = turn * b.alpha0,
                                      .phic = turn * b.phic,
                                      .distance_mpc = source->distance_mpc,
                                      .f_ref_hz = source->f_ref_hz,
                                      .lambda1 = source->lambda1,
                                      .lambda2 = source->lambda2,
                                      .quadrupole1 = source->quadrupole1,
                                      .quadrupole2 = source->quadrupole2};
    *zeta = atan2(b.rotation.im, b.rotation.re);
    return PRT_OK;
}

prt_status prt_end_frequency(prt_model model, const prt_source *source, double *f_end_hz,
                             prt_message *why) {
    FAIL_IF_NULL(why, f_end_hz);
    binary b;
    TRY(describe(model, source, NULL, &b, why));
    limits l = prt_model_row(model)->limits_of(&b);
    *f_end_hz = smaller(l.cutoff_hz, l.end_hz);
    return PRT_OK;
}

prt_status prt_duration_bound(const prt_source *source, double f_min_hz, double *seconds,
                              prt_message *why) {
    FAIL_IF_NULL(why, source);
    FAIL_IF_NULL(why, seconds);
    TRY(require_frequency("f_min_hz", f_min_hz, why));
    prt_source part = masses_and_spins(source);
    source_lanes lanes;
    TRY(admit_lanes(PRT_IMRPHENOMPV2, precessing, &part, &lanes, why));
    binary b = binary_of(&lanes, 1);
    *seconds = duration_bound(&b, bin_at(f_min_hz));
    return PRT_OK;
}

prt_status prt_uniform_length(prt_model model, const prt_source *source,
                              const prt_uniform_grid *grid, size_t *n, prt_message *why) {
    FAIL_IF_NULL(why, n);
    TRY(prt_check_uniform_grid(grid, why));
    binary b;
    TRY(describe(model, source, NULL, &b, why));
    const model_row *row = prt_model_row(model);
    double cutoff_hz = row->limits_of(&b).cutoff_hz;
    if (uniform_top_hz(grid, row->traits, cutoff_hz) <= grid->f_min_hz)
        return prt_report(why, above_cutoff(grid->f_min_hz), model, source);

    double f_max = grid->f_max_hz == 0 ? cutoff_hz : grid->f_max_hz,
           steps = floor(f_max / grid->delta_f_hz);
    if (steps > (double)longest_grid / 2)
        return prt_fail(why, PRT_ERROR_FREQUENCY,
                        "%g Hz in steps of delta_f_hz = %g makes %g bins: no grid can be so long",
                        f_max, grid->delta_f_hz, steps);
    size_t padded = steps > 0;
    while (padded < (size_t)steps)
        padded *= 2;
    *n = ((row->traits & unpadded) ? (size_t)steps : padded) + 1;
    return PRT_OK;
}

static prt_status find_caveats(prt_model model, const prt_source *source, const own_angles *own,
                               unsigned *found, prt_message *why) {
    if (!found)
        return prt_fail(why, PRT_ERROR_ARGUMENT, "caveats is NULL");
    binary b;
    TRY(describe(model, source, own, &b, why));
    caveat_masks c = prt_model_row(model)->caveats_of(&b);
    *found = (c.mass_ratio ? PRT_CAVEAT_MASS_RATIO : 0U) | (c.spin ? PRT_CAVEAT_SPIN : 0U)
             | (c.lambda ? PRT_CAVEAT_LAMBDA : 0U) | (c.final_spin ? PRT_CAVEAT_FINAL_SPIN : 0U)
             | (source->f_ref_hz > 0 && b.j_along_l < 0 ? PRT_CAVEAT_J_OPPOSES_L : 0U);
    return PRT_OK;
}

prt_status prt_caveats(prt_model model, const prt_source *source, unsigned *caveats,
                       prt_message *why) {
    return find_caveats(model, source, NULL, caveats, why);
}

prt_status prt_phenomp_caveats(prt_model model, const prt_phenomp_source *source, unsigned *caveats,
                               prt_message *why) {
    prt_source restated;
    own_angles own;
    TRY(prt_restate_phenomp(model, source, &restated, &own, why));
    return find_caveats(model, &restated, &own, caveats, why);
}
