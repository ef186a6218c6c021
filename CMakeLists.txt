cmake_minimum_required(VERSION 3.25)
project(belfry VERSION 0.1.0 LANGUAGES C CXX)

option(BELFRY_SERVER "Build the belfry program as well as the SDK" ${PROJECT_IS_TOP_LEVEL})
option(BELFRY_TESTS "Build the tests and benchmarks" ${BELFRY_SERVER})
option(BELFRY_INSTALL "Install what is built" ${PROJECT_IS_TOP_LEVEL})
option(BELFRY_UNITY "Compile the sources of each target together, which is several times as fast" ON)
option(BELFRY_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(BELFRY_FUZZ "Build the libFuzzer programs, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# A game that builds only the SDK, with whatever compiler, is not stopped by a warning.
if(BELFRY_SERVER)
  # Designated initializers leave fields at their defaults on purpose.
  add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
  add_compile_options(-pthread)  # Some libraries add it, and a precompiled header needs it of all.
  # In a unity build GCC takes each source for a header, and warns of its file-local types.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  # GCC otherwise spends a tenth of its time collecting its own garbage.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=700000>)
endif()

if(BELFRY_SANITIZE)
  # Instrumented code draws false warnings from GCC; the plain build is the one that checks them.
  add_compile_options(-w -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
include(cmake/sources.cmake)
include(cmake/find_grpc.cmake)
if(belfry_grpc_problem)
  message(FATAL_ERROR "${belfry_grpc_problem} See docs/install.md.")
endif()

add_custom_target(belfry_generated)  # Every generated header, which is all that the linter needs.
add_subdirectory(proto)
add_subdirectory(client_sdk)

if(BELFRY_SERVER)
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS context)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(CURL REQUIRED)
  find_package(jsoncpp CONFIG REQUIRED)
  find_package(OpenSSL 3 REQUIRED)
  find_package(PkgConfig REQUIRED)
  find_package(pugixml CONFIG REQUIRED)
  find_package(spdlog CONFIG REQUIRED)
  find_package(SQLite3 REQUIRED)
  find_package(TinyGLTF CONFIG REQUIRED)
  find_package(ZLIB REQUIRED)
  find_library(RECAST_LIBRARY Recast REQUIRED)
  pkg_check_modules(libjwt REQUIRED IMPORTED_TARGET libjwt)
  pkg_check_modules(libzstd REQUIRED IMPORTED_TARGET libzstd)
  pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
  pkg_check_modules(libre2 REQUIRED IMPORTED_TARGET re2)
  pkg_check_modules(tinyobjloader REQUIRED IMPORTED_TARGET tinyobjloader_double)
  pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
  add_subdirectory(server)
endif()

if(BELFRY_INSTALL)
  include(cmake/install.cmake)
endif()

if(BELFRY_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/debian_packages.cmake)
endif()

if(BELFRY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
