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
