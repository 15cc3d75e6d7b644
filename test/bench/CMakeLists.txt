add_library(timing STATIC timing.c)
target_include_directories(timing PUBLIC .)
target_link_libraries(timing PUBLIC support)

if(TARGET oracle)
  add_executable(bench_single single.c)
  target_link_libraries(bench_single timing oracle)
endif()
