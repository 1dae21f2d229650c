# The libraries that any project may use. Course.cmake has those that run the course.

# All that a student's file may call. The child exports it to modules.
convlab_library(tensor SOURCES tensor/fault.cpp number/rational.cpp)
if(NOT CONVLAB_HAS_FORMAT)
  return()
endif()

convlab_library(system SOURCES system/files.cpp system/pattern.cpp system/process.cpp system/text.cpp system/usage.cpp
                LINK fmt::fmt Threads::Threads Iconv::Iconv)
# std::regex takes twice as long to compile with optimisation, and is given only short texts.
set_source_files_properties(system/pattern.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
convlab_library(check SOURCES check/compare.cpp check/failure.cpp LINK convlab::system convlab::tensor)
convlab_library(conv SOURCES conv/convolution.cpp conv/gradient_oracle.cpp conv/oracle.cpp conv/spot_check.cpp
                LINK convlab::check)
target_compile_options(convlab_conv PRIVATE -O2)

convlab_library(io SOURCES io/chart.cpp io/idx.cpp io/image.cpp io/npy.cpp LINK convlab::system convlab::tensor)
if(CONVLAB_HAS_IMAGES)
  target_compile_definitions(convlab_io PUBLIC CONVLAB_HAS_IMAGES)
  target_sources(convlab_io PRIVATE io/jpeg.cpp io/png.cpp)
  target_link_libraries(convlab_io PRIVATE PNG::PNG JPEG::JPEG ${EXIF_LIBRARY})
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

convlab_glob(inference_sources common/inference/*.cpp)
convlab_library(inference SOURCES ${inference_sources} LINK convlab::conv)
target_compile_options(convlab_inference PRIVATE -O3)

convlab_glob(sim_compiler_sources common/sim/compiler/*.cpp)
convlab_library(sim_compiler SOURCES ${sim_compiler_sources} LINK convlab::check)
target_compile_definitions(convlab_sim_compiler INTERFACE
  "$<INSTALL_INTERFACE:CONVLAB_SIM_HEADERS=\"$<INSTALL_PREFIX>/${CONVLAB_COURSE}/common/sim/include\">")
if(NOT PROJECT_IS_TOP_LEVEL)
  target_compile_definitions(convlab_sim_compiler INTERFACE "CONVLAB_SIM_HEADERS=\"${CMAKE_CURRENT_SOURCE_DIR}/sim/include\"")
endif()

convlab_glob(ptx_sources common/sim/*.cpp common/sim/ptx/*.cpp)
convlab_library(ptx SOURCES ${ptx_sources} LINK convlab::sim_compiler ${CMAKE_DL_LIBS})

# The interpreter of release 0.1.0, for other projects that use it. The course runs on the simulator in Course.cmake.
convlab_glob(released_sim_sources common/compat/paths/sim/*/*.cpp)
convlab_library(sim SOURCES ${released_sim_sources} LINK convlab::ptx)
target_compile_options(convlab_sim PUBLIC -fopenmp-simd PRIVATE -fwrapv -ffp-contract=off)

if(CONVLAB_HAS_COMMAND)
  include(Course.cmake)
endif()
