/* The back ends by name: "portable", "avx2", "avx512" and "cuda". */
#ifndef PRT_TEST_BACKENDS_H
#define PRT_TEST_BACKENDS_H

#include <phenomrt/phenomrt.h>

enum { backend_count = 4 };
extern const char *const backend_names[backend_count];

/* The default configuration, forced to that back end. */
prt_config config_for(const char *backend);

/* NULL if this machine runs the back end, and otherwise the reason why not. */
const char *why_unavailable(const char *backend);

/* What all processes hold on the GPU, if the configuration asks for one; otherwise 0. */
size_t device_bytes_in_use(prt_config config);

/* These end the program on failure. */
prt_context *must_create(prt_config config);
void must_succeed(const prt_context *ctx, prt_status status);
void *must_allocate(size_t count, size_t size); /* zeroed, and with its pages touched */

#endif
