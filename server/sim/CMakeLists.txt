belfry_part(
  SOURCES
    agenda.cc area.cc clock.cc company.cc control_leases.cc detours.cc drivers.cc follower.cc
    geometry.cc grid.cc kept_acts.cc npc.cc patrol.cc planner.cc roster.cc router.cc
    scatter.cc seats.cc setting.cc shortest_routes.cc simulation.cc simulation_commands.cc
    simulation_queries.cc simulation_reload.cc simulation_restore.cc subject.cc
    talk_locks.cc timetable.cc timing_wheel.cc walk.cc
  PUBLIC belfry::content absl::btree absl::flat_hash_map absl::flat_hash_set absl::function_ref
         absl::inlined_vector
  PRIVATE absl::int128 Boost::headers)
