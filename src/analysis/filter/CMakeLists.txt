# The matched filter is built when single-precision FFTW is found; CMAKE_PREFIX_PATH can say where.
find_path(FFTW_INCLUDE_DIR fftw3.h)
find_library(FFTWF_LIBRARY fftw3f)
find_library(FFTWF_THREADS_LIBRARY fftw3f_threads) # for the lock around FFTW's planner
if(NOT (FFTW_INCLUDE_DIR AND FFTWF_LIBRARY AND FFTWF_THREADS_LIBRARY))
  message(STATUS "phenomrt: matched filter OFF")
  return()
endif()
message(STATUS "phenomrt: matched filter ON")

# Python's module gets a copy of FFTW to itself where there are archives that it can hold. It then
# needs no FFTW to load, and is not affected by the thread count that PyCBC sets for its own plans.
set(fftw ${FFTWF_THREADS_LIBRARY} ${FFTWF_LIBRARY})
if(SKBUILD)
  include(CheckCSourceCompiles)
  list(TRANSFORM fftw REPLACE "\\.so$" ".a" OUTPUT_VARIABLE archives)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
  set(CMAKE_REQUIRED_LIBRARIES -Wl,--whole-archive ${archives} -Wl,--no-whole-archive -Wl,--exclude-libs,ALL m)
  check_c_source_compiles("int main(void) { return 0; }" PHENOMRT_STATIC_FFTW)
  if(PHENOMRT_STATIC_FFTW)
    set(fftw ${archives})
  endif()
endif()

add_library(phenomrt_filter STATIC component.c cpu.c data.c filter.c peaks.c)
add_library(phenomrt::filter ALIAS phenomrt_filter)
set_target_properties(phenomrt_filter PROPERTIES EXPORT_NAME filter ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(phenomrt_filter SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})
target_compile_options(phenomrt_filter PRIVATE $<$<COMPILE_LANGUAGE:C>:-ffp-contract=off>)
target_link_libraries(phenomrt_filter PUBLIC phenomrt
  PRIVATE $<BUILD_INTERFACE:phenomrt_private> ${fftw})
phenomrt_add_loops(phenomrt_filter filter_loops loops.c)

set(gpu ${PROJECT_SOURCE_DIR}/cuda/filter)
if(PHENOMRT_HAS_CUDA)
  target_sources(phenomrt_filter PRIVATE ${gpu}/transform.c ${gpu}/side.c ${gpu}/fold.cu ${gpu}/peaks.cu)
  target_link_libraries(phenomrt_filter PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_compile_definitions(phenomrt_filter PRIVATE PRT_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
else()
  target_sources(phenomrt_filter PRIVATE ${gpu}/absent.c)
endif()
