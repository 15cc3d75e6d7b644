find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

add_library(support STATIC support/arbitrary.c support/backends.c support/sources.c)
target_include_directories(support PUBLIC support)
target_link_libraries(support PUBLIC phenomrt m)

add_library(harness STATIC support/harness.c support/legacy_data.c)
target_include_directories(harness SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(harness PUBLIC support ${CMOCKA_LIBRARY})

add_library(allocations OBJECT support/allocations.c)
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(allocations PRIVATE PRT_SANITIZED)
endif()

if(PHENOMRT_HAS_CUDA)
  add_library(device_kernels STATIC support/device_kernels.cu)
  target_link_libraries(device_kernels PUBLIC phenomrt CUDA::cudart_static)
endif()

if(TARGET phenomrt_lal)
  add_library(oracle STATIC support/oracle.c)
  target_link_libraries(oracle PUBLIC support phenomrt_lal)
endif()

# Builds test_NAME, and runs it once for each back end in ON (default: all), with that as its label.
function(add_suite name)
  cmake_parse_arguments(suite "" "" "SOURCES;LIBRARIES;ON" ${ARGN})
  if(NOT suite_SOURCES)
    set(suite_SOURCES test_${name}.c)
  endif()
  if(NOT suite_ON)
    set(suite_ON ${PHENOMRT_ISAS} cuda)
  endif()
  add_executable(test_${name} ${suite_SOURCES})
  target_link_libraries(test_${name} harness ${suite_LIBRARIES})
  foreach(backend IN LISTS suite_ON)
    add_test(NAME ${name}.${backend} COMMAND test_${name} ${backend})
    set_tests_properties(${name}.${backend} PROPERTIES
      SKIP_RETURN_CODE 77 LABELS ${backend} ENVIRONMENT OMP_NUM_THREADS=1 TIMEOUT 600)
  endforeach()
endfunction()

foreach(name batches context grids outputs parameters properties queries reference)
  add_suite(${name})
endforeach()
target_compile_definitions(test_reference PRIVATE
  VECTORS_FILE="${CMAKE_CURRENT_SOURCE_DIR}/reference/vectors.csv")
add_suite(allocations LIBRARIES allocations)

foreach(isa IN LISTS PHENOMRT_ISAS)
  # Only the tests get the instruction set's flags; main() first checks that the processor has it.
  add_suite(elementary_${isa} SOURCES test_elementary.c LIBRARIES loops_${isa} GSL::gsl ON ${isa})
endforeach()

add_suite(faults)
set(wrapped prt_os_map prt_os_unmap mlock munlock pthread_create pthread_join)
if(PHENOMRT_HAS_CUDA)
  add_suite(device LIBRARIES allocations device_kernels ON cuda)
  target_link_libraries(test_faults device_kernels)
  target_compile_definitions(test_faults PRIVATE WITH_CUDA)
  list(APPEND wrapped cudaMalloc cudaFree cudaHostRegister cudaHostUnregister
    cudaStreamCreateWithFlags cudaStreamDestroy cudaEventCreateWithFlags cudaEventDestroy
    cudaFuncGetAttributes cudaEventRecord)
endif()
list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")
target_link_options(test_faults PRIVATE ${wrapped})

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz fuzz.c)
  target_link_libraries(fuzz support -fsanitize=fuzzer)
endif()

add_subdirectory(bench)
add_subdirectory(lal)
add_subdirectory(likelihood)
add_subdirectory(filter)
