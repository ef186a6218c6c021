belfry_part(
  SOURCES arguments.cc errors.cc load.cc loop.cc queries.cc saver.cc secret.cc shard.cc talk_desk.cc
          timekeeper.cc
  PUBLIC belfry::store belfry::watch
  PRIVATE absl::cord absl::random_random absl::str_format Boost::headers spdlog::spdlog
          Threads::Threads)
target_compile_definitions(belfry_shard PUBLIC BELFRY_VERSION="${PROJECT_VERSION}")
