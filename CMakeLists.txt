cmake_minimum_required(VERSION 3.22)
project(phenomrt VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "IMRPhenomP gravitational waveforms on vector units and GPUs, from one arena")

set(PHENOMRT_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF or AUTO")
set_property(CACHE PHENOMRT_CUDA PROPERTY STRINGS ON OFF AUTO)
option(PHENOMRT_TESTS "Build the tests, benchmarks and examples" OFF)
option(PHENOMRT_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(GNUInstallDirs)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    $<$<BOOL:${PHENOMRT_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

find_package(GSL 2.6 REQUIRED)
find_package(Threads REQUIRED)

# Settings for everything that sees the library's inside. Multiply-adds are fused only in the vector
# loops and on the GPU, so that the bin rules round as LALSimulation's do.
add_library(phenomrt_private INTERFACE)
target_include_directories(phenomrt_private INTERFACE include src platform)
target_compile_definitions(phenomrt_private INTERFACE
  $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> PRT_VERSION="${PROJECT_VERSION}")
target_compile_options(phenomrt_private INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:-fno-math-errno;-fno-trapping-math;-fno-plt;-fno-semantic-interposition>")

add_library(phenomrt STATIC
  platform/isa.c platform/os.c platform/pool.c
  src/core/arena.c src/core/calibrate.c src/core/choice.c src/core/config.c src/core/context.c
  src/core/cpu_jobs.c src/core/grid.c src/core/job.c src/core/lifetime.c src/core/message.c
  src/core/model_tables.c src/core/models.c src/core/pipeline.c src/core/queries.c src/core/run.c
  src/core/waveform.c)
add_library(phenomrt::phenomrt ALIAS phenomrt)
target_include_directories(phenomrt PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(phenomrt PRIVATE $<$<COMPILE_LANGUAGE:C>:-ffp-contract=off>)
target_link_libraries(phenomrt PRIVATE $<BUILD_INTERFACE:phenomrt_private> GSL::gsl Threads::Threads m)
set(PHENOMRT_PC_LIBS "-lm -pthread")

include(src/cpu/isa.cmake)
phenomrt_add_loops(phenomrt loops
  src/cpu/copy.c src/cpu/factorise.c src/cpu/kernels.c src/cpu/prepare.c src/cpu/store.c
  src/cpu/tables.c)
# GCC interleaves independent chains only when asked to. That would slow the long per-source code.
set_source_files_properties(src/cpu/factorise.c src/cpu/store.c PROPERTIES
  COMPILE_OPTIONS "$<$<C_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
include(cuda/cuda.cmake)
include(src/analysis/likelihood/likelihood.cmake)
add_subdirectory(src/analysis/filter)
if(SKBUILD)
  add_subdirectory(src/python)
else()
  add_subdirectory(src/lal)
  include(platform/install.cmake)
endif()

if(PHENOMRT_TESTS)
  enable_testing()
  add_subdirectory(doc/examples)
  add_subdirectory(test)
endif()
