pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(duet_test_support STATIC support/main.c support/scratch.c)
target_link_libraries(duet_test_support PUBLIC duet_base PkgConfig::CHECK)
target_compile_definitions(duet_test_support PUBLIC DUET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Each tests/<folder>/test_<name>.c is one program, linked against the library duet_<folder>.
file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */test_*.c)
if(DUET_SANITIZE) # ASan cannot follow the emulator's fibers
  list(FILTER suites EXCLUDE REGEX "^emulator/")
else()
  add_subdirectory(emulator)
endif()
foreach(suite ${suites})
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1" folder ${suite})
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1_\\2" name ${suite})
  add_executable(test_${name} ${suite})
  target_link_libraries(test_${name} PRIVATE duet_test_support duet_${folder})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
