find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

set(test_seconds 300)
if(BELFRY_SANITIZE)
  set(test_seconds 1800)  # The sanitizers make some tests over ten times as slow.
endif()

# Optimising a test takes longer than running it. Code that does real work asks for it again.
add_compile_options(-O0)
function(belfry_optimise level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE -O${level})
  endforeach()
endfunction()

belfry_precompile(test_headers HEADERS <gmock/gmock.h> <gtest/gtest.h> LINK GTest::gmock)

# Defines a GoogleTest program. FROM, EXCEPT and APART are as in belfry_sources. Its tests find the
# checkout at BELFRY_SOURCE_DIR.
function(belfry_test name)
  cmake_parse_arguments(TEST "" "" "LINK" ${ARGN})
  add_executable(${name})
  belfry_sources(${name} ${TEST_UNPARSED_ARGUMENTS})
  belfry_use_precompiled(${name} test_headers)
  target_link_libraries(${name} PRIVATE ${TEST_LINK} belfry_test_support GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT ${test_seconds})
endfunction()

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(scenario)
add_subdirectory(system)
add_subdirectory(safety)
add_subdirectory(cluster)
add_subdirectory(released)
add_subdirectory(faults)
add_subdirectory(chaos)
add_subdirectory(fuzz)
add_subdirectory(bench EXCLUDE_FROM_ALL)
add_subdirectory(meshes EXCLUDE_FROM_ALL)
