# What `cmake --install` puts where. The components are `program` and `sdk`.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/belfry)
set(data_dir ${CMAKE_INSTALL_DATADIR}/belfry)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sdk)
install(DIRECTORY client_sdk/include/belfry TYPE INCLUDE)
install(TARGETS belfry_client belfry_api_stubs belfry_api_messages belfry_refusal EXPORT static
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS belfry_client_shared EXPORT shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(kind static shared)
  install(EXPORT ${kind} NAMESPACE belfry:: FILE belfry-${kind}.cmake DESTINATION ${package_dir})
endforeach()
# A game that was written against one version builds with every later one.
write_basic_package_version_file(belfry-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/belfry-config.cmake cmake/find_grpc.cmake
              ${PROJECT_BINARY_DIR}/belfry-config-version.cmake DESTINATION ${package_dir})

install(DIRECTORY proto/belfry/v1 DESTINATION ${data_dir}/proto/belfry)
install(DIRECTORY client_sdk/csharp client_sdk/examples client_sdk/python DESTINATION ${data_dir}
        REGEX "/(bin|obj|python/belfry|__pycache__)$" EXCLUDE)
install(FILES client_sdk/vectors.json web/belfry.js DESTINATION ${data_dir})

if(BELFRY_SERVER)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
  install(TARGETS belfry)
  install(DIRECTORY worlds/bellwick worlds/dales DESTINATION ${data_dir})
endif()
