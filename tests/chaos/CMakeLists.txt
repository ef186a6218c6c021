# The history and the pure functions over it, which start no process and open no socket.
add_library(chaos_checks STATIC)
belfry_sources(chaos_checks FROM checks)
target_link_libraries(chaos_checks PUBLIC belfry::client belfry_test_support absl::str_format
                                          absl::strings)

add_executable(chaos)
belfry_sources(chaos EXCEPT ^checks)
target_link_libraries(chaos PRIVATE chaos_checks belfry_client_internals belfry_test_program
                                    belfry_test_relay)
set_target_properties(chaos PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_test(NAME Chaos.EveryPromiseHoldsThroughEachKindOfFault COMMAND chaos --rounds 6 --seed 1)
set_tests_properties(Chaos.EveryPromiseHoldsThroughEachKindOfFault PROPERTIES TIMEOUT 300)

belfry_test(chaos_checks_test FROM checks_test LINK chaos_checks)
