belfry_layer(PUBLIC belfry::etcd belfry::http belfry::rpc PRIVATE spdlog::spdlog)

if(NOT BELFRY_SANITIZE AND NOT BELFRY_FUZZ)
  pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
  target_link_libraries(belfry_app PRIVATE PkgConfig::jemalloc)
  set_source_files_properties(allocator.cc PROPERTIES COMPILE_DEFINITIONS BELFRY_JEMALLOC
                                                      SKIP_PRECOMPILE_HEADERS ON)
endif()
