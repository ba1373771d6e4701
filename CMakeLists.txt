cmake_minimum_required(VERSION 3.25)
project(duet VERSION 0.1.0 LANGUAGES C)

option(DUET_CUDA "Build the CUDA back end if nvcc is found" ON)
option(DUET_MPI "Build with MPI if it is found" ON)
option(DUET_TESTS "Build the Check suites" OFF)
option(DUET_SANITIZE "Build host code with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Contraction is off in host code too: coefficients and tables must not depend on the compiler's choice of FMAs.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wstrict-prototypes;-Wmissing-prototypes;-ffp-contract=off>")
add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE DUET_VERSION="${PROJECT_VERSION}")
include_directories(include src .)
if(DUET_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Og;-g1;-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=address,undefined)
endif()

if(DUET_CUDA)
  include(cmake/cuda.cmake)
endif()

include(cmake/search_paths.cmake)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL) # the first in which a reader can do without locks
include(cmake/libcsv.cmake)
if(DUET_MPI)
  find_package(MPI 3 COMPONENTS C)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT DUET_SANITIZE) # LeakSanitizer looks up a program's suppressions by name
  set(CMAKE_C_VISIBILITY_PRESET hidden)
endif()
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

# Each folder uses only those before it.
set(DUET_LAYERS src/base src/case src/geometry kernels src/ranks src/linear src/problem src/lattice src/measure src/darcy src/accelerate
  src/models src/sim src/store src/run src/post src/sweep src/properties src/curves src/validate src/cli)
foreach(folder ${DUET_LAYERS})
  add_subdirectory(${folder})
endforeach()
include(cmake/library.cmake)
include(cmake/install.cmake)
if(SKBUILD)
  include(cmake/wheel.cmake)
endif()

if(DUET_TESTS)
  unset(CMAKE_C_VISIBILITY_PRESET) # the emulated kernels call back into their program
  enable_testing()
  add_subdirectory(tests)
endif()
