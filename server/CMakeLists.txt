include(${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake)

belfry_precompile(server_headers)

# Lets `target` include the calling folder's headers as "<folder>/x.h", through a directory that
# holds that folder alone. Code that includes a layer which it does not link then fails to compile.
function(belfry_include_folder target scope)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  set(include_dir ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_dir}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} ${include_dir})
endfunction()

# Defines the library belfry::<folder> of the calling folder's sources. APART is as in belfry_sources.
function(belfry_layer)
  cmake_parse_arguments(LAYER "" "" "APART;PUBLIC;PRIVATE" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  add_library(belfry_${name} STATIC)
  add_library(belfry::${name} ALIAS belfry_${name})
  belfry_sources(belfry_${name} APART ${LAYER_APART})
  belfry_use_precompiled(belfry_${name} server_headers)
  belfry_include_folder(belfry_${name} PUBLIC)
  target_link_libraries(belfry_${name} PUBLIC ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
endfunction()

# From the bottom up: each uses only those before it.
foreach(layer base ground levels pathfinding content nav sim social codec watch insight store llm engine
              access ops api etcd rpc http app cli)
  add_subdirectory(${layer})
endforeach()
