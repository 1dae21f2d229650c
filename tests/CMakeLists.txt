if(NOT CONVLAB_HAS_CHECKS)
  return()
endif()

# What every test program shares. Catch2 2 takes much longer to compile with optimisation, and gains nothing.
convlab_library(catch SOURCES judge/catch_runner.cpp LINK Catch2::Catch2)
target_compile_options(convlab_catch PRIVATE -O0)
target_include_directories(convlab_catch PUBLIC . ../chapters)

convlab_glob(judge_sources tests/judge/*.cpp)
list(FILTER judge_sources EXCLUDE REGEX "catch_runner")
convlab_library(judge SOURCES ${judge_sources} LINK convlab::catch convlab::conv convlab::graph convlab::remote)

# These choose which parts of Catch2 they want.
set_source_files_properties(judge/check_main.cpp support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A check program for each chapter.
convlab_glob(manifests chapters/*/chapter.toml)
foreach(manifest IN LISTS manifests)
  cmake_path(GET manifest PARENT_PATH folder)
  cmake_path(GET folder FILENAME chapter)
  list(APPEND chapters ${chapter})
  convlab_glob(checks tests/${chapter}/*.cpp)
  convlab_program(check-${chapter} HELPER SOURCES ${checks} LINK convlab::judge)
endforeach()

# A handout has only the checks.
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/support")
  return()
endif()

# The command compares the checks' sources with this file, to notice an edit that has not been built.
add_custom_target(checks-built ALL COMMAND "${CMAKE_COMMAND}" -E touch "${PROJECT_BINARY_DIR}/checks-built" VERBATIM)
list(TRANSFORM chapters PREPEND check- OUTPUT_VARIABLE check_programs)
add_dependencies(checks-built ${check_programs})

# The project's own tests. Each file is one ctest test, quick unless its name ends in _full_test.cpp. Those
# in course/ run once for each chapter.
convlab_glob(test_files tests/common/*_test.cpp tests/course/*_test.cpp tests/graph/*_test.cpp
             tests/opencl/*_test.cpp tests/sim/*_test.cpp tests/tools/*_test.cpp tests/train/*_test.cpp)
convlab_glob(support_files tests/support/*.cpp)
if(CONVLAB_HAS_GRADING AND CONVLAB_HAS_SECCOMP)
  convlab_glob(grading_tests tests/grade/*_test.cpp)
  list(APPEND test_files ${grading_tests})
  list(APPEND support_files grade/classroom.cpp)
endif()
convlab_program(convlab-tests ON_DEMAND SOURCES ${test_files} ${support_files}
                LINK convlab::catch convlab::mutants convlab::conv convlab::graph convlab::io convlab::train
                     $<TARGET_NAME_IF_EXISTS:convlab::grading>)

# The check that `convlab new 09_extra/box_blur` writes.
set(CHAPTER 09_extra)
set(NAME box_blur)
set(TITLE "Box blur")
configure_file(../tools/teach/templates/exercise/contract.hpp.in template/09_extra/box_blur.hpp @ONLY)
configure_file(../tools/teach/templates/exercise/check.cpp.in template/check.cpp @ONLY)
convlab_program(check-of-template ON_DEMAND SOURCES "${CMAKE_CURRENT_BINARY_DIR}/template/check.cpp" LINK convlab::judge)
target_include_directories(check-of-template PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/template")

add_custom_target(test-programs DEPENDS convlab-tests check-of-template gpu-check)

function(convlab_test name file)
  cmake_path(GET file STEM stem)
  add_test(NAME ${name} COMMAND convlab-tests --filenames-as-tags "[#${stem}]" --warn NoAssertions)
  set(label quick)
  if(stem MATCHES "_full_test$")
    set(label full)
  endif()
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 1200 FAIL_REGULAR_EXPRESSION "No tests ran"
                       ENVIRONMENT "CONVLAB_CACHE=${PROJECT_BINARY_DIR}/test-cache;${ARGN}")
endfunction()

foreach(file IN LISTS test_files)
  string(REGEX REPLACE ".*/([^/]+/[^/]+)_test.cpp$" "\\1" name "${file}")
  if(name MATCHES "^course/")
    foreach(chapter IN LISTS chapters)
      convlab_test(${name}/${chapter} "${file}" CONVLAB_TEST_CHAPTER=${chapter})
    endforeach()
  else()
    convlab_test(${name} "${file}")
  endif()
endforeach()

# The command compiles these as it runs. Here they are held to the project's warnings, and given to clang-tidy.
convlab_glob(built_at_run_time chapters/*/*.cpp solutions/*/*.cpp solutions/*/alternatives/*.cpp
             tests/*/adapters/*.cpp common/peers/probe.cpp common/peers/openblas_adapter.cpp
             benchmarks/adapters/*.cpp tests/graph/reader_fuzzer.cpp tests/consumer/main.cpp)
add_library(built-at-run-time OBJECT EXCLUDE_FROM_ALL ${built_at_run_time})
target_include_directories(built-at-run-time PRIVATE . ../chapters ../common)
target_include_directories(built-at-run-time SYSTEM PRIVATE ../common/sim/include)
target_link_libraries(built-at-run-time PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
# A skeleton and its solution define the same names, but chapters have namespaces of their own. So the nth files
# of all chapters are compiled together, and with them the nth adapters, each with its one symbol renamed.
set_target_properties(built-at-run-time PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_UNIQUE_ID OFFERS_OF_FILE
                      UNITY_BUILD_CODE_BEFORE_INCLUDE "#define convlab_offers OFFERS_OF_FILE")
foreach(chapter IN LISTS chapters)
  foreach(kind "(alternatives/)?" "adapters/")
    set(group 0)
    foreach(file IN LISTS built_at_run_time)
      if(file MATCHES "/${chapter}/${kind}[^/]+$")
        math(EXPR group "${group} + 1")
        set_source_files_properties("${file}" PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()
endforeach()
# This one asks which of the student's functions are linked in.
set_source_files_properties(07_backprop/adapters/training.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
convlab_warnings(built-at-run-time)
target_compile_options(built-at-run-time PRIVATE -O0 -Wno-unused-parameter)
add_custom_target(strict-build)
add_dependencies(strict-build built-at-run-time convlab convlab-tests gpu-check mutate)
