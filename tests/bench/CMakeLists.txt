pkg_check_modules(nghttp2 REQUIRED IMPORTED_TARGET libnghttp2)

add_executable(bare_server bare_server.cc)
target_link_libraries(bare_server PRIVATE belfry::rpc belfry::stubs)

add_executable(
  bench baselines.cc colyseus.cc day.cc link.cc main.cc measure_bytes.cc measure_footprint.cc
        measure_foresight.cc measure_load.cc measure_relationships.cc measure_simulation.cc
        measure_upheavals.cc measure_zones.cc meter.cc player.cc players.cc run.cc server.cc table.cc
        truth.cc worlds.cc)
target_link_libraries(
  bench PRIVATE belfry::rpc belfry_client_internals belfry_test_etcd absl::str_format
                Boost::headers CLI11::CLI11 OpenSSL::SSL PkgConfig::nghttp2)
target_compile_definitions(bench PRIVATE BELFRY_BARE_SERVER="$<TARGET_FILE:bare_server>")
add_dependencies(bench bare_server)
# The baselines get the compiler's best, so that the scans are vectorised.
set_source_files_properties(baselines.cc PROPERTIES COMPILE_OPTIONS -O3)
set_target_properties(bench bare_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
