belfry_test(access_test SOURCES allowances_test.cc token_test.cc
            LINK belfry::access absl::strings OpenSSL::SSL PkgConfig::libjwt)
