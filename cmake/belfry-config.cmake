# find_package(belfry) gives belfry::client, which is static, and belfry::client_shared.
# With COMPONENTS shared it gives only the second, and needs no headers of gRPC or protobuf.
set(_belfry_kinds ${belfry_FIND_COMPONENTS})
if(NOT _belfry_kinds)
  set(_belfry_kinds static shared)
endif()

foreach(_belfry_kind IN LISTS _belfry_kinds)
  if(NOT _belfry_kind MATCHES "^(static|shared)$")
    set(belfry_FOUND FALSE)
    set(belfry_NOT_FOUND_MESSAGE "No component \"${_belfry_kind}\": there are static and shared.")
    return()
  endif()
  if(_belfry_kind STREQUAL "static")
    include("${CMAKE_CURRENT_LIST_DIR}/find_grpc.cmake")
  endif()
  include("${CMAKE_CURRENT_LIST_DIR}/belfry-${_belfry_kind}.cmake")
  set(belfry_${_belfry_kind}_FOUND TRUE)
endforeach()
