# All that the SDK depends on. A game's own gRPC is used, if it has added one before Belfry.
# Sets belfry_grpc_problem, which is empty if all is found.
find_package(Threads REQUIRED)
set(belfry_grpc_problem "")

if(TARGET grpc++ AND NOT TARGET gRPC::grpc++)
  # A gRPC that is built from source has these names.
  add_library(gRPC::grpc++ ALIAS grpc++)
  add_executable(gRPC::grpc_cpp_plugin ALIAS grpc_cpp_plugin)
endif()

if(NOT TARGET gRPC::grpc++)
  # From version 22 protobuf must be found by its own package file, which Debian 12's does not have.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE QUIET)
  endif()
  find_package(absl CONFIG QUIET)
  if(Protobuf_FOUND AND absl_FOUND)
    find_package(gRPC CONFIG QUIET)
  endif()
  foreach(_belfry_package gRPC absl Protobuf)
    if(NOT ${_belfry_package}_FOUND)
      set(belfry_grpc_problem "Belfry needs the package ${_belfry_package}, which was not found.")
    endif()
  endforeach()
endif()
