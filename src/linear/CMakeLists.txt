find_path(CXSPARSE_INCLUDE_DIR cs.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(CXSPARSE_LIBRARY cxsparse REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(duet_linear STATIC ${sources})
target_link_libraries(duet_linear PUBLIC duet_base PRIVATE ${CXSPARSE_LIBRARY})
target_include_directories(duet_linear SYSTEM PRIVATE ${CXSPARSE_INCLUDE_DIR})
