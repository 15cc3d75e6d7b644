/* The remnant black hole of IMRPhenomD (Husa et al., arXiv:1508.07250) and its ringdown. */
#ifndef PRT_MODEL_RINGDOWN_H
#define PRT_MODEL_RINGDOWN_H

#include "binary.h"

enum { ringdown_nodes = 1003 };

/* A node of the natural cubic splines through ringdown_nodes.h. */
enum {
    node_spin,
    node_frequency,
    node_damping,
    node_frequency_curve,
    node_damping_curve,
    node_size
};

/* The tables that models need, built once at init. */
typedef struct model_tables {
    double ringdown[ringdown_nodes * node_size];
} model_tables;

/* The nodes are 0.002 apart, but for two steps of 0.001 at each end. */
PRT_INLINE double ringdown_node_spin(int node) {
    int from_middle = node - ringdown_nodes / 2,
        steps = from_middle < 0 ? -from_middle : from_middle;
    double spin = steps < 500 ? steps / 500.0 : (499 + steps) / 1000.0;
    return from_middle < 0 ? -spin : spin;
}

/* In cycles per total mass. */
typedef struct {
    real frequency, damping;
} ringdown;

/* The aligned fit, with the in-plane spin added in quadrature. Its magnitude may exceed 1. */
PRT_INLINE real final_spin(const binary *b) {
    real eta = b->eta, S = aligned_momentum(b);
    real aligned = S
                   + eta
                         * PRT_POLY(S,
                                    PRT_POLY(eta, 3.4641016151377544, -4.399247300629289,
                                             9.397292189321194, -13.180949901606242),
                                    -0.0850917821418767 - 5.837029316602263 * eta,
                                    0.1014665242971878 - 2.0967746996832157 * eta,
                                    -1.3546806617824356 + 4.108962025369336 * eta,
                                    -0.8676969352555539 + 2.064046835273906 * eta);
    return times_sign(square_root(square(aligned) + square(b->chip * square(b->body[0].X))),
                      aligned);
}

PRT_INLINE real radiated_energy(const binary *b) {
    real eta = b->eta, s = aligned_momentum(b) / (1 - 2 * eta);
    return eta
           * PRT_POLY(eta, 0.055974469826360077, 0.5809510763115132, -0.9606726679372312,
                      3.352411249771192)
           * (1
              + s * PRT_POLY(eta, -0.0030302335878845507, -2.0066110851351073, 7.7050567802399215))
           / (1 + s * PRT_POLY(eta, -0.6714403054720589, -1.4756929437702908, 7.304676214885011));
}

PRT_INLINE ringdown ringdown_of(const binary *b, const model_tables *tables) {
    real spin = clamp(final_spin(b), -1, 1);
    /* The inverse of ringdown_node_spin(), rounded down. */
    real steps = larger(500 * absolute(spin), 1000 * absolute(spin) - 499);
    real node = clamp(times_sign(steps, spin) + (ringdown_nodes - 2) / 2.0, 0, ringdown_nodes - 2);
    bits at = (to_bits(node + integer_shift) & 0xffff) * node_size;
    const double *left = tables->ringdown, *right = left + node_size;

    real step = gather(right + node_spin, at) - gather(left + node_spin, at);
    real t = (spin - gather(left + node_spin, at)) / step, s = 1 - t;
    real bend_left = square(step) / 6 * (cube(s) - s),
         bend_right = square(step) / 6 * (cube(t) - t);
    real per_final_mass = 1 / (1 - radiated_energy(b)), value[2];
    for (int i = 0; i < 2; i++)
        value[i] = s * gather(left + node_frequency + i, at)
                   + t * gather(right + node_frequency + i, at)
                   + bend_left * gather(left + node_frequency_curve + i, at)
                   + bend_right * gather(right + node_frequency_curve + i, at);
    ringdown r = {value[0] * per_final_mass, value[1] * per_final_mass};
    return r;
}

#endif
