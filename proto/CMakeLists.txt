include(${PROJECT_SOURCE_DIR}/cmake/generate_protos.cmake)

set(services admin_service director_service world_service)
set(subjects clock conditions control directory errors events explanation forecast geometry level
             map npc operations order plan player player_access raid relationship route scene spawn
             talk tile_map watch)
list(TRANSFORM services PREPEND belfry/v1/)
list(TRANSFORM subjects PREPEND belfry/v1/)

belfry_generated_library(belfry_api_messages GENERATOR cpp FILES ${services} ${subjects}
                         IMPORT ${CMAKE_CURRENT_SOURCE_DIR} LINK protobuf::libprotobuf)
belfry_generated_library(belfry_api_stubs GENERATOR grpc FILES ${services}
                         IMPORT ${CMAKE_CURRENT_SOURCE_DIR} LINK belfry_api_messages gRPC::grpc++)
# protoc's files of messages define the same static names, so they cannot share a unity file.
target_precompile_headers(
  belfry_api_messages PRIVATE <google/protobuf/generated_enum_reflection.h>
  <google/protobuf/reflection_ops.h> <google/protobuf/wire_format.h> <google/protobuf/extension_set.h>)
# One translation unit, since nearly all of each file's compile time is gRPC's headers.
set_target_properties(belfry_api_stubs PROPERTIES UNITY_BUILD ON)

if(NOT BELFRY_SERVER)
  return()
endif()

# Standard protos are for the server alone. A game may have its own copy of one, and protobuf aborts
# a program in which a file is registered twice.
find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
find_path(GOOGLEAPIS_PROTO_DIR google/rpc/status.proto
          PATH_SUFFIXES share/gocode/src/github.com/gogo/googleapis REQUIRED)
set(standard ${Protobuf_INCLUDE_DIR} ${GRPC_PROTO_DIR} ${GOOGLEAPIS_PROTO_DIR})

belfry_generated_library(
  belfry_messages GENERATOR cpp
  FILES belfry/stored/v1/commons belfry/stored/v1/places
        google/rpc/error_details google/rpc/status grpc/health/v1/health
  IMPORT ${CMAKE_CURRENT_SOURCE_DIR} ${standard} LINK belfry_api_messages)
add_library(belfry_stubs INTERFACE)
target_link_libraries(belfry_stubs INTERFACE belfry_api_stubs belfry_messages)
add_library(belfry::messages ALIAS belfry_messages)
add_library(belfry::stubs ALIAS belfry_stubs)

if(BELFRY_TESTS)
  # The clients of gRPC's own services.
  set(reflection grpc/reflection/v1alpha/reflection)
  belfry_generated_library(reflection_messages GENERATOR cpp FILES ${reflection} IMPORT ${standard}
                           LINK protobuf::libprotobuf)
  belfry_generated_library(standard_stubs GENERATOR grpc FILES ${reflection} grpc/health/v1/health
                           IMPORT ${standard} LINK belfry_messages reflection_messages gRPC::grpc++)
  set_target_properties(standard_stubs PROPERTIES UNITY_BUILD ON)
endif()
