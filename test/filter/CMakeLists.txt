if(NOT TARGET phenomrt_filter)
  return()
endif()

add_library(filter_scene STATIC scene.c)
target_link_libraries(filter_scene PUBLIC harness arbitrary_filter GSL::gsl)

add_suite(filter_values LIBRARIES filter_scene)
add_suite(filter_errors TOOLS initcheck synccheck LIBRARIES filter_scene)
add_suite(filter_resources LIBRARIES filter_scene allocations ${FFTWF_LIBRARY} NOT_UNDER compute-sanitizer)
target_include_directories(test_filter_resources SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})

add_executable(bench_filter bench.c)
target_link_libraries(bench_filter timing phenomrt_filter)
