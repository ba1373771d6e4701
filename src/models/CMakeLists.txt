file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(duet_models STATIC ${sources})
target_link_libraries(duet_models PUBLIC duet_accelerate duet_darcy PRIVATE OpenMP::OpenMP_C)
