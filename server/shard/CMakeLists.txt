belfry_part(
  SOURCES
    adviser.cc arguments.cc auditor.cc backup_desk.cc changes.cc clock_reading.cc commons_desk.cc
    control_desk.cc director.cc directory.cc
    errors.cc forecast_desk.cc ledger.cc load.cc loop.cc page.cc places.cc player_desk.cc
    player_store.cc queries.cc read_directions.cc read_plan.cc relationship_desk.cc reloader.cc
    renamings.cc saver.cc scene_desk.cc scene_watchers.cc secret.cc shard.cc shared_clock.cc
    talk_desk.cc timekeeper.cc
  PUBLIC belfry::insight belfry::model belfry::social belfry::store belfry::watch
  PRIVATE absl::cord absl::random_random absl::str_format Boost::headers spdlog::spdlog
          Threads::Threads)
target_compile_definitions(belfry_shard PUBLIC BELFRY_VERSION="${PROJECT_VERSION}")
