# Adds the CUDA back end to the library, if it is wanted and possible, and sets PHENOMRT_HAS_CUDA.
set(PHENOMRT_HAS_CUDA OFF)
string(TOUPPER "${PHENOMRT_CUDA}" wanted)
if(wanted)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(PHENOMRT_HAS_CUDA ON)
  elseif(NOT wanted STREQUAL "AUTO")
    message(FATAL_ERROR "PHENOMRT_CUDA is ${PHENOMRT_CUDA}, but no working nvcc was found. "
                        "Put it on the PATH, or set CUDACXX.")
  endif()
endif()

if(PHENOMRT_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # V100, T4, A100 (whose code also runs on the A10 and L40), H100 and B200, as far as this nvcc
    # knows them, and PTX for the newest.
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    foreach(architecture 70 75 80 90 100)
      if(architecture IN_LIST known)
        list(APPEND defaults ${architecture}-real)
        set(newest ${architecture})
      endif()
    endforeach()
    set(CMAKE_CUDA_ARCHITECTURES ${defaults} ${newest}-virtual CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 17)
  # The library was declared before these defaults existed.
  set_target_properties(phenomrt PROPERTIES
    CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CUDA_STANDARD ${CMAKE_CUDA_STANDARD})
  find_package(CUDAToolkit REQUIRED)
  if(CUDAToolkit_VERSION VERSION_LESS 11.7)
    message(FATAL_ERROR "phenomrt needs CUDA 11.7 or later, or -DPHENOMRT_CUDA=OFF.")
  endif()
  if(PHENOMRT_WERROR)
    set(CMAKE_CUDA_FLAGS "${CMAKE_CUDA_FLAGS} -Werror=all-warnings -Xcompiler=-Wall,-Wextra,-Werror")
  endif()

  target_sources(phenomrt PRIVATE
    cuda/backend.c cuda/device.c cuda/launch.c cuda/pointers.c cuda/queues.c cuda/to_device.c
    cuda/to_host.c cuda/capture.cu cuda/prepare.cu cuda/store.cu cuda/tabulate.cu)
  target_link_libraries(phenomrt PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS} stdc++)
  # device.cuh finds the models beside itself once installed, and here until then.
  target_include_directories(phenomrt INTERFACE
    $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CUDA>:${PROJECT_SOURCE_DIR}/src>>)
  set(PHENOMRT_PC_LIBS "-L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt -lstdc++ ${PHENOMRT_PC_LIBS}")
else()
  target_sources(phenomrt PRIVATE cuda/absent.c)
endif()
message(STATUS "phenomrt: CUDA back end ${PHENOMRT_HAS_CUDA}")
