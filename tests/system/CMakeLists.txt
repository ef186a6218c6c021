add_library(belfry_test_program STATIC program.cc)
target_link_libraries(belfry_test_program PUBLIC belfry::content belfry_test_support JsonCpp::JsonCpp)
target_compile_definitions(belfry_test_program PUBLIC BELFRY_PROGRAM="$<TARGET_FILE:belfry>")
add_dependencies(belfry_test_program belfry)

add_library(belfry_test_relay STATIC relay.cc)
target_link_libraries(belfry_test_relay PUBLIC belfry_test_support PRIVATE Boost::headers)

belfry_test(system_test EXCEPT "^(program|relay).cc"
            LINK belfry::client belfry::stubs belfry_test_program belfry_test_relay standard_stubs
                 stand_in_model Boost::headers)
add_dependencies(system_test town_chat town_fair town_walk)
target_compile_definitions(
  system_test PRIVATE BELFRY_TOWN_CHAT="$<TARGET_FILE:town_chat>"
                      BELFRY_TOWN_FAIR="$<TARGET_FILE:town_fair>"
                      BELFRY_TOWN_WALK="$<TARGET_FILE:town_walk>")
