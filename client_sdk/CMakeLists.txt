belfry_generated_library(belfry_refusal GENERATOR cpp FILES belfry_sdk/refusal
                         IMPORT ${CMAKE_CURRENT_SOURCE_DIR}/src LINK protobuf::libprotobuf)
set(dependencies belfry_api_stubs belfry_refusal absl::strings Threads::Threads)

add_library(belfry_client_objects OBJECT)
belfry_sources(belfry_client_objects FROM src)
target_include_directories(belfry_client_objects PRIVATE include src)
target_link_libraries(belfry_client_objects PRIVATE ${dependencies})
set_target_properties(
  belfry_client_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                   VISIBILITY_INLINES_HIDDEN ON)

# Defines belfry::<name>.
function(belfry_client_library name kind)
  add_library(belfry_${name} ${kind} $<TARGET_OBJECTS:belfry_client_objects>)
  add_library(belfry::${name} ALIAS belfry_${name})
  target_include_directories(belfry_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(belfry_${name} PUBLIC cxx_std_20)
  target_link_libraries(belfry_${name} PRIVATE ${dependencies})
  set_target_properties(belfry_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

belfry_client_library(client STATIC)
belfry_client_library(client_shared SHARED)

# Structs gain fields from one minor version to the next, so each has a soname of its own.
set_target_properties(
  belfry_client_shared
  PROPERTIES OUTPUT_NAME belfry VERSION ${PROJECT_VERSION} WINDOWS_EXPORT_ALL_SYMBOLS ON
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(UNIX AND NOT APPLE)
  # The first hides all that comes from static libraries. The second hides the templates and inline
  # functions which the headers of gRPC, protobuf and the standard library mark as visible.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map)
  target_link_options(belfry_client_shared PRIVATE LINKER:--exclude-libs,ALL
                      LINKER:--version-script=${exports})
  set_target_properties(belfry_client_shared PROPERTIES LINK_DEPENDS ${exports})
endif()

if(BELFRY_SERVER)
  # The SDK's inner headers, for Belfry's own program and tests. They are no part of its promise.
  add_library(belfry_client_internals INTERFACE)
  target_include_directories(belfry_client_internals INTERFACE src)
  target_link_libraries(belfry_client_internals INTERFACE belfry::client belfry::stubs)

  foreach(example town_chat town_fair town_walk)
    add_executable(${example} examples/${example}.cc)
    target_link_libraries(${example} PRIVATE belfry::client)
  endforeach()
endif()
