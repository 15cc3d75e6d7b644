/* Each source's weighted power, sum |h+|^2 w(f), in two ways: with the strain evaluated inside the
 * reducing kernel, and with the strain stored and then reduced by CUB. Usage: fused_reduction
 * [SOURCES] */
#include <phenomrt/device.cuh>
#include <phenomrt/phenomrt.h>

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <chrono>
#include <stdio.h>

enum { n = 4096, threads = 256, group = 4 };
static const prt_model model = PRT_IMRPHENOMPV2;

static __host__ __device__ double weighted_power(double2 h, double f_hz) {
    return (h.x * h.x + h.y * h.y) * f_hz;
}

/* A block takes a group of sources, so that a thread loads each bin once for all of them. The
 * compiler drops all the work that only hx needs. */
static __global__ void fused(const prt_prepared *prepared, int count, prt_tables tables,
                             double *sums) {
    __shared__ prt_prepared sources[group];
    __shared__ double partial[group][threads];
    __shared__ cub::BlockReduce<double, threads>::TempStorage storage;
    int first = blockIdx.x * group, members = min(count - first, (int)group);
    for (size_t word = threadIdx.x; word < members * sizeof *sources / sizeof(double);
         word += threads)
        ((double *)sources)[word] = ((const double *)&prepared[first])[word];
    for (int s = 0; s < members; s++)
        partial[s][threadIdx.x] = 0;
    __syncthreads();

    for (size_t i = threadIdx.x; i < tables.n; i += threads) {
        prt_bin bin = prt_device_bin(tables, i);
        double f_hz = tables.f_hz[i];
#pragma unroll 1
        for (int s = 0; s < members; s++)
            partial[s][threadIdx.x] +=
                weighted_power(prt_device_strain(model, sources[s], bin).plus, f_hz);
    }
    for (int s = 0; s < members; s++) {
        double sum = cub::BlockReduce<double, threads>(storage).Sum(partial[s][threadIdx.x]);
        if (threadIdx.x == 0)
            sums[first + s] = sum;
        __syncthreads();
    }
}

struct stored_power {
    const double2 *strain;
    const double *f_hz;
    __host__ __device__ double operator()(int i) const {
        return weighted_power(strain[i], f_hz[i % n]);
    }
};

struct row_start {
    __host__ __device__ int operator()(int row) const { return row * n; }
};

static void check(prt_context *ctx, prt_status status) {
    if (status == PRT_OK)
        return;
    fprintf(stderr, "%s\n", prt_last_error(ctx));
    exit(1);
}

template <typename Call> static double milliseconds(Call call) {
    const int repeats = 10;
    call();
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; i++)
        call();
    cudaDeviceSynchronize();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
               .count()
           / repeats;
}

int main(int argc, char **argv) {
    const int count = argc > 1 ? atoi(argv[1]) : 16384;
    prt_message why;
    prt_config config = prt_config_default();
    config.backend = PRT_BACKEND_CUDA;
    config.max_frequencies = n;
    config.max_batch = count;
    config.why = &why;
    prt_context *ctx = NULL;
    if (prt_create(&config, &ctx) != PRT_OK) {
        fprintf(stderr, "%s\n", why.text);
        return 1;
    }
    const prt_uniform_grid grid = {0.125, 20, 0};
    check(ctx, prt_set_uniform_grid(ctx, &grid, n));

    thrust::host_vector<prt_source> drawn(count, prt_source{});
    for (int i = 0; i < count; i++) {
        drawn[i].mass1_msun = 10 + 30.0 * i / count;
        drawn[i].mass2_msun = 8;
        drawn[i].spin1[0] = 0.4;
        drawn[i].distance_mpc = 400;
    }
    thrust::device_vector<prt_source> sources = drawn;
    thrust::device_vector<prt_prepared> prepared(count);
    thrust::device_vector<double2> strain((size_t)count * n);
    thrust::device_vector<double> fused_sums(count), stored_sums(count);

    prt_tables tables;
    double fused_ms = milliseconds([&] {
        check(ctx, prt_prepare_device(ctx, model, sources.data().get(), count,
                                      prepared.data().get(), &tables, NULL, NULL));
        fused<<<(count + group - 1) / group, threads>>>(prepared.data().get(), count, tables,
                                                        fused_sums.data().get());
    });

    prt_output output = {};
    output.h_plus = strain.data().get();
    auto values = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                  stored_power{strain.data().get(), tables.f_hz});
    auto starts = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), row_start{});
    size_t bytes = 0;
    cub::DeviceSegmentedReduce::Sum(NULL, bytes, values, stored_sums.data().get(), count, starts,
                                    starts + 1);
    thrust::device_vector<char> work(bytes);
    double stored_ms = milliseconds([&] {
        check(ctx,
              prt_waveform_device(ctx, model, sources.data().get(), count, &output, NULL, NULL));
        cub::DeviceSegmentedReduce::Sum(work.data().get(), bytes, values, stored_sums.data().get(),
                                        count, starts, starts + 1);
    });

    thrust::host_vector<double> a = fused_sums, b = stored_sums;
    int agreeing = 0;
    for (int i = 0; i < count; i++)
        agreeing += fabs(a[i] / b[i] - 1) < 1e-12;
    printf("%d sources of %d bins: fused %.3f ms, stored and reduced %.3f ms; %d sums agree\n",
           count, n, fused_ms, stored_ms, agreeing);
    prt_destroy(ctx);
    return agreeing != count;
}
