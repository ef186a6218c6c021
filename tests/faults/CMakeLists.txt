belfry_test(
  faults_test
  SOURCES audience.cc disk.cc disk_test.cc facts.cc game.cc mishaps_test.cc trial.cc trial_test.cc
          vfs.cc
  LINK shard_rig SQLite::SQLite3)
