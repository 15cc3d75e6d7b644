/* Where two ways of giving a quantity are both present, the one that bilby prefers is taken. */
#include "bilby_points.h"

#include <math.h>
#include <stdio.h>

#define HAS(slot) ((given >> (slot)&1) != 0)

static bool has_masses(uint64_t given) {
    if (HAS(slot_mass_1) || HAS(slot_mass_2))
        return HAS(slot_mass_1) && HAS(slot_mass_2);
    return (HAS(slot_chirp_mass) || HAS(slot_total_mass))
           && (HAS(slot_mass_ratio) || HAS(slot_symmetric_mass_ratio));
}

static bool has_spin(uint64_t given, int body) {
    return HAS(slot_chi_1 + body)
           || (HAS(slot_a_1 + body) && (HAS(slot_tilt_1 + body) || HAS(slot_cos_tilt_1 + body)));
}

static bool has_tides(uint64_t given) {
    if (HAS(slot_lambda_tilde) || HAS(slot_delta_lambda_tilde))
        return HAS(slot_lambda_tilde) && HAS(slot_delta_lambda_tilde);
    return HAS(slot_lambda_1) && HAS(slot_lambda_2);
}

static bool uses_frame(const bilby_settings *s, uint64_t given) {
    return s->has_frame && HAS(slot_zenith) && HAS(slot_azimuth) && HAS(slot_time);
}

bool is_convertible(const bilby_settings *s, uint64_t given) {
    return has_masses(given) && has_spin(given, 0) && has_spin(given, 1)
           && (!s->tidal || has_tides(given)) && (HAS(slot_theta_jn) || HAS(slot_cos_theta_jn))
           && (HAS(slot_phase) || HAS(slot_delta_phase)) && HAS(slot_luminosity_distance)
           && HAS(slot_psi) && (uses_frame(s, given) || (HAS(slot_ra) && HAS(slot_dec)))
           && (HAS(slot_time) || HAS(slot_geocent_time)) && (!s->jitter || HAS(slot_time_jitter));
}

static void set_masses(prt_source *source, const double *v, uint64_t given) {
    if (HAS(slot_mass_1)) {
        source->mass1_msun = v[slot_mass_1];
        source->mass2_msun = v[slot_mass_2];
        return;
    }
    double q = HAS(slot_mass_ratio) ? v[slot_mass_ratio] : 0;
    if (!HAS(slot_mass_ratio)) {
        double eta = v[slot_symmetric_mass_ratio];
        q = 2 * eta / (1 - 2 * eta + sqrt(1 - 4 * eta));
    }
    double total = HAS(slot_total_mass) ? v[slot_total_mass]
                                        : v[slot_chirp_mass] * pow((1 + q) * (1 + q) / q, 0.6);
    source->mass1_msun = total / (1 + q);
    source->mass2_msun = source->mass1_msun * q;
}

static void set_spin(double *magnitude, double *tilt, const double *v, uint64_t given, int body) {
    if (!HAS(slot_chi_1 + body)) {
        *magnitude = v[slot_a_1 + body];
        *tilt =
            HAS(slot_cos_tilt_1 + body) ? acos(v[slot_cos_tilt_1 + body]) : v[slot_tilt_1 + body];
        return;
    }
    double along = v[slot_chi_1 + body];
    if (HAS(slot_chi_1_in_plane + body))
        *magnitude = hypot(along, v[slot_chi_1_in_plane + body]);
    else
        *magnitude = HAS(slot_a_1 + body) ? v[slot_a_1 + body] : fabs(along);
    *tilt = *magnitude == 0 ? 0 : acos(along / *magnitude);
}

/* Inverts the definitions of Wade et al., arXiv:1402.5156, equations 5 and 6. */
static void set_tides(prt_source *source, double tilde, double delta_tilde) {
    double total = source->mass1_msun + source->mass2_msun;
    double eta = source->mass1_msun * source->mass2_msun / (total * total);
    double delta = fabs(source->mass1_msun - source->mass2_msun) / total;
    double a = 8.0 / 13 * (1 + eta * (7 - 31 * eta)),
           b = 8.0 / 13 * delta * (1 + eta * (9 - 11 * eta));
    double c = delta * (1319 + eta * (-13272 + 8944 * eta)) / 2638;
    double d = (1319 + eta * (-15910 + eta * (32850 + 3380 * eta))) / 2638;
    double sum = (d * tilde - b * delta_tilde) / (a * d - b * c);
    double difference = (a * delta_tilde - c * tilde) / (a * d - b * c);
    source->lambda1 = (sum + difference) / 2;
    source->lambda2 = (sum - difference) / 2;
}

