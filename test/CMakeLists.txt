find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

add_library(support STATIC support/backends.c support/sources.c)
target_include_directories(support PUBLIC support)
target_link_libraries(support PUBLIC phenomrt m)

add_library(harness STATIC support/harness.c)
target_include_directories(harness SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(harness PUBLIC support ${CMOCKA_LIBRARY})

if(TARGET phenomrt_lal)
  add_library(oracle STATIC support/oracle.c)
  target_link_libraries(oracle PUBLIC support phenomrt_lal ${LALSIMULATION_LIBRARY})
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

add_subdirectory(bench)
add_subdirectory(lal)
