/* Random sources against LALSimulation, on every back end that this machine has, singly and in
 * batches. Prints the errors, and fails if one is over its bound. Usage: accuracy [DRAWS] */
#include "backends.h"
#include "oracle.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { bins = 256, paths = 2 * backend_count };

static const struct {
    population sources;
    double bound;
    bool allows_for_noise;
} cases[] = {{{"from 10 Msun, 20 Hz, q to 18", 10, 300, 18, 20}, 1e-10, false},
             {{"from 2 Msun, 5 Hz, q to 100", 2, 100, 100, 5}, 1e-9, true}};

/* What moving each mass by one ulp, up or down, does to LALSimulation itself. A single direction
 * would not do: one time in twenty it is lost in the conversion to kilograms. */
static double reference_noise(prt_model model, const prt_source *s, const double *f_hz,
                              const double complex *expected) {
    double noise = 0;
    for (int directions = 0; directions < 4; directions++) {
        double complex strain[2 * bins];
        prt_source moved = *s;
        moved.mass1_msun = nextafter(s->mass1_msun, directions & 1 ? INFINITY : 0);
        moved.mass2_msun = nextafter(s->mass2_msun, directions & 2 ? INFINITY : 0);
        if (oracle_sequence(model, &moved, f_hz, bins, strain))
            noise = fmax(noise, relative_error(strain, expected, 2 * bins));
    }
    return noise;
}

static double error_on(prt_context *ctx, bool batch, prt_model model, const prt_source *s,
                       const double *f_hz, const double complex *expected) {
    double complex found[2 * bins];
    prt_output output = {.h_plus = found, .h_cross = found + bins};
    must_succeed(ctx, prt_set_frequencies(ctx, f_hz, bins));
    must_succeed(ctx, batch ? prt_waveform_batch(ctx, model, s, 1, &output, NULL)
                            : prt_waveform_into(ctx, model, s, &output));
    return relative_error(found, expected, 2 * bins);
}

static size_t sweep(prt_context *const contexts[], prt_model model, size_t which, size_t draws) {
    generator g = {1000 * which + model};
    double *errors = must_allocate(paths * draws, sizeof *errors), of_bound[paths] = {0};
    size_t failures = 0;
    for (size_t draw = 0; draw < draws; draw++) {
        prt_source s = random_source(&g, model, &cases[which].sources);
        double f_hz[bins], f_min_hz = cases[which].sources.f_min_hz, f_end_hz = 0;
        double complex expected[2 * bins];
        must_succeed(NULL, prt_end_frequency(model, &s, &f_end_hz, NULL));
        (draw % 2 ? linear_grid : log_grid)(f_hz, bins, f_min_hz,
                                            fmax(1.05 * f_end_hz, 2 * f_min_hz));
        if (!oracle_sequence(model, &s, f_hz, bins, expected))
            must_succeed(NULL, PRT_ERROR_PARAMETER);
        double bound = cases[which].bound;
        if (cases[which].allows_for_noise)
            bound = fmax(bound, 20 * reference_noise(model, &s, f_hz, expected));
        for (size_t path = 0; path < paths; path++) {
            if (!contexts[path / 2])
                continue;
            double error = errors[path * draws + draw] =
                error_on(contexts[path / 2], path % 2, model, &s, f_hz, expected);
            of_bound[path] = fmax(of_bound[path], error / bound);
            if (error > bound && failures++ < 5)
                printf("FAILED draw %zu: %.1e; masses %g %g, spins along z %g %g, lambdas %g %g\n",
                       draw, error, s.mass1_msun, s.mass2_msun, s.spin1[2], s.spin2[2], s.lambda1,
                       s.lambda2);
        }
    }
    for (size_t backend = 0; backend < backend_count; backend++) {
        double *both = errors + 2 * backend * draws;
        if (contexts[backend])
            printf("%-23s %-9s %8.1e %8.1e %8.3f\n", prt_model_name(model), backend_names[backend],
                   quantile(both, 2 * draws, 0.5), quantile(both, 2 * draws, 1),
                   fmax(of_bound[2 * backend], of_bound[2 * backend + 1]));
    }
    free(errors);
    return failures;
}

int main(int argc, char **argv) {
    size_t draws = argc > 1 ? strtoul(argv[1], NULL, 10) : 3000, failures = 0;
    prt_context *contexts[backend_count] = {NULL};
    for (size_t i = 0; i < backend_count; i++) {
        if (why_unavailable(backend_names[i]))
            printf("skipping %s: %s\n", backend_names[i], why_unavailable(backend_names[i]));
        else
            contexts[i] = must_create(config_for(backend_names[i]));
    }
    for (size_t which = 0; which < sizeof cases / sizeof *cases; which++) {
        printf("\n%zu sources %s\n%-33s %8s %8s %8s\n", draws, cases[which].sources.name,
               "relative L2 error", "median", "worst", "of bound");
        for (prt_model model = 0; model < PRT_MODEL_COUNT; model++)
            failures += sweep(contexts, model, which, draws);
    }
    for (size_t i = 0; i < backend_count; i++)
        prt_destroy(contexts[i]);
    printf("\n%zu results over their bound\n", failures);
    return failures > 0;
}
