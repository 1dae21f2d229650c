# All that a student's file may call. The child exports it to modules.
convlab_library(tensor SOURCES tensor/fault.cpp number/rational.cpp)
if(NOT CONVLAB_HAS_FORMAT)
  return()
endif()

convlab_library(system SOURCES system/files.cpp system/process.cpp system/text.cpp system/usage.cpp
                LINK fmt::fmt Threads::Threads)
convlab_library(check SOURCES check/compare.cpp check/failure.cpp LINK convlab::system convlab::tensor)
convlab_library(conv SOURCES conv/convolution.cpp conv/gradient_oracle.cpp conv/oracle.cpp conv/spot_check.cpp
                LINK convlab::check)
target_compile_options(convlab_conv PRIVATE -O2)
convlab_library(remote SOURCES remote/child.cpp remote/post_mortem.cpp LINK convlab::check)

convlab_library(io SOURCES io/chart.cpp io/idx.cpp io/image.cpp io/npy.cpp LINK convlab::system convlab::tensor)
if(CONVLAB_HAS_IMAGES)
  target_compile_definitions(convlab_io PUBLIC CONVLAB_HAS_IMAGES)
  target_link_libraries(convlab_io PRIVATE ${STB_LIBRARY} ${EXIF_LIBRARY})
endif()

if(CONVLAB_HAS_ZLIB)
  target_compile_definitions(convlab_io PUBLIC CONVLAB_HAS_ZLIB)
  target_link_libraries(convlab_io PUBLIC ZLIB::ZLIB)
endif()

if(CONVLAB_HAS_ARCHIVES)
  convlab_library(archive SOURCES io/archive.cpp LINK convlab::system LibArchive::LibArchive)
  target_compile_definitions(convlab_archive PUBLIC CONVLAB_HAS_ARCHIVES)
endif()

convlab_glob(graph_sources common/graph/*.cpp)
convlab_library(graph SOURCES ${graph_sources} LINK convlab::system convlab::tensor)

convlab_glob(train_sources common/train/*.cpp)
convlab_library(train SOURCES ${train_sources} LINK convlab::graph $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
target_compile_options(convlab_train PRIVATE -O3)
# What the module of `run train` links with.
add_library(trainer MODULE $<TARGET_OBJECTS:convlab_train>)
target_link_libraries(trainer PRIVATE convlab::train)
target_link_options(trainer PRIVATE LINKER:--exclude-libs,ALL)
convlab_helper(trainer)

add_subdirectory(sim)

if(NOT CONVLAB_HAS_COMMAND)
  return()
endif()

convlab_glob(course_sources common/course/*.cpp)
convlab_library(course SOURCES ${course_sources}
                LINK convlab::remote nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-ftrivial-auto-var-init=pattern CONVLAB_CAN_FILL_LOCALS)
set_source_files_properties(course/toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "CONVLAB_VERSION=\"${PROJECT_VERSION}\";CONVLAB_COMPILER=\"${CMAKE_CXX_COMPILER}\";CONVLAB_FILL_LOCALS_FLAG=\"$<$<BOOL:${CONVLAB_CAN_FILL_LOCALS}>:-ftrivial-auto-var-init=pattern>\"")

# Links the whole of convlab::tensor into a program that loads modules, and lets them call it.
function(convlab_loads_modules target)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:convlab_tensor>)
  target_link_libraries(${target} PRIVATE convlab::tensor Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

convlab_library(child SOURCES remote/child_program/main.cpp remote/child_program/last_words.cpp
                remote/child_program/moving_files.cpp)
convlab_program(child-fast HELPER SOURCES $<TARGET_OBJECTS:convlab_child>)
convlab_program(child-checked HELPER
                SOURCES $<TARGET_OBJECTS:convlab_child> remote/child_program/sanitizer_hooks.cpp)
target_link_options(child-checked PRIVATE -fsanitize=address,undefined LINKER:--no-as-needed)
convlab_loads_modules(child-fast)
convlab_loads_modules(child-checked)

if(CONVLAB_HAS_SECCOMP)
  convlab_program(confine HELPER SOURCES confine/main.cpp confine/call_filter.cpp confine/file_rules.cpp
                  LINK ${SECCOMP_LIBRARY})
  target_include_directories(confine PRIVATE .)
  convlab_program(confinement-probe HELPER SOURCES confine/probe/main.cpp)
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
