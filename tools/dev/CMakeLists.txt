# The maintainers' programs. cmake/lint.sh builds the plug-in in lint/.

convlab_glob(gpu_check_sources tools/dev/gpu_check/*.cpp)
convlab_program(gpu-check ON_DEMAND SOURCES ${gpu_check_sources} LINK convlab::workbook)

convlab_library(mutants SOURCES mutate/mutants.cpp LINK convlab::workbook)
set_target_properties(convlab_mutants PROPERTIES EXCLUDE_FROM_ALL ON)
convlab_program(mutate ON_DEMAND SOURCES mutate/main.cpp LINK convlab::mutants CLI11::CLI11)

# They only start other programs.
foreach(target gpu-check convlab_mutants mutate)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
