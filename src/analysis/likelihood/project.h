/* Checks a point and projects it on the network, for the CPU and the GPU. One lane only. */
#ifndef PRT_LIKELIHOOD_PROJECT_H
#define PRT_LIKELIHOOD_PROJECT_H

#include "data.h"
#include "sky.h"
#include "terms.h"

/* The first of the sets that serves the chirp mass, to rounding; or `end`. */
PRT_INLINE unsigned set_for(const node_set *sets, size_t begin, size_t end, double chirp_mass) {
    size_t i = begin;
    while (i < end
           && !(chirp_mass * (1 + 1e-13) >= sets[i].chirp_mass_msun[0]
                && chirp_mass * (1 - 1e-13) <= sets[i].chirp_mass_msun[1]))
        i++;
    return (unsigned)i;
}

PRT_INLINE fault choose_bases(const likelihood_data *data, const prt_source *s, projection *seen) {
    double total = s->mass1_msun + s->mass2_msun;
    double chirp_mass = total * pow(s->mass1_msun * s->mass2_msun / (total * total), 0.6);
    seen->linear_set = set_for(data->sets, 0, data->n_linear_sets, chirp_mass);
    seen->quadratic_set = set_for(data->sets, data->n_linear_sets, data->n_sets, chirp_mass);
    PRT_REQUIRE(seen->linear_set < data->n_linear_sets && seen->quadratic_set < data->n_sets,
                "the chirp mass", chirp_mass, "no ROQ basis serves it");
    for (size_t d = 0; d < data->network.n_detectors; d++) {
        double arrival_s = seen->time_s + seen->response[d].delay_s;
        double first_row = first_stencil_row(row_at(data, arrival_s));
        if (!(first_row >= 0 && first_row + stencil_rows <= (double)data->linear_rows))
            return fault_of(PRT_ERROR_LIMIT, "the arrival time", arrival_s,
                            "the ROQ weights do not cover it");
    }
    return no_fault();
}

/* Gives the source for the model to prepare. A fault in that source outranks this one. */
PRT_INLINE fault project(const likelihood_data *data, const prt_point *point,
                         const double *calibration, prt_source *source, projection *seen) {
    const prt_network *network = &data->network;
    *source = point->source;
    source->antenna_plus = source->antenna_cross = 0;
    seen->time_s = source->time_shift_s;
    seen->distance_mpc = source->distance_mpc;
    seen->linear_set = seen->quadratic_set = 0;

    fault f = admit_extrinsic(source);
    if (f.status == PRT_OK)
        f = admit_direction(point->ra, point->dec, point->psi);
    if (f.status != PRT_OK)
        return f;
    for (size_t i = 0; calibration && i < calibration_values(data); i++)
        PRT_REQUIRE_FINITE("a calibration value", calibration[i]);

    double gmst = network->use_gmst ? turns_of(network->gmst) + seen->time_s / sidereal_day_s
                                    : sidereal_turns(network->start_gps_s, seen->time_s);
    wave_frame w = wave_frame_of(point->ra, point->dec, point->psi, gmst);
    for (size_t d = 0; d < network->n_detectors; d++)
        seen->response[d] = response_to(&network->detectors[d], &w);
    if (data->how != roq_linear)
        return no_fault();
    source->time_shift_s = 0;
    return choose_bases(data, source, seen);
}

#endif
