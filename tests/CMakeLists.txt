# The checks, which ship to students. The project's own tests are in project/.

if(NOT CONVLAB_HAS_CHECKS)
  return()
endif()

# What every test program shares. Catch2 2 takes much longer to compile with optimisation, and gains nothing.
convlab_library(catch SOURCES judge/catch_runner.cpp LINK Catch2::Catch2)
target_compile_options(convlab_catch PRIVATE -O0)
target_include_directories(convlab_catch PUBLIC .. ../chapters)

convlab_glob(judge_sources tests/judge/*.cpp)
list(FILTER judge_sources EXCLUDE REGEX "catch_runner|brute_force")
convlab_library(judge SOURCES ${judge_sources} LINK convlab::catch convlab::conv convlab::remote)
convlab_library(graph_judge SOURCES judge/brute_force.cpp LINK convlab::judge convlab::graph convlab::inference)
# The slow loops are in the libraries below, and this level compiles a fifth sooner than -O1.
target_compile_options(convlab_judge PUBLIC -Og)
# The paths by which instructors' checks included these headers in 0.1.0.
target_include_directories(convlab_judge INTERFACE . ../common/compat/checks)

# This chooses which parts of Catch2 it wants.
set_source_files_properties(judge/check_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

# A check program for each chapter.
foreach(chapter IN LISTS chapters)
  convlab_glob(checks tests/${chapter}/*.cpp)
  convlab_program(check-${chapter} HELPER SOURCES ${checks} LINK convlab::judge)
  # The first chapters need not wait for the libraries of the later ones.
  convlab_glob(headers tests/${chapter}/*.hpp chapters/${chapter}/*.hpp)
  foreach(file IN LISTS checks headers)
    file(STRINGS "${file}" uses REGEX "^#include .*(graph/|inference/|backprop/|brute_force|statements)")
    if(uses)
      target_link_libraries(check-${chapter} PRIVATE convlab::graph_judge)
      break()
    endif()
  endforeach()
endforeach()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/project") # A handout has only the checks.
  add_subdirectory(project)
endif()
