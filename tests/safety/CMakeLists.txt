belfry_test(
  safety_test
  SOURCES backup_test.cc caller.cc fields_test.cc guarded_shard.cc limits_test.cc operations_test.cc
          roles_test.cc secrets_test.cc tokens_test.cc
  LINK belfry::client belfry::http belfry::rpc belfry::stubs belfry_test_program reflection_stubs
       Boost::headers CURL::libcurl)
