// The headers compile as C++, and std::complex serves as the output.
#include <phenomrt/lal.h>
#include <phenomrt/phenomrt.h>

#include <complex>
#include <vector>

int main() {
    const std::vector<double> f_hz = {20, 30};
    std::vector<std::complex<double>> h_plus(f_hz.size()), h_cross(f_hz.size());
    prt_source source = {};
    source.mass1_msun = 36;
    source.mass2_msun = 29;
    source.spin1[0] = 0.3;
    source.spin1[2] = 0.1;
    source.distance_mpc = 400;
    source.inclination = 0.5;

    const prt_config config = prt_config_default();
    prt_context *ctx = nullptr;
    bool computed =
        prt_create(&config, &ctx) == PRT_OK
        && prt_set_frequencies(ctx, f_hz.data(), f_hz.size()) == PRT_OK
        && prt_waveform(ctx, PRT_IMRPHENOMPV2, &source, h_plus.data(), h_cross.data()) == PRT_OK;
    prt_destroy(ctx);
    const std::complex<double> lalsimulation(3.54227437e-23, 2.84878846e-23);
    return computed && std::abs(h_plus[1] / lalsimulation - 1.0) < 1e-8 ? 0 : 1;
}
