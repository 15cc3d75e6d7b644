/** @file
 * The matched filter, which is a library of its own: `phenomrt::filter`, or `phenomrt-filter.pc`.
 *
 * For data d, a one-sided PSD S and a template's plus polarisation h, sample j of the SNR series is
 * 4 df sum(conj(h) d exp(2 pi i j k / n_samples) / S) / sigma over the bins k, and sigma^2 is
 * 4 df sum(|h|^2 / S). These are PyCBC's conventions. The template's phase is computed in double
 * precision, and the filter in single precision at any scale of strain, PSD or distance.
 *
 * The filter runs on the context's GPU if it has one. With ::PRT_BACKEND_AUTO it runs on the CPU if
 * cuFFT cannot be loaded. */
#ifndef PHENOMRT_FILTER_H
#define PHENOMRT_FILTER_H

#include "waveform.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The smallest prt_filter_limits::n_samples. */
#define PRT_FILTER_MIN_SAMPLES 2048

/** The largest prt_filter_limits::n_samples. */
#define PRT_FILTER_MAX_SAMPLES 16777216

/** Room for the filter, for prt_config::filter. Start from prt_filter_limits_default(). */
typedef struct prt_filter_limits {
    const struct prt_component *component; /**< Private. */
    size_t n_samples;   /**< The length of an SNR series: a power of two. Default 16384. */
    size_t max_windows; /**< The most windows that a ::prt_peak_rule may make. Default 1024. */
    size_t max_kept;    /**< Slots for kept templates, of 4 `n_samples` bytes each. Default 0. */
    size_t gpu_group;   /**< Templates in one GPU transform, up to 1024. Each takes 16 `n_samples`
                             bytes on each of up to four streams. Default 0: from 2^21 samples'
                             worth for the shortest series to 2^25 for long ones. */
} prt_filter_limits;

/** Which samples are peaks. The samples from `begin` to `end` are cut into windows. A window's
 * loudest sample is a peak if it is over the threshold and neither neighbouring window has a louder
 * one; of equals, the earliest counts as louder. All zeros asks for the loudest sample of all. */
typedef struct prt_peak_rule {
    double threshold; /**< The SNR that a peak must exceed. */
    size_t begin;     /**< The first sample to look at. */
    size_t end;       /**< One past the last; 0 means `n_samples`. */
    size_t window;    /**< Samples in a window; 0 means all of them. */
} prt_peak_rule;

/** A peak of an SNR series. */
typedef struct prt_peak {
    size_t index;  /**< Its template's place among those of the call. */
    size_t sample; /**< Its place in the series. */
    double time_s; /**< The same in seconds from the start of the data. */
    double snr;    /**< The modulus of the series there. */
    double phase;  /**< Its argument, in radians. */
} prt_peak;

/** Where results go, all in host memory. Any array may be NULL. */
typedef struct prt_filter_output {
    prt_peak *peaks;      /**< The peaks, by template and then by time. */
    size_t max_peaks;     /**< Room in `peaks`. A template has at most one per two windows, rounded
                               up. With too little room, the call fills it and all the rest of the
                               output, and returns ::PRT_ERROR_LIMIT. */
    size_t n_peaks;       /**< Receives the number of peaks found. */
    void *series;         /**< A row of `n_samples` complex floats for each template. */
    double *sigma;        /**< Each template's norm: its optimal SNR at its own distance. */
    prt_status *statuses; /**< Each template's status. */
} prt_filter_output;

/** The default limits. */
prt_filter_limits prt_filter_limits_default(void);

/** Loads a segment of data and its PSD, and copies them. On failure the old ones stay.
 *
 * Both lie on the context's grid, which prt_set_uniform_grid() has given up to `n_samples` / 2 + 1
 * bins. The filter uses the bins with floor(f_min / df) <= k < floor(f_max / df), and never 0 Hz or
 * the Nyquist frequency. The other bins are not read.
 * @param ctx A context with room for the filter.
 * @param data Complex doubles: the Fourier transform of the strain, in strain per Hz.
 * @param psd Above zero. Infinity leaves a bin out. */
prt_status prt_filter_set_data(prt_context *ctx, const void *data, const double *psd);

/** Makes each template and filters the data with it. A template that fails, or has no power in the
 * bins in use, gets zeros and no peaks and spoils no other; the call then returns
 * ::PRT_SOME_FAILED, with a message about the first such template.
 * @param ctx The context, with the grid that its data were loaded on.
 * @param model The model.
 * @param templates In host memory. Their antenna patterns are not used.
 * @param count Any number; prt_config::max_batch does not limit it.
 * @param rule Which peaks to find, or NULL for none.
 * @param output Where results go. */
prt_status prt_filter(prt_context *ctx, prt_model model, const prt_source *templates, size_t count,
                      const prt_peak_rule *rule, prt_filter_output *output);

/** Makes templates on the context's grid, and keeps them in the arena for any data and PSD on that
 * grid. Failures are reported as by prt_filter(), and again whenever their slots are used.
 * @param ctx The context.
 * @param model The model, which may differ from call to call.
 * @param templates In host memory.
 * @param count How many.
 * @param first_slot Where the first goes. The slots end at prt_filter_limits::max_kept.
 * @param statuses Receives each template's status; may be NULL. */
prt_status prt_filter_keep(prt_context *ctx, prt_model model, const prt_source *templates,
                           size_t count, size_t first_slot, prt_status *statuses);

/** prt_filter() with the `count` kept templates from `first_slot`. */
prt_status prt_filter_kept(prt_context *ctx, size_t first_slot, size_t count,
                           const prt_peak_rule *rule, prt_filter_output *output);

#ifdef __cplusplus
}
#endif

#endif
