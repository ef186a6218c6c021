add_library(
  belfry_client STATIC
  src/access_token.cc
  src/client.cc
  src/connection.cc
  src/control.cc
  src/director.cc
  src/director_wire.cc
  src/events.cc
  src/feed.cc
  src/forecast.cc
  src/map.cc
  src/names.cc
  src/scene.cc
  src/scene_wire.cc
  src/smooth_clock.cc
  src/talk.cc
  src/text_check.cc
  src/types.cc
  src/view.cc
  src/wire.cc)
add_library(belfry::client ALIAS belfry_client)
target_include_directories(belfry_client PUBLIC include)
target_compile_features(belfry_client PUBLIC cxx_std_20)
target_link_libraries(belfry_client PRIVATE belfry::stubs absl::strings Threads::Threads)
set_target_properties(belfry_client PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The SDK's inner headers, for Belfry's own program and tests. They are no part of its promise.
add_library(belfry_client_internals INTERFACE)
target_include_directories(belfry_client_internals INTERFACE src)
target_link_libraries(belfry_client_internals INTERFACE belfry::client belfry::stubs)

if(PROJECT_IS_TOP_LEVEL)
  foreach(example town_chat town_fair town_walk)
    add_executable(${example} examples/${example}.cc)
    target_link_libraries(${example} PRIVATE belfry::client)
  endforeach()
endif()
