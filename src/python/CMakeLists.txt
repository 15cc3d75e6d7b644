# The extension module phenomrt._core, on Python's stable ABI. pip configures this directory.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)

Python_add_library(_core MODULE
  native/arguments.c
  native/bilby.c
  native/bilby_points.c
  native/context.c
  native/dlpack.c
  native/grid.c
  native/likelihood.c
  native/module.c
  native/options.c
  native/queries.c
  native/results.c
  native/rows.c
  native/settings.c
  native/sources.c
  native/text.c
  native/traits.c
  native/waveform.c)
target_compile_definitions(_core PRIVATE Py_LIMITED_API=0x030B0000)
set_target_properties(_core PROPERTIES SUFFIX .abi3.so)
target_link_libraries(_core PRIVATE phenomrt Python::NumPy)
set_source_files_properties(native/traits.c PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)
if(TARGET phenomrt_filter)
  target_sources(_core PRIVATE native/filter.c)
  target_compile_definitions(_core PRIVATE PHENOMRT_HAS_FILTER)
  target_link_libraries(_core PRIVATE phenomrt_filter)
endif()
if(PHENOMRT_HAS_CUDA)
  target_sources(_core PRIVATE native/cuda_runtime.c)
  target_compile_definitions(_core PRIVATE PHENOMRT_HAS_CUDA)
  target_link_libraries(_core PRIVATE CUDA::cudart_static)
endif()

# LALSuite, PyTorch and others bring their own GSL and CUDA runtime into the process, so ours stay
# hidden.
set_target_properties(_core PROPERTIES C_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# A wheel that holds GSL runs on machines without it. That takes position-independent archives.
get_filename_component(gsl_directory "${GSL_LIBRARY}" DIRECTORY)
function(check_static_gsl)
  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared)
  set(CMAKE_REQUIRED_LIBRARIES -Wl,--whole-archive ${gsl_directory}/libgsl.a -Wl,--no-whole-archive
      ${gsl_directory}/libgslcblas.a -Wl,--exclude-libs,ALL m)
  check_c_source_compiles("void cblas_xerbla(void) {} int main(void) { return 0; }"
                          PHENOMRT_STATIC_GSL)
endfunction()
check_static_gsl()
if(PHENOMRT_STATIC_GSL)
  target_sources(_core PRIVATE native/blas_errors.c)
  set_target_properties(GSL::gsl PROPERTIES IMPORTED_LOCATION ${gsl_directory}/libgsl.a)
  set_target_properties(GSL::gslcblas PROPERTIES IMPORTED_LOCATION ${gsl_directory}/libgslcblas.a)
endif()

install(TARGETS _core LIBRARY DESTINATION phenomrt)
install(FILES ${PROJECT_SOURCE_DIR}/test/reference/vectors.csv DESTINATION phenomrt/cli)
