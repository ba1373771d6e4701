add_library(duet_solver STATIC
  arrays.c engine.c estimate.c fields.c freeze.c limits.c mesh.c meters.c monitor.c outlets.c permeability.c
  probes.c problem.c rules.c sample.c scales.c sides.c signals.c solver.c survey.c units.c)
target_link_libraries(duet_solver PUBLIC duet_geometry duet_kernels PRIVATE OpenMP::OpenMP_C)
