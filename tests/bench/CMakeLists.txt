pkg_check_modules(nghttp2 REQUIRED IMPORTED_TARGET libnghttp2)
find_library(DETOUR_LIBRARY Detour REQUIRED)

add_executable(bare_server bare_server.cc)
target_link_libraries(bare_server PRIVATE belfry::rpc belfry::stubs)

add_library(bench_baselines STATIC baselines.cc)
target_link_libraries(bench_baselines PRIVATE belfry::content belfry::store belfry_test_support)

add_executable(bench)
belfry_sources(bench EXCEPT "^(bare_server|baselines).cc" APART connections game parts routes)
target_link_libraries(
  bench PRIVATE bench_baselines belfry::rpc belfry_client_internals belfry_test_etcd standard_stubs
                absl::str_format Boost::headers CLI11::CLI11 OpenSSL::SSL PkgConfig::nghttp2
                ${DETOUR_LIBRARY})
target_compile_definitions(bench PRIVATE BELFRY_BARE_SERVER="$<TARGET_FILE:bare_server>")
add_dependencies(bench bare_server)
set_target_properties(bench bare_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

belfry_optimise(2 bench bare_server)
belfry_optimise(3 bench_baselines)  # So that their scans are vectorised.
