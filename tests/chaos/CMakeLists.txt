# The history and the pure functions over it, which start no process and open no socket.
add_library(chaos_checks STATIC check_changes.cc check_events.cc check_talks.cc checks.cc history.cc
                                holds.cc schedule.cc totals.cc)
target_link_libraries(chaos_checks PUBLIC belfry::client belfry_test_support absl::str_format
                                          absl::strings)

add_executable(chaos cast.cc changer.cc inspector.cc line.cc main.cc onlooker.cc player.cc reader.cc
                     run.cc stage.cc ../system/relay.cc)
target_link_libraries(chaos PRIVATE chaos_checks belfry_client_internals belfry_test_program)
set_target_properties(chaos PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_test(NAME Chaos.EveryPromiseHoldsThroughEachKindOfFault COMMAND chaos --rounds 6 --seed 1)
set_tests_properties(Chaos.EveryPromiseHoldsThroughEachKindOfFault PROPERTIES TIMEOUT 300)

belfry_test(chaos_checks_test SOURCES checks_test.cc LINK chaos_checks)
