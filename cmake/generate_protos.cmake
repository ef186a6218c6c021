# Defines a static library of what one protoc GENERATOR (cpp or grpc) makes of some FILES. They are
# named without their ending, and lie under the folders of IMPORT.
function(belfry_generated_library target)
  cmake_parse_arguments(PROTO "" GENERATOR "FILES;IMPORT;LINK" ${ARGN})
  set(generated ${PROJECT_BINARY_DIR}/proto/generated)
  file(MAKE_DIRECTORY ${generated})
  set(extension .pb)
  if(PROTO_GENERATOR STREQUAL grpc)
    set(extension .grpc.pb)
  endif()
  list(TRANSFORM PROTO_FILES APPEND .proto OUTPUT_VARIABLE protos)
  list(TRANSFORM PROTO_FILES PREPEND ${generated}/ OUTPUT_VARIABLE stems)
  list(TRANSFORM stems APPEND ${extension}.cc OUTPUT_VARIABLE sources)
  list(TRANSFORM stems APPEND ${extension}.h OUTPUT_VARIABLE headers)
  list(TRANSFORM PROTO_IMPORT PREPEND -I OUTPUT_VARIABLE imports)
  file(GLOB_RECURSE own_protos CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.proto)
  add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc ${imports} --${PROTO_GENERATOR}_out=${generated}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
    DEPENDS ${own_protos}
    COMMENT "Generating the sources of ${target}"
    VERBATIM)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
  target_compile_options(${target} PRIVATE -w)
  target_link_libraries(${target} PUBLIC ${PROTO_LINK})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
  add_custom_target(${target}_sources DEPENDS ${sources})
  add_dependencies(${target} ${target}_sources)
  add_dependencies(belfry_generated ${target}_sources)
endfunction()
