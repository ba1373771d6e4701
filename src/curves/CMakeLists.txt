file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(duet_curves STATIC ${sources})
target_link_libraries(duet_curves PUBLIC duet_properties duet_post duet_run PRIVATE OpenMP::OpenMP_C)
