add_executable(
  belfry
  animals.cc
  backup.cc
  check.cc
  clock.cc
  control.cc
  controls.cc
  directions.cc
  events.cc
  explain.cc
  flags.cc
  forecast.cc
  init.cc
  json.cc
  main.cc
  membership.cc
  npcs.cc
  options/access_options.cc
  options/command_line.cc
  options/design_options.cc
  options/director_options.cc
  options/scene_options.cc
  options/shard_options.cc
  options/zone_options.cc
  orders.cc
  output.cc
  phrase.cc
  player.cc
  ports.cc
  raids.cc
  reach.cc
  reading.cc
  relationships.cc
  reload.cc
  remote.cc
  remove.cc
  rooms.cc
  scenario/facts.cc
  scenario/holdings.cc
  scenario/local_shard.cc
  scenario/runner.cc
  scenario/script.cc
  scenario/stage.cc
  scene.cc
  serve.cc
  shards.cc
  signals.cc
  simulate.cc
  spawn.cc
  status.cc
  talk.cc
  talks.cc
  token.cc
  watch.cc
  watchers.cc
  words.cc)
belfry_include_folder(belfry PRIVATE)
belfry_embed_files(belfry demo ${PROJECT_SOURCE_DIR}/worlds/bellwick *)
belfry_embed_files(belfry starter ${PROJECT_SOURCE_DIR}/worlds/starter *)
belfry_embed_files(belfry schema ${PROJECT_SOURCE_DIR}/docs content.schema.json)
target_link_libraries(
  belfry PRIVATE belfry::etcd belfry::http belfry::rpc belfry_client_internals absl::str_format
                 absl::time CLI11::CLI11 JsonCpp::JsonCpp spdlog::spdlog)
