# The project's own tests. Each file is one ctest test, quick unless its name ends in _full_test.cpp. Those in
# course/ run once for each chapter.

convlab_glob(test_files tests/project/*/*_test.cpp)
convlab_glob(support_files tests/project/support/*.cpp)
if(TARGET convlab::grading AND CONVLAB_HAS_SECCOMP)
  list(APPEND support_files grade/classroom.cpp)
else()
  list(FILTER test_files EXCLUDE REGEX "/project/(grade|released)/[^/]+$")
endif()
if(NOT CONVLAB_HAS_ONNX)
  list(FILTER test_files EXCLUDE REGEX "/onnx_test.cpp$")
endif()
convlab_library(test_support SOURCES ${support_files}
                LINK convlab::catch convlab::code convlab::conv convlab::graph convlab::inference convlab::io convlab::train util
                     $<TARGET_NAME_IF_EXISTS:convlab::grading>)
set_target_properties(convlab_test_support PROPERTIES EXCLUDE_FROM_ALL ON)
# The tests spend their time in other programs. With this macro, an exception fails the case and ends it.
target_compile_options(convlab_test_support PUBLIC -Og -DCATCH_CONFIG_FAST_COMPILE)
# This chooses which parts of Catch2 it wants.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Two programs, so that the quick tests do not wait for the others to compile.
set(quick_files ${test_files})
set(full_files ${test_files})
list(FILTER quick_files EXCLUDE REGEX "_full_test.cpp$")
list(FILTER full_files INCLUDE REGEX "_full_test.cpp$")
foreach(label quick full)
  convlab_program(${label}-tests ON_DEMAND SOURCES ${${label}_files} LINK convlab::test_support)
  set_target_properties(${label}-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 100)
endforeach()

if(CONVLAB_HAS_ONNX)
  # These tests write ONNX files in its text form.
  convlab_program(onnx-from-text ON_DEMAND SOURCES infer/onnx_from_text.cpp LINK ${ONNX_LINK})
  target_compile_definitions(onnx-from-text PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
  set_target_properties(onnx-from-text PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  add_dependencies(quick-tests onnx-from-text)
endif()

# What the tests need to know of the build, a line for each item.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/not-built.txt" CONTENT "$<JOIN:${CONVLAB_NOT_BUILT},\n>")
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/check-includes.txt"
     CONTENT "$<JOIN:$<TARGET_PROPERTY:check-of-template,INCLUDE_DIRECTORIES>,\n>")

# The check that `convlab new 09_extra/box_blur` writes.
set(CHAPTER 09_extra)
set(NAME box_blur)
set(TITLE "Box blur")
set(templates "${PROJECT_SOURCE_DIR}/tools/convlab/verbs/teach/templates/exercise")
configure_file("${templates}/contract.hpp.in" template/09_extra/box_blur.hpp @ONLY)
configure_file("${templates}/check.cpp.in" template/check.cpp @ONLY)
convlab_program(check-of-template ON_DEMAND SOURCES "${CMAKE_CURRENT_BINARY_DIR}/template/check.cpp" LINK convlab::judge)
target_include_directories(check-of-template PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/template")

add_custom_target(test-programs DEPENDS quick-tests check-of-template)
add_custom_target(full-test-programs DEPENDS test-programs full-tests gpu-check)

function(convlab_test name file)
  cmake_path(GET file STEM stem)
  set(label quick)
  if(stem MATCHES "_full_test$")
    set(label full)
  endif()
  add_test(NAME ${name} COMMAND ${label}-tests --filenames-as-tags "[#${stem}]" --warn NoAssertions)
  # Tests share the cores, so a thread that spins would only delay the one that it waits for.
  set(settings "CONVLAB_CACHE=${PROJECT_BINARY_DIR}/test-cache" OMP_WAIT_POLICY=passive
               "CONVLAB_SKIPS=${PROJECT_BINARY_DIR}/skips/${label}/${name}.txt" ${ARGN})
  # With no record of their times, ctest starts the dearest first. Short ones last keep every core busy.
  if(name MATCHES "run_infer|run_train")
    # These compile the last chapters' solutions. Beside those chapters' tests, each would be compiled twice.
    set_tests_properties(${name} PROPERTIES COST 200)
  elseif(name MATCHES "^course/(mistakes|solutions)|gpu_kit|fast_build|toolkit|released_programs")
    set_tests_properties(${name} PROPERTIES COST 100)
  elseif(name MATCHES "_full|^(command|grade|sim)/")
    set_tests_properties(${name} PROPERTIES COST 10)
  endif()
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 2400 FAIL_REGULAR_EXPRESSION "No tests ran"
                       SKIP_RETURN_CODE 77 ENVIRONMENT "${settings}")
endfunction()

foreach(file IN LISTS test_files)
  string(REGEX REPLACE ".*/([^/]+/[^/]+)_test.cpp$" "\\1" name "${file}")
  # Catch2 chooses a file's cases by its name alone.
  cmake_path(GET file STEM stem)
  if(stem IN_LIST stems)
    message(FATAL_ERROR "Two test files are called ${stem}.cpp")
  endif()
  list(APPEND stems ${stem})
  if(name MATCHES "^course/")
    foreach(chapter IN LISTS chapters)
      convlab_test(${name}/${chapter} "${file}" CONVLAB_TEST_CHAPTER=${chapter})
    endforeach()
  else()
    convlab_test(${name} "${file}")
  endif()
endforeach()

include(StrictBuild.cmake)
