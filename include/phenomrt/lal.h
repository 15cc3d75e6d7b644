/** @file
 * An adapter to LALSuite's types, in the library `phenomrt::lal`, which is built when LALSimulation
 * is found. To switch, rename the call to XLALSimIMRPhenomPFrequencySequence and add a buffer. */
#ifndef PHENOMRT_LAL_H
#define PHENOMRT_LAL_H

#ifdef __cplusplus
extern "C" {
#endif

struct tagCOMPLEX16FrequencySeries;
struct tagLALDict;
struct tagREAL8Vector;

/** What is kept from one call to the next: a context with the automatic back end. */
typedef struct prt_lal_buffer prt_lal_buffer;

/** Creates a buffer for up to `n_freq_max` frequencies. `n_streams` of 0 or less means no streams.
 * On failure it raises an XLAL error and returns NULL. */
prt_lal_buffer *prt_lal_buffer_create(int n_freq_max, int n_streams);

/** Frees a buffer. NULL is allowed. */
void prt_lal_buffer_free(prt_lal_buffer *buffer);

/** XLALSimIMRPhenomPFrequencySequence, with its arguments, units and results, and a buffer.
 *
 * The caller destroys the two series. With a NULL buffer, the call makes a temporary one on the
 * CPU. `extra_params` may hold lambda1, lambda2, dQuadMon1 and dQuadMon2, and is not changed; any
 * other option in it that is not at its default is refused.
 * @return XLAL_SUCCESS; or XLAL_FAILURE, after raising an XLAL error and making no series. */
int prt_lal_phenomp_frequency_sequence(struct tagCOMPLEX16FrequencySeries **hptilde,
                                       struct tagCOMPLEX16FrequencySeries **hctilde,
                                       const struct tagREAL8Vector *freqs, double chi1_l,
                                       double chi2_l, double chip, double thetaJ, double m1_SI,
                                       double m2_SI, double distance, double alpha0, double phic,
                                       double f_ref, int IMRPhenomP_version, int NRTidal_version,
                                       struct tagLALDict *extra_params, prt_lal_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
