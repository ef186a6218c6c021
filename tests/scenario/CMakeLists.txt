file(GLOB scenarios CONFIGURE_DEPENDS *.scenario)
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  add_test(NAME Scenario.${name}
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/scenarios.sh $<TARGET_FILE:belfry> ${scenario})
endforeach()

add_test(NAME Scenario.TheTownHasNoWarning
         COMMAND belfry check --strict ${PROJECT_SOURCE_DIR}/worlds/bellwick)
