belfry_test(sdk_test SOURCES access_token_test.cc smooth_clock_test.cc types_test.cc vectors_test.cc
            LINK belfry_client_internals belfry::sim JsonCpp::JsonCpp)
