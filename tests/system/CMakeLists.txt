belfry_test(
  system_test
  SOURCES commands_test.cc control_test.cc director_commands_test.cc director_test.cc
          end_to_end_test.cc events_test.cc program.cc relay.cc reload_test.cc sdk_test.cc
          serve_test.cc simulate_test.cc wire_test.cc
  LINK belfry::client belfry::content belfry::stubs reflection_stubs Boost::headers JsonCpp::JsonCpp)
add_dependencies(system_test belfry town_fair town_walk)
target_compile_definitions(
  system_test PRIVATE BELFRY_PROGRAM="$<TARGET_FILE:belfry>" BELFRY_TOWN_FAIR="$<TARGET_FILE:town_fair>"
                      BELFRY_TOWN_WALK="$<TARGET_FILE:town_walk>")
