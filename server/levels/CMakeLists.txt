belfry_layer(
  APART mesh tree
  PUBLIC belfry::ground
  PRIVATE absl::strings Boost::headers PkgConfig::libzstd pugixml::pugixml ZLIB::ZLIB)

target_link_libraries(belfry_levels PRIVATE absl::flat_hash_map absl::str_format ${RECAST_LIBRARY}
                      PkgConfig::tinyobjloader Threads::Threads TinyGLTF::TinyGLTF)
# A fused multiply-add could round a vertex another way, and so make a bake stale on that machine.
target_compile_options(belfry_levels PRIVATE -ffp-contract=off)
