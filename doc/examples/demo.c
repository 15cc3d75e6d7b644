/* A GW150914-like waveform: create a context, set the frequencies, and call as often as wanted. */
#include <phenomrt/phenomrt.h>

#include <complex.h>
#include <stdio.h>
#include <time.h>

enum { n = 2001, calls = 2000 };

static double seconds(void) {
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void) {
    static double f_hz[n];
    static double complex h_plus[n], h_cross[n];
    for (int i = 0; i < n; i++)
        f_hz[i] = 20 + 0.25 * i;

    prt_message why;
    prt_config config = prt_config_default();
    config.max_frequencies = n;
    config.why = &why;
    prt_context *ctx = NULL;
    if (prt_create(&config, &ctx) != PRT_OK) {
        (void)fprintf(stderr, "%s\n", why.text);
        return 1;
    }

    prt_source source = {.mass1_msun = 36,
                         .mass2_msun = 29,
                         .spin1 = {0.3, 0, 0.1},
                         .distance_mpc = 400,
                         .inclination = 0.5,
                         .f_ref_hz = 20};
    prt_status status = prt_set_frequencies(ctx, f_hz, n);
    double start = seconds();
    for (int call = 0; call < calls && status == PRT_OK; call++)
        status = prt_waveform(ctx, PRT_IMRPHENOMPV2, &source, h_plus, h_cross);
    double elapsed = seconds() - start;

    if (status == PRT_OK) {
        prt_info info;
        prt_get_info(ctx, &info);
        printf("IMRPhenomPv2, 36 + 29 solar masses at 400 Mpc\nback end: %s\n",
               info.last_backend == PRT_BACKEND_CUDA ? info.gpu_name : prt_isa_name(info.isa));
        for (int i = 0; i < n; i += 500)
            printf("%4.0f Hz   h+ %+.6e %+.6ei   hx %+.6e %+.6ei\n", f_hz[i], creal(h_plus[i]),
                   cimag(h_plus[i]), creal(h_cross[i]), cimag(h_cross[i]));
        printf("%.1f us a call, for %d frequencies\n", 1e6 * elapsed / calls, n);
    } else {
        (void)fprintf(stderr, "%s\n", prt_last_error(ctx));
    }
    prt_destroy(ctx);
    return status != PRT_OK;
}
