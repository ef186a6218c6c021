belfry_part(
  SOURCES
    calendar.cc coverage.cc diagnostic.cc fields.cc folder.cc ids.cc json_file.cc limits.cc link.cc
    link_feelings.cc link_map.cc link_npcs.cc link_routines.cc load.cc names.cc person.cc
    read_condition.cc read_documents.cc read_feelings.cc read_map.cc read_npc.cc read_plan.cc
    read_routine.cc read_world.cc regions.cc report.cc rooms.cc spelling.cc time.cc tokens.cc
    unsupported.cc utf8.cc value.cc vocabulary.cc ways.cc world.cc zones.cc
  PUBLIC absl::strings
  PRIVATE absl::algorithm_container absl::str_format Boost::headers JsonCpp::JsonCpp)
