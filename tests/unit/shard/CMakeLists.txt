add_library(shard_rig STATIC rig.cc)
target_link_libraries(shard_rig PUBLIC belfry::shard belfry_test_support GTest::gmock spdlog::spdlog)

belfry_test(
  shard_test
  SOURCES bad_request_test.cc clock_test.cc commons_test.cc demeanour_test.cc director_test.cc
          events_test.cc explanation_test.cc field_reports_test.cc follow_test.cc forecast_test.cc
          many_watchers_test.cc player_test.cc queries_test.cc random_test.cc relationship_test.cc
          reload_test.cc saving_test.cc scene_test.cc scene_watch_test.cc talk_test.cc watch_test.cc
          zone_test.cc
  LINK shard_rig stand_in_model)
