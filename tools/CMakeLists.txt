convlab_glob(workbook_sources tools/workbook/*.cpp)
convlab_library(workbook SOURCES ${workbook_sources} LINK convlab::course)
target_include_directories(convlab_workbook PUBLIC .)

convlab_glob(command_sources tools/command/*.cpp tools/conv/*.cpp tools/bench/*.cpp tools/sim/*.cpp
             tools/analyze/*.cpp tools/train/*.cpp)
convlab_program(convlab SOURCES ${command_sources}
                LINK convlab::workbook convlab::conv convlab::graph convlab::io convlab::sim convlab::train
                     CLI11::CLI11)
target_include_directories(convlab PRIVATE ../chapters ../tests)
set_source_files_properties(command/main.cpp PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS "CONVLAB_VERSION=\"${PROJECT_VERSION}\"")
install(TARGETS convlab DESTINATION bin)

convlab_glob(gpu_check_sources tools/gpu_check/*.cpp)
convlab_program(gpu-check ON_DEMAND SOURCES ${gpu_check_sources} LINK convlab::workbook)
