belfry_test(store_test SOURCES database_test.cc migrations_test.cc LINK belfry::store)
