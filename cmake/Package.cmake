# What other projects find with find_package(convlab), and the .deb.

set(needed_by_libraries Threads Iconv)
foreach(package fmt OpenMP ZLIB LibArchive PNG JPEG)
  if(${package}_FOUND)
    list(APPEND needed_by_libraries ${package})
  endif()
endforeach()
foreach(name tensor system check conv io archive graph train sim_compiler ptx sim)
  if(TARGET convlab_${name})
    install(TARGETS convlab_${name} EXPORT convlabTargets DESTINATION lib/convlab)
  endif()
endforeach()
install(EXPORT convlabTargets NAMESPACE convlab:: DESTINATION lib/cmake/convlab)

include(CMakePackageConfigHelpers)
configure_file(cmake/convlabConfig.cmake.in package/convlabConfig.cmake @ONLY)
write_basic_package_version_file(package/convlabConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION lib/cmake/convlab)

# The installed command compiles as it runs, so it needs all that the checkout does.
file(READ packages.txt packages)
string(REGEX REPLACE "#[^\n]*" "" packages "${packages}")
string(REGEX REPLACE "\\[test\\].*" "" packages "${packages}")
string(REGEX REPLACE "\\[[^]]*\\]" "" packages "${packages}")
# Debian 13 lacks this one, and all but the search for copies works without it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS similarity-tester)
string(REPLACE ${CPACK_DEBIAN_PACKAGE_RECOMMENDS} "" packages "${packages}")
string(STRIP "${packages}" packages)
string(REGEX REPLACE "[ \n]+" ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${packages}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The convlab developers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Exercises from three nested loops to Winograd's algorithm, CUDA, OpenCL and
backpropagation, each with a check that names the mistake. It needs no GPU.")
include(CPack)
