belfry_test(sim_test
  SOURCES
    clock_test.cc follower_test.cc grid_test.cc invariants_test.cc model.cc model_test.cc
    random_town.cc restart_test.cc schedule_test.cc state_machine_test.cc talk_limits_test.cc
    talk_locks_test.cc timetable_test.cc timing_wheel_test.cc town.cc
  LINK belfry::sim)
