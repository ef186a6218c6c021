belfry_test(base_test FROM base LINK belfry::base)
belfry_test(ground_test FROM ground LINK belfry::ground)

belfry_test(levels_test FROM levels LINK belfry::levels absl::strings PkgConfig::libzstd ZLIB::ZLIB)

belfry_test(content_test FROM content LINK belfry::content)
belfry_test(nav_test FROM nav LINK belfry::nav)
belfry_test(store_test FROM store LINK belfry::store)
belfry_test(llm_test FROM llm LINK belfry::llm stand_in_model spdlog::spdlog)
belfry_test(access_test FROM access LINK belfry::access absl::strings OpenSSL::SSL PkgConfig::libjwt)
belfry_test(http_test FROM http LINK belfry::http JsonCpp::JsonCpp)
belfry_test(sdk_test FROM sdk LINK belfry_client_internals belfry::watch JsonCpp::JsonCpp)

add_library(sim_support STATIC)
belfry_sources(sim_support FROM sim/support)
target_link_libraries(sim_support PUBLIC belfry::sim belfry_test_support GTest::gmock)

belfry_test(sim_test FROM sim EXCEPT "/(support|seeded)/" LINK belfry::engine sim_support)
belfry_test(seeded_test FROM sim/seeded LINK sim_support)
belfry_test(codec_test FROM codec LINK belfry::codec)
belfry_test(insight_test FROM insight LINK belfry::codec belfry::insight sim_support)
belfry_test(engine_test FROM engine LINK belfry::engine sim_support)
belfry_optimise(1 sim_support)

add_library(shard_rig STATIC)
belfry_sources(shard_rig FROM shard/support)
belfry_use_precompiled(shard_rig test_headers)
target_link_libraries(shard_rig PUBLIC belfry::api belfry_test_support GTest::gmock spdlog::spdlog)

# It links no gRPC, which shows that a shard and its method table need none.
belfry_test(shard_test FROM shard EXCEPT "/support/" LINK shard_rig stand_in_model)
