belfry_part(
  SOURCES clock.cc follower.cc geometry.cc grid.cc npc.cc simulation.cc talk_locks.cc timetable.cc
          timing_wheel.cc
  PUBLIC belfry::content absl::btree absl::flat_hash_map absl::function_ref)
