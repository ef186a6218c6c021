# Has `target` find the files that match a pattern under `folder` in `name`.inc, as a list of C++
# pairs of string views: {"path under the folder", {"bytes", size}},
function(belfry_embed_files target name folder pattern)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/${pattern})
  list(TRANSFORM paths PREPEND ${folder}/ OUTPUT_VARIABLE files)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.inc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -Doutput=${output} -Dfolder=${folder} "-Dpaths=${paths}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  add_custom_target(belfry_embed_${name} DEPENDS ${output})
  add_dependencies(${target} belfry_embed_${name})
  add_dependencies(belfry_generated belfry_embed_${name})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  file(WRITE ${output} "")
  foreach(path IN LISTS paths)
    file(SIZE ${folder}/${path} size)
    file(READ ${folder}/${path} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    file(APPEND ${output} "{\"${path}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
endif()
