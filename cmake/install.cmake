# What `cmake --install` adds to the program, and the Debian package of it all.

set(manual ${PROJECT_BINARY_DIR}/duet.1)
add_custom_command(OUTPUT ${manual}.gz
  COMMAND ${PROJECT_SOURCE_DIR}/tools/make_manual $<TARGET_FILE:duet> > ${manual}
  COMMAND gzip -9nf ${manual}
  DEPENDS duet tools/make_manual
  COMMENT "Making the man page from the program's help")
add_custom_target(manual ALL DEPENDS ${manual}.gz)

if(DUET_ONE_ARCHITECTURE)
  install(CODE "if(NOT CPACK_GENERATOR)
    message(NOTICE \"This build serves no GPU older than sm_${DUET_ONE_ARCHITECTURE}. For all from sm_75, first run:
  cmake ${PROJECT_BINARY_DIR} && cmake --build ${PROJECT_BINARY_DIR}\")
  endif()")
endif()
install(DIRECTORY config data DESTINATION ${CMAKE_INSTALL_DATADIR}/duet)
install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES tools/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME duet)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES tools/image_to_dispersion.py tools/duet.slurm DESTINATION ${CMAKE_INSTALL_DOCDIR}/tools)
install(DIRECTORY docs TYPE DOC)

# The library. Its users link nothing else, so the exported target is the whole CMake package.
install(FILES include/duet.h TYPE INCLUDE)
install(TARGETS duet_library EXPORT duet INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT duet NAMESPACE duet:: FILE duetConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/duet)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(duetConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/duetConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/duet)

# duet.pc finds the prefix from its own place, so that the prefix can be chosen late or moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE pc_to_prefix)
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(cmake/duet.pc.in duet.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/duet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Duet project" CACHE STRING "The maintainer that the package names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "lattice-Boltzmann solver for 2D flow with a solute or heat")
set(CPACK_PACKAGE_DESCRIPTION
  "Duet takes a pore image or a few shapes, and a short case file in SI units. It
returns the permeability, breakthrough curves, HDF5 fields and pictures.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# The CUDA runtime is linked statically and looks for a driver only when asked for a GPU, so none is needed.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has ldconfig run
# GraphicsMagick and librsvg are loaded for the first BMP or SVG file, so the program's links do not name them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, libgraphicsmagick-q16-3 | libgraphicsmagick-q16-3t64, librsvg2-2")
if(DUET_HYPRE_FILE) # loaded late too. The name of its package changes with its version.
  execute_process(COMMAND dpkg-query --search ${DUET_HYPRE_FILE} OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([^:]+):")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${CMAKE_MATCH_1}")
  endif()
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, openmpi-bin, paraview")
set(CPACK_DUET_ONE_ARCHITECTURE "${DUET_ONE_ARCHITECTURE}")
set(CPACK_DUET_CMAKE ${CMAKE_COMMAND})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/before_packaging.cmake)
include(CPack)
