#include "choice.h"

#include "message.h"
#include "models.h"

/* The work at which the CPU's time per bin has made up for the GPU's fixed cost. */
static size_t break_even(double cpu_ns_per_bin, double gpu_ns_per_bin, double gpu_fixed_ns) {
    double gain = cpu_ns_per_bin - gpu_ns_per_bin;
    return gain > 0 ? (size_t)(gpu_fixed_ns / gain) : SIZE_MAX;
}

/* The figures are those of an H100 on PCIe 5 and its host; prt_calibrate() measures others. */
prt_thresholds prt_default_thresholds(const prt_context *ctx, prt_model model) {
    static const double slowdown[] = {
        [PRT_ISA_PORTABLE] = 4, [PRT_ISA_AVX2] = 1.5, [PRT_ISA_AVX512] = 1};
    const double bus_ns = 0.61, copy_ns = 3.1, launch_ns = 10e3, set_up_ns = 15e3;
    double core_ns = prt_model_row(model)->cost * slowdown[ctx->config.isa];
    double cpu_ns = core_ns / ctx->config.n_threads;
    /* Past its cache one core is held to the speed of memory, whatever the model. */
    size_t memory_bound = ctx->config.n_threads == 1 ? 100000 : SIZE_MAX;
    return (prt_thresholds){
        .pinned = break_even(cpu_ns, bus_ns, launch_ns),
        .ordinary = at_most(break_even(cpu_ns, copy_ns, launch_ns), memory_bound),
        .batch_pinned = break_even(cpu_ns, bus_ns, launch_ns + set_up_ns),
        .batch_ordinary =
            at_most(break_even(cpu_ns, copy_ns, launch_ns + set_up_ns), memory_bound)};
}

static prt_backend choose(const prt_context *ctx, size_t work, size_t threshold) {
    bool on_gpu =
        ctx->config.backend == PRT_BACKEND_CUDA || (work >= threshold && threshold != SIZE_MAX);
    return on_gpu ? PRT_BACKEND_CUDA : PRT_BACKEND_CPU;
}

prt_backend prt_choose_for_single(const prt_context *ctx, const job *j,
                                  const prt_prepared *prepared) {
    if (!ctx->gpu_backend)
        return PRT_BACKEND_CPU;
    const prt_thresholds *t = &ctx->thresholds[j->recipe.model];
    bin_range band = prt_band_bins(&ctx->grid, prepared);
    return choose(ctx, band.end - band.begin, j->pinned ? t->pinned : t->ordinary);
}

prt_backend prt_choose_for_batch(const prt_context *ctx, const job *j) {
    if (!ctx->gpu_backend)
        return PRT_BACKEND_CPU;
    if (j->sources_on_device)
        return PRT_BACKEND_CUDA;
    const prt_thresholds *t = &ctx->thresholds[j->recipe.model];
    return choose(ctx, j->count * (ctx->grid.tables.n + PRT_SETUP_WORK),
                  j->pinned ? t->batch_pinned : t->batch_ordinary);
}

static prt_status check_request(prt_context *ctx, prt_model model,
                                const prt_thresholds *thresholds) {
    TRY(prt_enter(ctx));
    FAIL_IF_NULL(&ctx->error, thresholds);
    return prt_check_model(model, &ctx->error);
}

prt_status prt_get_thresholds(prt_context *ctx, prt_model model, prt_thresholds *thresholds) {
    TRY(check_request(ctx, model, thresholds));
    *thresholds = ctx->thresholds[model];
    return PRT_OK;
}

prt_status prt_set_thresholds(prt_context *ctx, prt_model model, const prt_thresholds *thresholds) {
    TRY(check_request(ctx, model, thresholds));
    ctx->thresholds[model] = *thresholds;
    return PRT_OK;
}
