file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(duet_properties STATIC ${sources})
target_link_libraries(duet_properties PUBLIC duet_models duet_linear OpenMP::OpenMP_C)
