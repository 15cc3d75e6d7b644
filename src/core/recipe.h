/* What all the sources of one call have in common. The CPU and the GPU both read it. */
#ifndef PRT_CORE_RECIPE_H
#define PRT_CORE_RECIPE_H

#include <phenomrt/pipeline.h>

typedef struct {
    bool uniform;
    prt_uniform_grid spacing; /* if uniform */
    double lowest_hz;         /* the first frequency that can be filled; 0 if there is none */
} grid_rules;

typedef struct {
    prt_model model;
    unsigned traits;
    grid_rules grid;
    bool detector;
    bool at_one_mpc; /* whatever the source's own distance, once that has been checked */
    double scale;
    double loudest; /* the outline's loudness at which the output might overflow */
    const struct model_tables *tables;
} recipe;

/* Why a source was refused; the message is "<subject> is <value>: <rule>". */
typedef struct {
    prt_status status;
    const char *subject;
    double value;
    const char *rule; /* NULL for the model's own rule */
} fault;

#ifdef __CUDACC__
__device__
#endif
    static inline size_t
    element_size(const prt_output *output) {
    return output->precision == PRT_SINGLE ? 2 * sizeof(float) : 2 * sizeof(double);
}

/* Rows of a prt_output, which are the sources, by bins. */
typedef struct {
    size_t row, rows, bin, bins;
} tile;

#endif
