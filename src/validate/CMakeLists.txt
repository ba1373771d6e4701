add_library(duet_validate STATIC benchmarks.c check.c csv.c curve.c cylinder.c dispersion.c drop_theory.c
  flow.c porous.c shipped.c snapshot.c transport.c trial.c two_fluids.c validate.c wetting.c
  aquifers.c rock.c workloads.c)
target_link_libraries(duet_validate PUBLIC duet_post duet_run)

file(RELATIVE_PATH share_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/duet)
set_property(SOURCE shipped.c PROPERTY COMPILE_DEFINITIONS
  DUET_SHARE_FROM_BIN="${share_from_bin}" DUET_SOURCE_TREE="${PROJECT_SOURCE_DIR}")
