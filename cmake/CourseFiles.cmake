# The folders that the command reads as it runs: linked into the build folder, and copied by an install.

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${CONVLAB_COURSE}")
foreach(folder chapters common docs solutions tests)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${CONVLAB_COURSE}/${folder}" SYMBOLIC)
    install(DIRECTORY ${folder} DESTINATION ${CONVLAB_COURSE})
  endif()
endforeach()

# A handout is made from these too.
install(DIRECTORY cmake tools DESTINATION ${CONVLAB_COURSE})
install(FILES CMakeLists.txt CMakePresets.json Makefile packages.txt DESTINATION ${CONVLAB_COURSE})

# file(GLOB) would read brackets in the checkout's path as a pattern.
string(REGEX REPLACE "([][*?])" "[\\1]" CONVLAB_GLOB_ROOT "${PROJECT_SOURCE_DIR}")

# Sets `result` to the files that match patterns relative to the project. A new file is picked up by the
# next build, so adding an exercise needs no edit to any CMake file.
function(convlab_glob result)
  list(TRANSFORM ARGN PREPEND "${CONVLAB_GLOB_ROOT}/")
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
endfunction()
