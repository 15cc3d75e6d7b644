# A user's project, built against the installed package by check.sh.
cmake_minimum_required(VERSION 3.22)
project(user C CXX)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 80)
  enable_language(CUDA)
endif()
find_package(phenomrt 0.1 REQUIRED)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Werror>")

add_executable(from_c ../../doc/examples/demo.c)
add_executable(from_cpp user.cpp)
target_link_libraries(from_c phenomrt::phenomrt)
target_link_libraries(from_cpp phenomrt::phenomrt)

if(CMAKE_CUDA_COMPILER)
  add_library(from_cuda OBJECT ../support/device_kernels.cu)
  target_link_libraries(from_cuda phenomrt::phenomrt)
endif()
