# The folders that the command reads as it runs: linked into the build folder, and copied by an install.

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${CONVLAB_COURSE}")
foreach(folder chapters common docs solutions tests)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${CONVLAB_COURSE}/${folder}" SYMBOLIC)
    install(DIRECTORY ${folder} DESTINATION ${CONVLAB_COURSE})
  endif()
endforeach()

# A handout is made from these too.
install(DIRECTORY .devcontainer cmake tools DESTINATION ${CONVLAB_COURSE})
install(FILES CMakeLists.txt CMakePresets.json Makefile packages.txt DESTINATION ${CONVLAB_COURSE})
