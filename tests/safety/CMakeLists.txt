belfry_test(safety_test LINK belfry::app belfry::client belfry::stubs belfry_test_program
                             standard_stubs Boost::headers CURL::libcurl)
