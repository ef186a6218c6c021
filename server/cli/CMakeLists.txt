add_executable(
  belfry
  check.cc
  clock.cc
  json.cc
  main.cc
  npcs.cc
  output.cc
  remote.cc
  scenario/local_shard.cc
  scenario/runner.cc
  scenario/script.cc
  serve.cc
  signals.cc
  simulate.cc
  status.cc
  talk.cc
  talks.cc
  watch.cc
  words.cc)
belfry_include_folder(belfry PRIVATE)
target_link_libraries(
  belfry PRIVATE belfry::http belfry::rpc belfry_client_internals absl::str_format CLI11::CLI11
                 JsonCpp::JsonCpp spdlog::spdlog)
# Reflection can describe only what is linked in, and no code refers to a file of services alone.
target_sources(belfry PRIVATE $<TARGET_OBJECTS:belfry_messages>)