static bool along_z(double magnitude, double tilt) {
    return magnitude == 0 || tilt == 0 || tilt == M_PI;
}

static prt_status set_source(const bilby_settings *s, const double *v, uint64_t given,
                             prt_source *source, prt_message *why) {
    prt_spin_angles a = {.theta_jn =
                             HAS(slot_cos_theta_jn) ? acos(v[slot_cos_theta_jn]) : v[slot_theta_jn],
                         .phi_jl = HAS(slot_phi_jl) ? v[slot_phi_jl] : 0,
                         .phi_12 = HAS(slot_phi_12) ? v[slot_phi_12] : 0};
    set_spin(&a.a1, &a.tilt1, v, given, 0);
    set_spin(&a.a2, &a.tilt2, v, given, 1);
    set_masses(source, v, given);
    if (s->tidal && HAS(slot_lambda_tilde)) {
        set_tides(source, v[slot_lambda_tilde], v[slot_delta_lambda_tilde]);
    } else if (s->tidal) {
        source->lambda1 = v[slot_lambda_1];
        source->lambda2 = v[slot_lambda_2];
    }
    source->coa_phase = HAS(slot_delta_phase)
                            ? v[slot_delta_phase] - copysign(1, cos(a.theta_jn)) * v[slot_psi]
                            : v[slot_phase];
    if (!along_z(a.a1, a.tilt1) || !along_z(a.a2, a.tilt2))
        return prt_set_spins(source, &a, why);
    /* With aligned spins bilby takes theta_jn for the inclination, even where J opposes L. */
    source->spin1[2] = a.a1 * cos(a.tilt1);
    source->spin2[2] = a.a2 * cos(a.tilt2);
    source->inclination = a.theta_jn;
    return PRT_OK;
}

static void look_along(prt_point *point, const double frame[3][3], double zenith, double azimuth,
                       double gmst) {
    double local[3] = {sin(zenith) * cos(azimuth), sin(zenith) * sin(azimuth), cos(zenith)};
    double n[3] = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            n[i] += local[axis] * frame[axis][i];
    point->ra = atan2(n[1], n[0]) + gmst;
    point->dec = atan2(n[2], hypot(n[0], n[1]));
}

/* Sums of GPS times round to a quarter of a microsecond. They are formed here as bilby forms them,
 * since that rounding shows in the likelihood. */
static prt_status set_sky_and_time(const bilby_settings *s, const double *v, uint64_t given,
                                   prt_point *point, prt_message *why) {
    double time = v[HAS(slot_time) ? slot_time : slot_geocent_time], gmst = 0;
    if (s->over_time && time != s->start_gps_s) {
        (void)snprintf(why->text, sizeof why->text,
                       "geocent_time is %.16g: with time_marginalization it must be the start of "
                       "the data, %.16g, as the likelihood sets it in the priors",
                       time, s->start_gps_s);
        return PRT_ERROR_ARGUMENT;
    }
    time += s->jitter ? v[slot_time_jitter] : 0;
    bool at_reference = s->has_reference && HAS(slot_time);
    prt_status status = PRT_OK;
    if (at_reference || s->has_frame)
        status = prt_sidereal_time(time, 0, &gmst, why) == PRT_OK ? PRT_OK : PRT_ERROR_PARAMETER;
    if (uses_frame(s, given)) {
        look_along(point, s->frame, v[slot_zenith], v[slot_azimuth], gmst);
    } else {
        point->ra = v[slot_ra];
        point->dec = v[slot_dec];
    }
    prt_response seen = {0};
    if (at_reference && status == PRT_OK)
        status = prt_detector_response(&s->reference, point->ra, point->dec, 0, gmst, &seen, why);
    point->source.time_shift_s = (time - seen.delay_s) - s->start_gps_s;
    return status;
}

prt_status point_from(const bilby_settings *s, const double *values, uint64_t given,
                      prt_point *point, prt_message *why) {
    *point = (prt_point){.source = {.distance_mpc = values[slot_luminosity_distance],
                                    .f_ref_hz = s->f_ref_hz,
                                    .quadrupole1 = s->quadrupole[0],
                                    .quadrupole2 = s->quadrupole[1]},
                         .psi = values[slot_psi]};
    prt_status status = set_sky_and_time(s, values, given, point, why);
    return status == PRT_OK ? set_source(s, values, given, &point->source, why) : status;
}
