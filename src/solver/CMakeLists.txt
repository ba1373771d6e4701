find_path(CXSPARSE_INCLUDE_DIR cs.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(CXSPARSE_LIBRARY cxsparse REQUIRED)

add_library(duet_solver STATIC
  arrays.c correction.c darcy.c engine.c estimate.c fields.c freeze.c limits.c local_permeability.c mesh.c meters.c
  mixture.c monitor.c network.c outlets.c permeability.c probes.c problem.c rules.c sample.c scales.c shortcut.c sides.c
  signals.c solver.c survey.c units.c)
target_link_libraries(duet_solver PUBLIC duet_geometry duet_ranks PRIVATE OpenMP::OpenMP_C ${CXSPARSE_LIBRARY})
target_include_directories(duet_solver SYSTEM PRIVATE ${CXSPARSE_INCLUDE_DIR})
