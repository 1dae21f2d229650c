if(NOT (benchmark_FOUND AND CONVLAB_HAS_ONEDNN AND CONVLAB_HAS_HIGHWAY AND CONVLAB_HAS_CHECKS))
  add_custom_target(bench COMMAND ${CMAKE_COMMAND} -E echo
                    "The benchmarks need libbenchmark-dev, libdnnl-dev, libhwy-dev and catch2."
                    COMMAND ${CMAKE_COMMAND} -E false)
  add_dependencies(strict-build bench)
  return()
endif()

# The peers of those that need more. Without its peer, `make bench` leaves one out, and `make lint` fails.
set(lowering_bench_peers ${FFTW_LIBRARY})
set(products_bench_peers ${OPENBLAS_LIBRARY})
set(copies_bench_peers $<TARGET_NAME_IF_EXISTS:convlab::grading>)
set(opencl_bench_peers NOTFOUND)
if(CONVLAB_HAS_OPENCL)
  set(opencl_bench_peers convlab::opencl ${CLBLAST_LIBRARY})
endif()

# Each *_bench.cpp is a program, and `make bench` runs them one after another.
convlab_glob(benchmark_files benchmarks/*_bench.cpp)
foreach(file IN LISTS benchmark_files)
  cmake_path(GET file STEM name)
  if("${${name}_peers}" MATCHES NOTFOUND)
    add_custom_target(${name} COMMAND ${CMAKE_COMMAND} -E echo "${name} cannot be built without its peer."
                      COMMAND ${CMAKE_COMMAND} -E false)
    add_dependencies(strict-build ${name})
    continue()
  endif()
  convlab_program(${name} ON_DEMAND SOURCES "${file}"
                  LINK convlab::course convlab::graph convlab::io convlab::onednn benchmark::benchmark
                       ${${name}_peers})
  convlab_loads_modules(${name})
  target_include_directories(${name} PRIVATE .. ../chapters)
  # A peer's own glue must not hold it back.
  target_compile_options(${name} PRIVATE -O3)
  add_dependencies(strict-build ${name})
  # These settings could give OpenBLAS a slower kernel.
  list(APPEND run_each COMMAND ${CMAKE_COMMAND} -E env --unset=OPENBLAS_CORETYPE --unset=OPENBLAS_L2_SIZE
       OPENBLAS_NUM_THREADS=1 $<TARGET_FILE:${name}>)
endforeach()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND run_each COMMAND winograd_bench --avx2)
  # For the benchmarks in Python.
  add_library(hide_avx512 MODULE EXCLUDE_FROM_ALL hide_avx512.cpp)
  set_target_properties(hide_avx512 PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  convlab_warnings(hide_avx512)
  add_dependencies(strict-build hide_avx512)
endif()
foreach(exercise conv_simd blocked_gemm cpu_winograd)
  list(APPEND run_each COMMAND convlab ladder ${exercise} --work "${PROJECT_SOURCE_DIR}/chapters")
endforeach()
add_custom_target(bench ${run_each} USES_TERMINAL)
