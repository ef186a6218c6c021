find_library(DETOUR_LIBRARY Detour REQUIRED)

add_executable(check_meshes)
belfry_sources(check_meshes)
target_link_libraries(check_meshes PRIVATE belfry::nav belfry_test_support absl::str_format
                                           ${DETOUR_LIBRARY} ${RECAST_LIBRARY})
set_target_properties(check_meshes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
belfry_optimise(1 check_meshes)
