# `cpack` makes a .deb of each component, in packages/.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT Belfry CACHE STRING "The Maintainer field of the Debian packages")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Authoritative NPC schedule server for online games")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME belfry)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The shard, its command line and inspector, and the demo town.")

set(CPACK_DEBIAN_SDK_PACKAGE_NAME belfry-sdk)
set(CPACK_DEBIAN_SDK_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_SDK_DESCRIPTION "The clients for C++, C# and JavaScript, and the API's proto files.")
# What the static library needs, and the shared one does not.
set(CPACK_DEBIAN_SDK_PACKAGE_RECOMMENDS
    "libabsl-dev, libgrpc++-dev, libprotobuf-dev, pkgconf, protobuf-compiler-grpc")

include(CPack)
