/** @file
 * The context: its limits, its arena and its back ends.
 *
 * A context serves one thread at a time. Contexts share nothing. Between prt_create() or
 * prt_init() and prt_destroy(), no call allocates. */
#ifndef PHENOMRT_CONTEXT_H
#define PHENOMRT_CONTEXT_H

#include "source.h"
#include "status.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The alignment, in bytes, of memory given to prt_init(). Arena sizes are multiples of it. */
#define PRT_ARENA_ALIGNMENT 4096

/** The largest prt_config::n_streams. */
#define PRT_MAX_STREAMS 32

/** The largest prt_config::n_threads. */
#define PRT_MAX_THREADS 1024

/** The largest prt_config::n_registered. */
#define PRT_MAX_REGISTERED 16

/** An opaque handle. It lives at the start of its own arena. */
typedef struct prt_context prt_context;

/** Where waveforms are computed. */
typedef enum prt_backend {
    PRT_BACKEND_AUTO, /**< The CPU, or a GPU if there is a usable one and ::prt_thresholds favour
                         it. */
    PRT_BACKEND_CPU,  /**< The CPU. No CUDA call is ever made. */
    PRT_BACKEND_CUDA  /**< The GPU. Init fails if there is none. */
} prt_backend;

/** The CPU's instruction set. */
typedef enum prt_isa {
    PRT_ISA_AUTO,     /**< The widest that the processor has. */
    PRT_ISA_PORTABLE, /**< Any processor. */
    PRT_ISA_AVX2,     /**< x86-64 with AVX2 and FMA. */
    PRT_ISA_AVX512    /**< x86-64 with AVX-512 F and DQ. */
} prt_isa;

/** How threads wait, for the GPU and for work. */
typedef enum prt_wait_mode {
    PRT_WAIT_AUTO, /**< The caller spins; idle workers spin for a moment and then sleep. */
    PRT_WAIT_SPIN, /**< Nobody sleeps: the lowest latency, at one busy core per thread. */
    PRT_WAIT_BLOCK /**< Everybody sleeps. A wait for the GPU ends up to 0.1 ms late. */
} prt_wait_mode;

/** A range of memory. */
typedef struct prt_region {
    void *start;  /**< Its first byte. */
    size_t bytes; /**< Its size. */
} prt_region;

/** Limits and options. Start from prt_config_default(). */
typedef struct prt_config {
    size_t max_frequencies; /**< The longest grid. Default 65536. */
    size_t max_batch;       /**< The most sources in one call. Default 1. */
    int n_streams;          /**< How many submitted jobs can be in flight; each has a host buffer.
                                 With 0 there is one, and the copy from the GPU into ordinary
                                 memory does not overlap the computing. Default 1. */
    int n_threads;       /**< CPU threads, counting the caller's. Default 1, which starts none. */
    prt_backend backend; /**< Default ::PRT_BACKEND_AUTO. */
    int device;          /**< The CUDA device's index. Default 0. */
    prt_isa isa;         /**< Default ::PRT_ISA_AUTO. */
    size_t buffer_rows;  /**< Waveforms in each prt_host_buffer(); may be 0. Default 1. */
    size_t device_rows;  /**< Waveforms in prt_device_buffer(); may be 0. Default 1. */
    const prt_region *registered; /**< The caller's memory, to be pinned so that the GPU writes
                                       straight into it. It must outlive the context. */
    size_t n_registered;          /**< The number of those regions. Default 0. */
    bool lock_memory;             /**< Keeps the host arena from being paged out. Default false. */
    prt_wait_mode wait;           /**< Default ::PRT_WAIT_AUTO. */
    /** Room for likelihoods. Default NULL: none. */
    const struct prt_likelihood_limits *likelihood;
    /** Room for the matched filter. Default NULL: none. */
    const struct prt_filter_limits *filter;
    prt_message *why; /**< Where to explain a failure to size or create. Default NULL. */
} prt_config;

/** The size of an arena. */
typedef struct prt_arena_bytes {
    size_t host;   /**< Of the host block. */
    size_t device; /**< Of the device block; 0 if no GPU can be used. */
} prt_arena_bytes;

