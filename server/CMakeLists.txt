# Defines belfry::<folder> for the calling folder. Its headers are included as "<folder>/x.h"
# through an include directory that holds that folder alone, so code that includes a part it does
# not link fails to compile.
function(belfry_part)
  cmake_parse_arguments(PART "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  set(include_dir ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_dir}/${name} SYMBOLIC)

  add_library(belfry_${name} STATIC ${PART_SOURCES})
  add_library(belfry::${name} ALIAS belfry_${name})
  target_include_directories(belfry_${name} PUBLIC ${include_dir})
  target_link_libraries(belfry_${name} PUBLIC ${PART_PUBLIC} PRIVATE ${PART_PRIVATE})
endfunction()

add_subdirectory(content)
add_subdirectory(sim)
