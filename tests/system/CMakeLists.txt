belfry_test(
  system_test
  SOURCES commands_test.cc end_to_end_test.cc program.cc sdk_test.cc serve_test.cc simulate_test.cc
          wire_test.cc
  LINK belfry::client belfry::content belfry::stubs reflection_stubs Boost::headers JsonCpp::JsonCpp)
add_dependencies(system_test belfry town_walk)
target_compile_definitions(system_test PRIVATE BELFRY_PROGRAM="$<TARGET_FILE:belfry>"
                                               BELFRY_EXAMPLE="$<TARGET_FILE:town_walk>")
