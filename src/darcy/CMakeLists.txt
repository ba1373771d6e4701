file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(duet_darcy STATIC ${sources})
target_link_libraries(duet_darcy PUBLIC duet_measure duet_linear)
