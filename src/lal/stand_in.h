/* The context that stands in for a NULL buffer. */
#ifndef PRT_LAL_STAND_IN_H
#define PRT_LAL_STAND_IN_H

#include <phenomrt/phenomrt.h>

/* A context on the CPU for one waveform, which the caller releases with free().
 * On failure it raises an XLAL error and returns NULL. */
prt_context *prt_lal_stand_in(size_t n_frequencies);

#endif
