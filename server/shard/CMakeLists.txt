belfry_part(
  SOURCES
    arguments.cc changes.cc control_desk.cc director.cc errors.cc ledger.cc load.cc loop.cc page.cc
    places.cc queries.cc read_directions.cc read_plan.cc reloader.cc renamings.cc saver.cc
    secret.cc shard.cc talk_desk.cc timekeeper.cc
  PUBLIC belfry::store belfry::watch
  PRIVATE absl::cord absl::random_random absl::str_format Boost::headers spdlog::spdlog
          Threads::Threads)
target_compile_definitions(belfry_shard PUBLIC BELFRY_VERSION="${PROJECT_VERSION}")
