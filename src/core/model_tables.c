/* The natural cubic splines through the ringdown nodes. gsl_spline would allocate; GSL's banded
 * solver works in place. */
#include "model/ringdown_nodes.h"
#include "models.h"

#include <gsl/gsl_linalg.h>

/* Sets one column of second derivatives, which are zero at both ends, from one of values. */
static void solve_curvature(double *table, const gsl_matrix *factors, int values, int curve) {
    for (size_t i = 1; i + 1 < ringdown_nodes; i++) {
        double *at = table + i * node_size, *before = at - node_size, *after = at + node_size;
        at[curve] = 6
                    * ((after[values] - at[values]) / (after[node_spin] - at[node_spin])
                       - (at[values] - before[values]) / (at[node_spin] - before[node_spin]));
    }
    gsl_vector_view inner =
        gsl_vector_view_array_with_stride(table + node_size + curve, node_size, ringdown_nodes - 2);
    gsl_linalg_ldlt_band_svx(factors, &inner.vector);
}

void prt_build_model_tables(model_tables *tables, double *scratch) {
    double *table = tables->ringdown;
    for (int i = 0; i < ringdown_nodes; i++) {
        double *node = table + (size_t)i * node_size;
        node[node_spin] = ringdown_node_spin(i);
        node[node_frequency] = ringdown_frequency_nodes[i];
        node[node_damping] = ringdown_damping_nodes[i];
        node[node_frequency_curve] = node[node_damping_curve] = 0;
    }

    /* A row holds the diagonal element and the one below it. */
    for (int i = 1; i + 1 < ringdown_nodes; i++) {
        double *row = scratch + (size_t)(i - 1) * 2;
        row[0] = 2 * (ringdown_node_spin(i + 1) - ringdown_node_spin(i - 1));
        row[1] = ringdown_node_spin(i + 1) - ringdown_node_spin(i);
    }
    gsl_matrix_view band = gsl_matrix_view_array(scratch, ringdown_nodes - 2, 2);
    gsl_linalg_ldlt_band_decomp(&band.matrix);
    solve_curvature(table, &band.matrix, node_frequency, node_frequency_curve);
    solve_curvature(table, &band.matrix, node_damping, node_damping_curve);
}
