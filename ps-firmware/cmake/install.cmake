# The library with its headers, a CMake package and a pkg-config file. Both carry the switches.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS zqsig EXPORT zqsig INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/zqsig TYPE INCLUDE)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/zqsig")
install(EXPORT zqsig NAMESPACE zqsig:: FILE zqsig-config.cmake DESTINATION "${package}")
write_basic_package_version_file(zqsig-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/zqsig-config-version.cmake" DESTINATION "${package}")

# Relative to the file itself, so that it holds under `cmake --install --prefix` too.
file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
  "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN definitions " -D" macros)
file(GENERATE OUTPUT zqsig.pc CONTENT "\
Name: zqsig
Description: Post-quantum lattice cryptography for embedded processors
Version: ${PROJECT_VERSION}
Cflags: -I\${pcfiledir}/${headers} -D${macros}
Libs: -L\${pcfiledir}/.. -lzqsig
")
install(FILES "${PROJECT_BINARY_DIR}/zqsig.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
