belfry_test(released_test SOURCES released_test.cc LINK belfry_test_program)
