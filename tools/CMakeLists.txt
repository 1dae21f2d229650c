# The command, and its two plug-ins. The parts of each are listed from the lowest up.

set(verbs tools/convlab/verbs)
convlab_glob(workbook_sources tools/convlab/terminal/*.cpp tools/convlab/workbook/*.cpp tools/convlab/reports/*.cpp
             ${verbs}/run/conv/named_filters.cpp) # The command's help lists them.
convlab_library(workbook SOURCES ${workbook_sources} LINK convlab::course)
target_include_directories(convlab_workbook PUBLIC .. ../chapters)

convlab_glob(command_sources tools/convlab/*.cpp tools/convlab/cli/*.cpp ${verbs}/student/*.cpp)
convlab_program(convlab SOURCES ${command_sources} LINK convlab::workbook CLI11::CLI11)
# A plug-in uses the command's copy of all that they both link.
set_target_properties(convlab PROPERTIES ENABLE_EXPORTS ON)
install(TARGETS convlab DESTINATION bin)

function(convlab_plug_in name library)
  add_library(${name} MODULE $<TARGET_OBJECTS:convlab_${library}>)
  target_link_libraries(${name} PRIVATE convlab::${library})
  convlab_helper(${name})
endfunction()

convlab_glob(study_sources tools/convlab/studies/*.cpp)
convlab_library(studies SOURCES ${study_sources} LINK convlab::workbook convlab::ptx)

convlab_glob(verb_sources ${verbs}/bench/*.cpp ${verbs}/diagnose/*.cpp ${verbs}/sim/*.cpp ${verbs}/profile/*.cpp
             ${verbs}/programs/*.cpp ${verbs}/run/*.cpp ${verbs}/run/*/*.cpp)
list(REMOVE_ITEM verb_sources ${workbook_sources})
convlab_library(verbs SOURCES ${verb_sources}
                LINK convlab::studies convlab::conv convlab::graph convlab::inference convlab::io convlab::train resolv)
if(CONVLAB_HAS_ARCHIVES)
  target_sources(convlab_verbs PRIVATE convlab/verbs/submit/submit.cpp)
  target_link_libraries(convlab_verbs PUBLIC convlab::archive)
endif()
convlab_plug_in(programs verbs)

if(CONVLAB_HAS_ONNX)
  convlab_glob(onnx_sources ${verbs}/run/infer/onnx/*.cpp)
  convlab_program(read-onnx HELPER SOURCES ${onnx_sources} LINK convlab::inference ${ONNX_LINK})
  target_include_directories(read-onnx PRIVATE ..)
  target_compile_definitions(read-onnx PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)
endif()

# Every user waits for these to be built. -Og compiles as quickly as -O0, and its code is faster.
set(built_quickly convlab convlab_workbook convlab_studies convlab_verbs)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/convlab/code") # A handout has no grader.
  convlab_glob(code_sources tools/convlab/code/*.cpp)
  convlab_library(code SOURCES ${code_sources} LINK convlab::workbook)
  if(CONVLAB_HAS_ARCHIVES)
    convlab_glob(grading_sources ${verbs}/grade/*.cpp ${verbs}/quiz/*.cpp ${verbs}/teach/*.cpp)
    convlab_library(grading SOURCES ${grading_sources} LINK convlab::verbs convlab::code)
    convlab_plug_in(instructor grading)
    list(APPEND built_quickly convlab_grading)
  endif()
endif()
foreach(target IN LISTS built_quickly)
  target_compile_options(${target} PRIVATE -Og)
endforeach()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/dev") # A handout has none.
  add_subdirectory(dev)
endif()
