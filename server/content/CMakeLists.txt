belfry_part(
  SOURCES
    diagnostic.cc fields.cc folder.cc ids.cc json_file.cc link.cc load.cc names.cc read_documents.cc
    read_routine.cc report.cc spelling.cc time.cc tokens.cc unsupported.cc utf8.cc value.cc world.cc
  PUBLIC absl::strings
  PRIVATE absl::algorithm_container absl::str_format JsonCpp::JsonCpp)