/** What a context was given at init, and what it did last. */
typedef struct prt_info {
    prt_isa isa;              /**< The instruction set in use. */
    bool has_gpu;             /**< Whether it holds a GPU. */
    char gpu_name[64];        /**< That GPU's name, or an empty string. */
    prt_arena_bytes arena;    /**< The memory in use. */
    size_t n_frequencies;     /**< The length of the present grid. */
    prt_backend last_backend; /**< Where the latest call ran; ::PRT_BACKEND_AUTO before any. */
} prt_info;

/** The work from which ::PRT_BACKEND_AUTO uses the GPU. A waveform's work is its number of non-zero
 * bins. A batch's is its number of sources times the length of the grid plus ::PRT_SETUP_WORK. */
typedef struct prt_thresholds {
    size_t pinned;         /**< For one waveform into a host buffer or registered memory. */
    size_t ordinary;       /**< For one waveform into any other memory. */
    size_t batch_pinned;   /**< For a batch into a host buffer or registered memory. */
    size_t batch_ordinary; /**< For a batch into any other memory. */
} prt_thresholds;

/** The work of setting up one source of a batch, in bins. */
#define PRT_SETUP_WORK 64

/** The default configuration. */
prt_config prt_config_default(void);

/** The most memory that `config` needs. Makes no CUDA call. */
prt_status prt_arena_size(const prt_config *config, prt_arena_bytes *size);

/** Creates a context in memory of its own. On failure `*ctx` is NULL. */
prt_status prt_create(const prt_config *config, prt_context **ctx);

/** Creates a context in the caller's memory, which must outlive it.
 * @param config The limits and options.
 * @param host At least prt_arena_bytes::host, aligned to ::PRT_ARENA_ALIGNMENT.
 * @param device At least prt_arena_bytes::device, from cudaMalloc; or `{NULL, 0}`, for the library
 * to allocate it if it needs it.
 * @param ctx Receives the context, or NULL on failure. */
prt_status prt_init(const prt_config *config, prt_region host, prt_region device,
                    prt_context **ctx);

/** Waits for the context's work, and releases what init took. NULL is allowed. */
void prt_destroy(prt_context *ctx);

/** The reason for the context's latest status other than ::PRT_OK. */
const char *prt_last_error(const prt_context *ctx);

/** Describes a context. */
prt_status prt_get_info(const prt_context *ctx, prt_info *info);

/** "portable", "avx2", "avx512" or "auto"; NULL for any other value. */
const char *prt_isa_name(prt_isa isa);

/** Whether this build and this processor have an instruction set. */
bool prt_isa_available(prt_isa isa);

/** The number of CUDA devices. This initialises CUDA. If there is none, `why` (or NULL) says why.
 */
int prt_gpu_count(prt_message *why);

/** One of the arena's host buffers, pinned if there is a GPU. Each of `h_plus` and `h_cross` holds
 * `buffer_rows` times `max_frequencies` complex doubles, and is written only when it is passed as
 * an output. `index` is below `n_streams`, or 0. */
prt_status prt_host_buffer(prt_context *ctx, int index, void **h_plus, void **h_cross);

/** The arena's device buffer: `device_rows` times `max_frequencies` complex doubles in each. */
prt_status prt_device_buffer(prt_context *ctx, void **h_plus, void **h_cross);

/** Reads a model's thresholds. */
prt_status prt_get_thresholds(prt_context *ctx, prt_model model, prt_thresholds *thresholds);

/** Sets a model's thresholds. 0 means always the GPU, and SIZE_MAX never. */
prt_status prt_set_thresholds(prt_context *ctx, prt_model model, const prt_thresholds *thresholds);

/** Times both back ends on this machine, and sets every model's thresholds to where they cross.
 * It takes a few seconds, and covers sizes up to the context's limits and to one host buffer.
 * The context must have ::PRT_BACKEND_AUTO and a GPU. Call it before setting frequencies: it leaves
 * the context without any, and overwrites host buffer 0 and `scratch`.
 * @param ctx The context.
 * @param scratch Ordinary memory, aligned for doubles. Sizes are covered up to a 32nd of its bytes.
 */
prt_status prt_calibrate(prt_context *ctx, prt_region scratch);

#ifdef __cplusplus
}
#endif

#endif
