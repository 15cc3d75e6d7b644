/** @file
 * Frequency grids, and waveforms into host memory.
 *
 * Strain is stored as pairs of real and imaginary parts, so an array of `double complex`,
 * `std::complex<double>` or `double[2]` serves. */
#ifndef PHENOMRT_WAVEFORM_H
#define PHENOMRT_WAVEFORM_H

#include "context.h"
#include "source.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The type of the stored numbers. The phase is always computed in double precision. */
typedef enum prt_precision {
    PRT_DOUBLE, /**< Complex doubles. */
    PRT_SINGLE  /**< Complex floats. */
} prt_precision;

/** Where strain goes and in what form. Zero is the default for every option. */
typedef struct prt_output {
    void *h_plus;            /**< The plus polarisation: one row per source. */
    void *h_cross;           /**< The cross polarisation, or NULL for none. */
    prt_precision precision; /**< The type of the elements. */
    double scale;            /**< Multiplies the strain; 0 means 1. */
    bool detector;           /**< Stores F+ h+ + Fx hx in `h_plus`, with each source's antenna
                                  patterns. `h_cross` must be NULL. */
    size_t stride;           /**< Elements from one row to the next; 0 means the grid's length. */
} prt_output;

/** Sets the frequencies of the calls that follow, and copies them. They ascend, may repeat, and lie
 * between 1e-12 and 1e12 Hz, but for leading zeros, where the strain is zero. On failure the grid
 * stays as it was. It first waits for any work that the context has on the GPU. */
prt_status prt_set_frequencies(prt_context *ctx, const double *f_hz, size_t n);

/** Like prt_set_frequencies(), for the `n` frequencies 0, delta_f, 2 delta_f and so on. The bins
 * that LALSimulation's ChooseFDWaveform leaves empty are zero. prt_uniform_length() gives its `n`;
 * any other `n` pads or truncates its result. The tables are kept, and nothing is waited for, if
 * the spacing is as before and `n` no larger. */
prt_status prt_set_uniform_grid(prt_context *ctx, const prt_uniform_grid *grid, size_t n);

/** Computes one source's polarisations as complex doubles. `h_cross` may be NULL. */
prt_status prt_waveform(prt_context *ctx, prt_model model, const prt_source *source, void *h_plus,
                        void *h_cross);

/** prt_waveform() with options for the output. */
prt_status prt_waveform_into(prt_context *ctx, prt_model model, const prt_source *source,
                             const prt_output *output);

/** prt_waveform_into() from a precessing model's own parameters. */
prt_status prt_phenomp_waveform(prt_context *ctx, prt_model model, const prt_phenomp_source *source,
                                const prt_output *output);

/** Computes one row per source. A source that fails gets zeros and spoils no other; the call then
 * returns ::PRT_SOME_FAILED, with a message about the first such source.
 * @param ctx The context.
 * @param model The model.
 * @param sources In host memory or, if the context has a GPU, in that GPU's memory. The call
 * follows none of the caller's streams, so whatever writes them there must have finished.
 * @param count Up to `max_batch`; may be 0.
 * @param output In host memory.
 * @param statuses Receives each source's status, in host memory; may be NULL. */
prt_status prt_waveform_batch(prt_context *ctx, prt_model model, const prt_source *sources,
                              size_t count, const prt_output *output, prt_status *statuses);

#ifdef __cplusplus
}
#endif

#endif
