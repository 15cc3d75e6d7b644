/* The frequency grid and its tables. */
#ifndef PRT_CORE_GRID_H
#define PRT_CORE_GRID_H

#include "recipe.h"

/* No machine has the memory for more bins or sources, and sizes up to this cannot overflow. */
static const size_t longest_grid = (size_t)1 << 40;

typedef struct {
    size_t begin, end;
} bin_range;

typedef struct {
    prt_tables tables; /* on the host; only the frequencies, if the CPU computes no strain */
    grid_rules rules;
    double per_steepest_slope; /* f^(7/6) at the lowest frequency */
    bin_range fillable;        /* the bins that any source can fill */
    size_t uniform_bins;       /* how many frequencies are multiples of rules.spacing.delta_f_hz */

    /* A context that can use either side builds each side's tables when it first needs them. */
    bin_range host_tabulated;
    size_t device_tabulated;
} frequency_grid;

prt_status prt_check_uniform_grid(const prt_uniform_grid *grid, prt_message *why);

/* Makes sure that the tables of PRT_BACKEND_CPU or PRT_BACKEND_CUDA are those of the grid. */
prt_status prt_need_tables(prt_context *ctx, prt_backend side);

/* Leaves the context with no frequencies. */
void prt_clear_grid(prt_context *ctx);

/* The bins inside a prepared source's band. */
bin_range prt_band_bins(const frequency_grid *g, const prt_prepared *prepared);

#endif
