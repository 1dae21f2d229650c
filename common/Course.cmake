# What builds, runs and confines a student's file.

convlab_library(remote SOURCES remote/child.cpp remote/post_mortem.cpp remote/race_report.cpp LINK convlab::check)

# One library, since a few large units compile sooner than many small ones.
convlab_glob(course_sources common/curriculum/*.cpp common/sandbox/*.cpp common/compiler/*.cpp common/verdict/*.cpp
             common/work_folder/*.cpp common/io/json.cpp)
convlab_library(course SOURCES ${course_sources}
                LINK convlab::remote convlab::sim_compiler nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
                     ${DIGEST_LIBRARY} ${CMAKE_DL_LIBS})
# A student waits for these to be built. This level compiles as quickly as -O0, and its code is faster.
foreach(target convlab_course convlab_remote convlab_sim_compiler)
  target_compile_options(${target} PRIVATE -Og)
endforeach()
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-ftrivial-auto-var-init=pattern CONVLAB_CAN_FILL_LOCALS)
target_compile_definitions(convlab_course PRIVATE
  "CONVLAB_VERSION=\"${PROJECT_VERSION}\"" "CONVLAB_COMPILER=\"${CMAKE_CXX_COMPILER}\""
  "CONVLAB_FILL_LOCALS_FLAG=\"$<$<BOOL:${CONVLAB_CAN_FILL_LOCALS}>:-ftrivial-auto-var-init=pattern>\"")

# Links the whole of convlab::tensor into a program that loads modules, and lets them call it.
function(convlab_loads_modules target)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:convlab_tensor>)
  target_link_libraries(${target} PRIVATE convlab::tensor Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

convlab_library(child SOURCES remote/child_program/main.cpp remote/child_program/crash_handler.cpp
                remote/child_program/moving_files.cpp)
convlab_program(child-fast HELPER SOURCES $<TARGET_OBJECTS:convlab_child>)
convlab_program(child-checked HELPER
                SOURCES $<TARGET_OBJECTS:convlab_child> remote/child_program/sanitizer_hooks.cpp)
target_link_options(child-checked PRIVATE -fsanitize=address,undefined LINKER:--no-as-needed)
# With 32 random bits, as on Ubuntu 24.04, the kernel may put a position-independent program in the sanitizer's heap.
target_link_options(child-checked PRIVATE -no-pie)
if(CONVLAB_HAS_RACE_DETECTOR)
  convlab_program(child-race HELPER SOURCES $<TARGET_OBJECTS:convlab_child> remote/child_program/race_hooks.cpp
                  remote/child_program/race_schedule.cpp LINK -Wl,--whole-archive ${ARCHER_LIBRARY} -Wl,--no-whole-archive ${LLVM_OPENMP_LIBRARY})
  target_link_options(child-race PRIVATE -fsanitize=thread -no-pie LINKER:--no-as-needed)
  set_target_properties(child-race PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  convlab_loads_modules(child-race)
endif()
convlab_loads_modules(child-fast)
convlab_loads_modules(child-checked)

if(CONVLAB_HAS_SECCOMP AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/confine") # A handout confines nothing.
  convlab_program(confine HELPER SOURCES confine/main.cpp confine/call_filter.cpp confine/file_rules.cpp
                  LINK ${SECCOMP_LIBRARY})
  target_include_directories(confine PRIVATE .)
  convlab_program(confinement-probe HELPER SOURCES confine/probe/main.cpp)
endif()

convlab_glob(simulator_sources common/sim/storage/*.cpp common/sim/code/*.cpp common/sim/state/*.cpp common/sim/checks/*.cpp
             common/sim/profiler/*.cpp common/sim/stepper/*.cpp common/sim/engine/*.cpp)
convlab_library(simulator SOURCES ${simulator_sources} LINK convlab::ptx)
# The loops over a warp's lanes are the whole cost. Rounding must stay as each instruction says.
target_compile_options(convlab_simulator PRIVATE -O2 -fvect-cost-model=dynamic -fwrapv -ffp-contract=off -fno-math-errno
                       -fno-trapping-math -fno-semantic-interposition)
# What an access calls must be in one unit with it, to be inlined. The arithmetic, which is slow to compile, need not be.
set_target_properties(convlab_simulator PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS simulator_sources)
  set(group engine)
  if(source MATCHES "arithmetic.cpp$")
    set(group arithmetic)
  elseif(source MATCHES "/sim/code/[^/]+$|/(diagnoses|tensor_diagnoses|reporting|calls|replays|device|findings|studies|recorder).cpp$")
    set(group rest)
  endif()
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
endforeach()

if(CONVLAB_HAS_LOWERING)
  convlab_glob(lowering_sources common/sim/lowering/*.cpp)
  convlab_program(lower-kernels HELPER SOURCES ${lowering_sources} LINK convlab::ptx ${LLVM_LIBRARY} Threads::Threads)
  target_include_directories(lower-kernels SYSTEM PRIVATE ${LLVM_INCLUDE})
  set_target_properties(lower-kernels PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

if(CONVLAB_HAS_OPENCL)
  add_subdirectory(opencl)
endif()

if(CONVLAB_HAS_ONEDNN)
  convlab_library(onednn SOURCES peers/onednn.cpp peers/onednn_backward.cpp
                  LINK convlab::conv ${DNNL_LIBRARY} OpenMP::OpenMP_CXX)
  add_library(peer-onednn MODULE peers/onednn_adapter.cpp)
  target_link_libraries(peer-onednn PRIVATE convlab::onednn)
  convlab_warnings(peer-onednn)
  convlab_helper(peer-onednn)
endif()

# What the module of `run train` links with.
add_library(trainer MODULE $<TARGET_OBJECTS:convlab_train>)
target_link_libraries(trainer PRIVATE convlab::train)
target_link_options(trainer PRIVATE LINKER:--exclude-libs,ALL)
convlab_helper(trainer)

# The same for `run infer`.
add_library(inference-runtime MODULE $<TARGET_OBJECTS:convlab_inference>)
target_link_libraries(inference-runtime PRIVATE convlab::inference)
target_link_options(inference-runtime PRIVATE LINKER:--exclude-libs,ALL)
convlab_helper(inference-runtime)

# What a simulated program links with, in place of NVIDIA's runtime.
convlab_glob(runtime_sources common/sim/api/*.cpp)
add_library(cuda-runtime SHARED ${runtime_sources})
target_link_libraries(cuda-runtime PRIVATE convlab::simulator)
target_link_options(cuda-runtime PRIVATE LINKER:--exclude-libs,ALL)
convlab_warnings(cuda-runtime)
convlab_helper(cuda-runtime)
