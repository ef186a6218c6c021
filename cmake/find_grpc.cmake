# All that the SDK depends on. A game's own gRPC is used, if it has added one before Belfry.
find_package(Threads REQUIRED)
if(NOT TARGET gRPC::grpc++)
  # From version 22 protobuf must be found by its own package file, which Debian 12's does not have.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
  endif()
  find_package(absl CONFIG REQUIRED)
  find_package(gRPC CONFIG REQUIRED)
endif()
