belfry_test(content_test
  SOURCES
    bellwick_test.cc errors_test.cc folder_test.cc load_test.cc spelling_test.cc syntax_test.cc
    time_test.cc
  LINK belfry::content)
