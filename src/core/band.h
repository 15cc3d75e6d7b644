/* Which bins a prepared source fills, by LALSimulation's rules. For the CPU and the GPU. */
#ifndef PRT_CORE_BAND_H
#define PRT_CORE_BAND_H

#include "admit.h"

PRT_INLINE fault above_cutoff(double lowest_hz) {
    return fault_of(PRT_ABOVE_CUTOFF, "the lowest frequency", lowest_hz,
                    "that is above the model's cut-off for these masses, so the strain is zero");
}

PRT_INLINE fault outside_the_model(void) { return fault_of(PRT_ERROR_PARAMETER, "", 0, NULL); }

/* Bin 0 is never filled. The quotients here are plain divisions, as LALSimulation's are. */
PRT_INLINE double first_uniform_bin(const prt_uniform_grid *g, unsigned traits) {
    double bins = g->f_min_hz / g->delta_f_hz;
    return fmax(1.0, (traits & unpadded) ? ceil(bins) : floor(bins));
}

PRT_INLINE double uniform_top_hz(const prt_uniform_grid *g, unsigned traits, double cutoff_hz) {
    if (g->f_max_hz == 0)
        return cutoff_hz;
    return (traits & unpadded) ? g->f_max_hz : fmin(g->f_max_hz, cutoff_hz);
}

PRT_INLINE void empty_band(prt_prepared *p) { p->first_hz = 1, p->last_hz = 0; }

/* Sets the band of a source whose coefficients are ready. After a fault the band is empty. */
PRT_INLINE fault set_band(prt_prepared *p, const outline *o, const recipe *r) {
    empty_band(p);
    if (r->grid.lowest_hz == 0)
        return no_fault();
    if (o->loudness < 0)
        return outside_the_model();

    double first = r->grid.lowest_hz, last = INFINITY;
    if (r->grid.uniform) {
        const prt_uniform_grid *g = &r->grid.spacing;
        double top = uniform_top_hz(g, r->traits, o->cutoff_hz);
        if (top <= g->f_min_hz)
            return above_cutoff(g->f_min_hz);
        first = first_uniform_bin(g, r->traits) * g->delta_f_hz;
        last = (floor(top / g->delta_f_hz) - ((r->traits & unpadded) ? 0 : 1)) * g->delta_f_hz;
    } else if (r->traits & cuts_sequences) {
        last = o->cutoff_hz;
        if (first > last)
            return above_cutoff(first);
    }
    PRT_REQUIRE(
        o->loudness < r->loudest, "the amplitude at 1 Hz", o->loudness,
        "the output could overflow; check distance_mpc, the scale and the antenna patterns");
    p->first_hz = first;
    p->last_hz = o->end_hz < last ? o->end_hz : last;
    return no_fault();
}

#endif
