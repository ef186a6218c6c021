# Gives `target` every .cc file in the calling folder and below, or in the folder FROM, but for those
# whose paths match EXCEPT.
#
# They are compiled as one unity file, since a source has about a hundred lines of its own and includes
# a hundred thousand. So file-local names must differ within a target. The files of each folder named
# in APART get a unity file of their own, which keeps the rebuild after an edit short.
function(belfry_sources target)
  cmake_parse_arguments(ARG "" "FROM;EXCEPT" "APART" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       ${CMAKE_CURRENT_SOURCE_DIR}/${ARG_FROM}/*.cc)
  if(ARG_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCEPT})
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BELFRY_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]+" group ${source})
    if(NOT group IN_LIST ARG_APART)
      set(group all)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Defines a precompiled header of the libraries that nearly every target uses, and of any other
# HEADERS, with the flags of the calling folder and of what it LINKs.
function(belfry_precompile name)
  cmake_parse_arguments(ARG "" "" "HEADERS;LINK" ${ARGN})
  if(NOT BELFRY_UNITY OR BELFRY_FUZZ)  # The fuzzers' flags differ from target to target.
    return()
  endif()
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  target_link_libraries(${name} PRIVATE absl::strings protobuf::libprotobuf ${ARG_LINK})
  target_precompile_headers(
    ${name} PRIVATE <algorithm> <chrono> <deque> <filesystem> <fstream> <functional> <map> <memory>
    <mutex> <optional> <ranges> <set> <span> <thread> <variant> <absl/container/btree_map.h>
    <absl/container/btree_set.h> <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h>
    <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>
    <absl/strings/str_join.h> <google/protobuf/extension_set.h> <google/protobuf/message.h>
    <google/protobuf/unknown_field_set.h> ${ARG_HEADERS})
endfunction()

function(belfry_use_precompiled target name)
  if(TARGET ${name})
    target_precompile_headers(${target} REUSE_FROM ${name})
  endif()
endfunction()
