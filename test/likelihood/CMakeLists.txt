add_library(scenes STATIC scene.c)
target_link_libraries(scenes PUBLIC support)

add_suite(detector ON portable)
add_suite(likelihood TOOLS initcheck synccheck LIBRARIES scenes GSL::gsl)
add_suite(likelihood_contract LIBRARIES scenes allocations)

add_executable(bench_likelihood bench.c)
target_link_libraries(bench_likelihood scenes timing)
