if(NOT TARGET oracle)
  message(STATUS "phenomrt: skipping the tests that call LALSimulation, which was not found")
  return()
endif()
add_executable(accuracy accuracy.c)
target_link_libraries(accuracy oracle)
add_run(accuracy sweep accuracy)

# Nearly all of this one's time and memory is LALSimulation's.
add_suite(lal_edges SOURCES test_edges.c LIBRARIES oracle NOT_UNDER valgrind compute-sanitizer)
add_suite(lal_adapter SOURCES test_adapter.c LIBRARIES oracle)

add_executable(survey survey.c)
target_link_libraries(survey oracle GSL::gsl)
