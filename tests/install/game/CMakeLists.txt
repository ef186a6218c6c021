# A game that has Belfry from a git URL, or else from where it is installed.
cmake_minimum_required(VERSION 3.25)
project(game CXX)

if(BELFRY_URL)
  include(FetchContent)
  FetchContent_Declare(belfry GIT_REPOSITORY ${BELFRY_URL} GIT_TAG main)
  FetchContent_MakeAvailable(belfry)
else()
  find_package(belfry 0.1 REQUIRED ${BELFRY_COMPONENTS})
endif()

foreach(library IN LISTS LIBRARIES)
  add_executable(with_${library} town_chat.cc)
  target_link_libraries(with_${library} PRIVATE belfry::${library})
  # As engines build.
  target_compile_options(with_${library} PRIVATE -fno-exceptions -fno-rtti -Wall -Wshadow -Werror)
  install(TARGETS with_${library})
endforeach()
