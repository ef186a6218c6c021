set(server ${PROJECT_SOURCE_DIR}/server)

# The parsers whose own targets would bring gRPC, Beast and the shard with them.
add_library(
  fuzzed_scenario STATIC
  ${server}/cli/format/text.cc ${server}/cli/parse/directions.cc ${server}/cli/parse/duration.cc
  ${server}/cli/parse/lengths.cc ${server}/cli/parse/line.cc ${server}/cli/parse/path.cc
  ${server}/cli/parse/plan.cc
  ${server}/cli/parse/value_words.cc ${server}/cli/parse/values.cc ${server}/cli/parse/warning.cc
  ${server}/cli/parse/word_list.cc ${server}/cli/scenario/facts.cc ${server}/cli/scenario/script.cc
  ${PROJECT_SOURCE_DIR}/client_sdk/src/names.cc)
target_include_directories(fuzzed_scenario PUBLIC ${server} ${PROJECT_SOURCE_DIR}/client_sdk/include)
target_link_libraries(fuzzed_scenario PUBLIC belfry::content PRIVATE belfry::messages)

add_library(fuzzed_connect STATIC ${server}/http/connect.cc ${server}/http/errors.cc
                                  ${server}/http/json_transcoder.cc ${server}/http/origin_policy.cc)
target_include_directories(fuzzed_connect PUBLIC ${server})
target_link_libraries(fuzzed_connect PUBLIC belfry::messages absl::statusor absl::strings
                                            JsonCpp::JsonCpp)

# The linter sees these sources in their own targets.
set_target_properties(fuzzed_scenario fuzzed_connect PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(fuzz_support STATIC inputs.cc properties.cc)
target_link_libraries(fuzz_support PUBLIC belfry_test_support)
add_library(fuzz_level_files STATIC level_files.cc)
target_link_libraries(fuzz_level_files PUBLIC fuzz_support belfry::levels)

add_library(content_target STATIC content_target.cc valid_world.cc)
add_library(scenario_target STATIC scenario_target.cc)
add_library(connect_target STATIC connect_target.cc sample_calls.cc)
add_library(tile_map_target STATIC tile_map_target.cc)
add_library(mesh_target STATIC mesh_target.cc)
target_link_libraries(content_target PUBLIC fuzz_support belfry::content)
target_link_libraries(scenario_target PUBLIC fuzz_support fuzzed_scenario)
target_link_libraries(connect_target PUBLIC fuzz_support fuzzed_connect)
target_link_libraries(tile_map_target PUBLIC fuzz_level_files)
target_link_libraries(mesh_target PUBLIC fuzz_level_files)
set_target_properties(fuzzed_scenario fuzzed_connect fuzz_support content_target connect_target
                      PROPERTIES UNITY_BUILD ${BELFRY_UNITY})
# No code refers to a file of services alone, so the linker would leave it out.
target_sources(connect_target INTERFACE $<TARGET_OBJECTS:belfry_api_messages>
                                        $<TARGET_OBJECTS:belfry_messages>)

if(NOT BELFRY_FUZZ)
  belfry_test(fuzz_test FROM replay LINK connect_target content_target mesh_target scenario_target
              tile_map_target)
endif()

# Defines fuzz_<name>. Without libFuzzer it is only compiled, and so still linted.
function(belfry_fuzzer name target)
  if(BELFRY_FUZZ)
    add_executable(fuzz_${name} entry.cc)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
  else()
    add_library(fuzz_${name} OBJECT entry.cc)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${name}_target)
  target_compile_definitions(
    fuzz_${name} PRIVATE BELFRY_FUZZ_TARGET=${target}
                         BELFRY_SEED_DIR="${PROJECT_BINARY_DIR}/${name}/seeds")
endfunction()

belfry_fuzzer(content kContent)
belfry_fuzzer(scenario kScenario)
belfry_fuzzer(connect kConnect)
belfry_fuzzer(tile_map kTileMap)
belfry_fuzzer(mesh kMesh)

if(BELFRY_FUZZ)
  # The plain build is the one that checks warnings.
  set(checked -w -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined
              -fno-sanitize-recover=all)
  # Only the parsers steer the search and count as coverage.
  foreach(library belfry_base belfry_content belfry_ground belfry_levels fuzzed_connect
                  fuzzed_scenario)
    target_compile_options(${library} PRIVATE ${checked} -fsanitize=fuzzer-no-link)
  endforeach()
  foreach(library connect_target content_target fuzz_level_files fuzz_support mesh_target
                  scenario_target tile_map_target)
    target_compile_options(${library} PRIVATE ${checked})
  endforeach()
  target_compile_options(belfry_api_messages PRIVATE -O0)
endif()
