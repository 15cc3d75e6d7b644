# Installs the libraries, their headers, and the files for find_package and pkg-config.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/phenomrt)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/phenomrt)

install(TARGETS phenomrt EXPORT phenomrt-targets)
install(DIRECTORY include/phenomrt/ DESTINATION ${header_dir})
# device.cuh compiles the physics into the user's kernels.
install(DIRECTORY src/math src/model DESTINATION ${header_dir} FILES_MATCHING PATTERN "*.h")
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(EXPORT phenomrt-targets NAMESPACE phenomrt:: DESTINATION ${package_dir})
configure_package_config_file(platform/phenomrt-config.cmake.in phenomrt-config.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(phenomrt-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/phenomrt-config.cmake
  ${PROJECT_BINARY_DIR}/phenomrt-config-version.cmake DESTINATION ${package_dir})

# Paths relative to the .pc file keep it right under `cmake --install --prefix`.
file(RELATIVE_PATH PHENOMRT_PC_INCLUDEDIR ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(platform/phenomrt.pc.in phenomrt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/phenomrt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
foreach(folder analysis/filter lal)
  get_filename_component(part ${folder} NAME)
  if(TARGET phenomrt_${part})
    install(TARGETS phenomrt_${part} EXPORT phenomrt-targets)
    configure_file(src/${folder}/phenomrt-${part}.pc.in phenomrt-${part}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/phenomrt-${part}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endforeach()
