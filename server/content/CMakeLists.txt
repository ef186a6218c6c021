belfry_part(
  SOURCES
    diagnostic.cc fields.cc folder.cc ids.cc json_file.cc link.cc load.cc names.cc read_documents.cc
    read_routine.cc report.cc spelling.cc time.cc tokens.cc unsupported.cc utf8.cc value.cc world.cc
  PUBLIC absl::strings
  PRIVATE absl::flat_hash_map absl::flat_hash_set absl::str_format JsonCpp::JsonCpp)
