#include "config.h"

#include "arena.h"
#include "message.h"

prt_config prt_config_default(void) {
    return (prt_config){.max_frequencies = 1 << 16,
                        .max_batch = 1,
                        .n_streams = 1,
                        .n_threads = 1,
                        .buffer_rows = 1,
                        .device_rows = 1};
}

static prt_status check_int(prt_message *why, const char *name, int value, int low, int high) {
    if (value >= low && value <= high)
        return PRT_OK;
    return prt_fail(why, PRT_ERROR_ARGUMENT, "%s is %d: it must be from %d to %d", name, value, low,
                    high);
}

static prt_status check_config(const prt_config *config) {
    prt_message *why = config->why;
    TRY(prt_check_size(why, "max_frequencies", config->max_frequencies, 1, longest_grid));
    TRY(prt_check_size(why, "max_batch", config->max_batch, 1, longest_grid));
    TRY(prt_check_size(why, "n_registered", config->n_registered, 0, PRT_MAX_REGISTERED));
    TRY(check_int(why, "n_streams", config->n_streams, 0, PRT_MAX_STREAMS));
    TRY(check_int(why, "n_threads", config->n_threads, 1, PRT_MAX_THREADS));
    TRY(check_int(why, "backend", (int)config->backend, PRT_BACKEND_AUTO, PRT_BACKEND_CUDA));
    TRY(check_int(why, "device", config->device, 0, INT32_MAX));
    TRY(check_int(why, "isa", (int)config->isa, PRT_ISA_AUTO, PRT_ISA_AVX512));
    TRY(check_int(why, "wait", (int)config->wait, PRT_WAIT_AUTO, PRT_WAIT_BLOCK));
    for (size_t i = 0; i < config->n_registered; i++)
        if (!config->registered || !config->registered[i].start || config->registered[i].bytes == 0)
            return prt_fail(why, PRT_ERROR_ARGUMENT, "registered region %zu is NULL or empty", i);
    return PRT_OK;
}

static prt_status choose_kernels(prt_context *draft, prt_message *why) {
    prt_isa isa = draft->config.isa;
    if (isa == PRT_ISA_AUTO)
        for (isa = PRT_ISA_AVX512; !prt_isa_available(isa);)
            isa--;
    if (!prt_isa_available(isa))
        return prt_fail(why, PRT_ERROR_UNAVAILABLE, "isa is %s, which this processor lacks",
                        prt_isa_name(isa));
    draft->config.isa = isa;
    draft->kernels = PRT_FOR_ISA(isa, prt_kernels);
    return PRT_OK;
}

int prt_gpu_count(prt_message *why) {
    if (prt_gpu_backend())
        return prt_gpu_backend()->count(why);
    prt_fail(why, PRT_ERROR_UNAVAILABLE, "no GPU can be used: phenomrt was built without CUDA");
    return 0;
}

/* With no GPU at all the automatic back end is the CPU. A wrong index is an error either way. */
static prt_status choose_gpu(prt_context *draft, prt_message *why) {
    prt_message absence = {""};
    int count = prt_gpu_count(&absence);
    if (count == 0 && draft->config.backend == PRT_BACKEND_CUDA)
        return prt_fail(why, PRT_ERROR_UNAVAILABLE, "%s", absence.text);
    if (count == 0)
        draft->gpu_backend = NULL;
    else if (draft->config.device >= count)
        return prt_fail(why, PRT_ERROR_UNAVAILABLE, "device is %d, but there are only %d GPUs",
                        draft->config.device, count);
    return PRT_OK;
}

static prt_status adopt_part(context_part *part, const char *name, const void *limits,
                             const prt_config *config) {
    if (!limits)
        return PRT_OK;
    part->limits = limits;
    part->component = *(const prt_component *const *)limits;
    if (!part->component)
        return prt_fail(config->why, PRT_ERROR_ARGUMENT,
                        "%s must start from prt_%s_limits_default()", name, name);
    return part->component->check(limits, config, config->why);
}

prt_status prt_draft_context(const prt_config *config, bool probe, prt_context *draft) {
    FAIL_IF_NULL(NULL, config);
    TRY(check_config(config));
    memset(draft, 0, sizeof *draft);
    draft->config = *config;
    draft->config.registered = NULL;
    draft->config.likelihood = NULL;
    draft->config.filter = NULL;
    draft->config.why = NULL;
    TRY(adopt_part(&draft->parts[likelihood_part], "likelihood", config->likelihood, config));
    TRY(adopt_part(&draft->parts[filter_part], "filter", config->filter, config));
    draft->pool.stack_bytes = config->n_threads > 1 ? prt_pool_stack_bytes() : 0;
    if (config->backend != PRT_BACKEND_CPU)
        draft->gpu_backend = prt_gpu_backend();
    if (probe)
        TRY(choose_kernels(draft, config->why));
    if (probe && config->backend != PRT_BACKEND_CPU)
        TRY(choose_gpu(draft, config->why));
    if (!prt_lay_out(draft, NULL, NULL))
        return prt_fail(
            config->why, PRT_ERROR_ARGUMENT,
            "the arena's size overflows: lower max_frequencies, buffer_rows or device_rows");
    return PRT_OK;
}

prt_status prt_arena_size(const prt_config *config, prt_arena_bytes *size) {
    prt_context draft;
    TRY(prt_draft_context(config, false, &draft));
    FAIL_IF_NULL(config->why, size);
    *size = draft.size;
    return PRT_OK;
}
