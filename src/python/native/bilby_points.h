/* From bilby's parameters to a prt_point. */
#ifndef PRT_PYTHON_BILBY_POINTS_H
#define PRT_PYTHON_BILBY_POINTS_H

#include <phenomrt/phenomrt.h>

/* Each has a slot in a row of values. A body's parameters alternate with the other's, and `time` is
 * that at the reference detector or the Earth's centre. */
/* clang-format off */
#define BILBY_PARAMETERS(X)                                                                        \
    X(mass_1) X(mass_2) X(chirp_mass) X(total_mass) X(mass_ratio) X(symmetric_mass_ratio)          \
    X(a_1) X(a_2) X(tilt_1) X(tilt_2) X(cos_tilt_1) X(cos_tilt_2)                                  \
    X(chi_1) X(chi_2) X(chi_1_in_plane) X(chi_2_in_plane) X(phi_12) X(phi_jl)                      \
    X(theta_jn) X(cos_theta_jn) X(phase) X(delta_phase) X(luminosity_distance)                     \
    X(lambda_1) X(lambda_2) X(lambda_tilde) X(delta_lambda_tilde)                                  \
    X(ra) X(dec) X(zenith) X(azimuth) X(psi) X(geocent_time) X(time) X(time_jitter)
/* clang-format on */

enum {
#define SLOT(name) slot_##name,
    BILBY_PARAMETERS(SLOT)
#undef SLOT
        n_slots
};

/* What does not change from one point to the next. */
typedef struct {
    prt_model model;
    double f_ref_hz, quadrupole[2], start_gps_s;
    int tidal, over_time, jitter, has_frame, has_reference;
    double frame[3][3];     /* the Earth-fixed directions of the zenith-azimuth frame's axes */
    prt_detector reference; /* whose arrival time is sampled */
    size_t calibration_values;
} bilby_settings;

/* Whether the slots in the bit mask `given` make a whole point, in a way that is handled here. */
bool is_convertible(const bilby_settings *settings, uint64_t given);

prt_status point_from(const bilby_settings *settings, const double *values, uint64_t given,
                      prt_point *point, prt_message *why);

#endif
