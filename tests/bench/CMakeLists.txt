find_package(benchmark CONFIG REQUIRED)

add_executable(simulation_bench simulation_bench.cc)
target_link_libraries(simulation_bench PRIVATE belfry::sim benchmark::benchmark_main)
set_target_properties(simulation_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
