convlab_glob(workbook_sources tools/workbook/*.cpp)
convlab_library(workbook SOURCES ${workbook_sources} LINK convlab::course)
target_include_directories(convlab_workbook PUBLIC .)

convlab_glob(verb_sources tools/command/*.cpp tools/conv/*.cpp tools/bench/*.cpp tools/sim/*.cpp
             tools/analyze/*.cpp tools/train/*.cpp tools/teach/*.cpp)
convlab_library(verbs SOURCES ${verb_sources}
                LINK convlab::workbook convlab::conv convlab::graph convlab::io convlab::sim convlab::train)
target_include_directories(convlab_verbs PUBLIC ../chapters ../tests)

if(CONVLAB_HAS_ARCHIVES)
  convlab_glob(packing_sources tools/teach/packing/*.cpp)
  target_sources(convlab_verbs PRIVATE ${packing_sources})
  target_link_libraries(convlab_verbs PUBLIC convlab::archive)
  target_compile_definitions(convlab_verbs PRIVATE "CONVLAB_TOML_INCLUDE=\"${TOML_INCLUDE}\"")
endif()

if(CONVLAB_HAS_GRADING)
  convlab_glob(grading_sources tools/grade/*.cpp)
  convlab_library(grading SOURCES ${grading_sources} LINK convlab::verbs ${CSV_LIBRARY} ${DIGEST_LIBRARY})
  target_compile_definitions(convlab_grading PUBLIC CONVLAB_HAS_GRADING)
  # Its time goes on waiting for compilers, and every student has to build it.
  target_compile_options(convlab_grading PRIVATE -O0)
  set_target_properties(convlab_grading PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
endif()

convlab_glob(argument_sources tools/arguments/*.cpp)
convlab_program(convlab SOURCES ${argument_sources}
                LINK convlab::verbs $<TARGET_NAME_IF_EXISTS:convlab::grading> CLI11::CLI11)
target_compile_options(convlab PRIVATE -O0)
install(TARGETS convlab DESTINATION bin)

convlab_glob(gpu_check_sources tools/gpu_check/*.cpp)
convlab_program(gpu-check ON_DEMAND SOURCES ${gpu_check_sources} LINK convlab::workbook)

convlab_library(mutants SOURCES mutate/mutants.cpp LINK convlab::workbook)
set_target_properties(convlab_mutants PROPERTIES EXCLUDE_FROM_ALL ON)
convlab_program(mutate ON_DEMAND SOURCES mutate/main.cpp LINK convlab::mutants CLI11::CLI11)
target_compile_options(mutate PRIVATE -O0)
