belfry_test(faults_test LINK shard_rig SQLite::SQLite3)
