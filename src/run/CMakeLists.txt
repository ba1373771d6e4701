pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
add_library(duet_run STATIC
  bench.c describe.c earlier.c interrupt.c json.c output.c resume.c run.c schedule.c setup.c steady.c summary.c
  watch.c)
target_link_libraries(duet_run PUBLIC duet_solver duet_store PkgConfig::CJSON)
