belfry_test(content_test
  SOURCES
    bellwick_test.cc calendar_test.cc conditions_test.cc crowd_test.cc errors_test.cc
    feelings_test.cc folder_test.cc limits_test.cc load_test.cc map_test.cc plan_test.cc
    rooms_test.cc routine_test.cc spelling_test.cc syntax_test.cc time_test.cc ways_test.cc
    zones_test.cc
  LINK belfry::content)
