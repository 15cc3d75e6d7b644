find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

add_library(support STATIC support/arbitrary.c support/arbitrary_likelihood.c
  support/arbitrary_waveform.c support/backends.c support/sources.c)
target_include_directories(support PUBLIC support)
target_link_libraries(support PUBLIC phenomrt m)
if(PHENOMRT_HAS_CUDA)
  target_compile_definitions(support PRIVATE WITH_CUDA)
  target_link_libraries(support PRIVATE CUDA::cudart_static)
endif()

if(TARGET phenomrt_filter)
  add_library(arbitrary_filter STATIC support/arbitrary_filter.c)
  target_link_libraries(arbitrary_filter PUBLIC support phenomrt_filter)
endif()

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

if(CMAKE_C_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING)
  set(plain_build OFF)
else()
  set(plain_build ON)
  find_program(VALGRIND valgrind)
  find_program(COMPUTE_SANITIZER compute-sanitizer HINTS ${CUDAToolkit_BIN_DIR})
endif()

function(add_run name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77 LABELS ${label} ENVIRONMENT OMP_NUM_THREADS=1 TIMEOUT 900)
  # Some tests watch the device's free memory, and sanitizers that share a GPU crawl.
  if(label MATCHES "cuda|compute-sanitizer|sweep")
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu)
  endif()
endfunction()

# Builds test_NAME, and runs it once for each back end in ON (default: all), with that as its label.
# It also runs under valgrind and compute-sanitizer's memcheck, unless NOT_UNDER names them, and
# under that one's other TOOLS.
function(add_suite name)
  cmake_parse_arguments(suite "" "" "SOURCES;LIBRARIES;ON;NOT_UNDER;TOOLS" ${ARGN})
  if(NOT suite_SOURCES)
    set(suite_SOURCES test_${name}.c)
  endif()
  if(NOT suite_ON)
    set(suite_ON ${PHENOMRT_ISAS} cuda)
  endif()
  add_executable(test_${name} ${suite_SOURCES})
  target_link_libraries(test_${name} harness ${suite_LIBRARIES})
  set(program $<TARGET_FILE:test_${name}>)
  foreach(backend IN LISTS suite_ON)
    add_run(${name}.${backend} ${backend} test_${name} ${backend})
  endforeach()

  # valgrind cannot run AVX-512, which is left to the address sanitizer.
  list(FILTER suite_ON EXCLUDE REGEX avx512)
  set(cpu_backends ${suite_ON})
  list(REMOVE_ITEM cpu_backends cuda)
  if(VALGRIND AND cpu_backends AND NOT valgrind IN_LIST suite_NOT_UNDER)
    list(GET cpu_backends -1 widest)
    add_run(${name}.valgrind valgrind ${VALGRIND} -q --error-exitcode=1 --leak-check=full
      --fair-sched=yes ${program} ${widest})
  endif()
  if(plain_build AND PHENOMRT_HAS_CUDA AND cuda IN_LIST suite_ON
     AND NOT compute-sanitizer IN_LIST suite_NOT_UNDER)
    foreach(tool memcheck ${suite_TOOLS})
      add_run(${name}.${tool} compute-sanitizer ${CMAKE_COMMAND} -E env PHENOMRT_SERIALISED=1
        ${COMPUTE_SANITIZER} --tool ${tool} --error-exitcode 1
        --kernel-name-exclude kns=_fft ${program} cuda)
    endforeach()
  endif()
endfunction()

foreach(name batches context grids outputs parameters properties queries)
  add_suite(${name})
endforeach()
add_suite(reference TOOLS initcheck synccheck)
target_compile_definitions(test_reference PRIVATE
  VECTORS_FILE="${CMAKE_CURRENT_SOURCE_DIR}/reference/vectors.csv")
# The checkers allocate as they watch.
add_suite(allocations LIBRARIES allocations NOT_UNDER valgrind compute-sanitizer)

foreach(isa IN LISTS PHENOMRT_ISAS)
  # Only the tests get the instruction set's flags; main() first checks that the processor has it.
  # valgrind's long double is too short to be the reference.
  add_suite(elementary_${isa} SOURCES test_elementary.c LIBRARIES loops_${isa} GSL::gsl ON ${isa}
    NOT_UNDER valgrind)
endforeach()

add_suite(faults NOT_UNDER compute-sanitizer) # it makes the device fault on purpose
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
  target_link_libraries(fuzz arbitrary_filter -fsanitize=fuzzer)
endif()

if(plain_build)
  if(PHENOMRT_HAS_CUDA)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  endif()
  add_run(install install ${CMAKE_CURRENT_SOURCE_DIR}/install/check.sh ${PROJECT_BINARY_DIR}
    ${nvcc})
endif()

add_subdirectory(bench)
add_subdirectory(lal)
add_subdirectory(likelihood)
add_subdirectory(filter)

if(PHENOMRT_HAS_CUDA AND TARGET phenomrt_filter)
  add_suite(kernels LIBRARIES scenes phenomrt_filter ON cuda TOOLS racecheck initcheck synccheck)
endif()
