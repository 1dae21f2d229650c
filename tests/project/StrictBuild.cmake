# The command compiles these as it runs. Here they are held to the project's warnings, and given to clang-tidy.

convlab_glob(built_at_run_time chapters/*/*.cpp solutions/*/*.cpp solutions/*/alternatives/*.cpp solutions/*/ladder/*.cpp
             tests/*/adapters/*.cpp tools/convlab/verbs/run/*/adapters/*.cpp common/peers/probe.cpp common/gpu_trial/adapter.cpp
             common/peers/openblas_adapter.cpp common/cuda/shared_by_adapters.cpp benchmarks/adapters/*.cpp tests/project/graph/reader_fuzzer.cpp
             tests/project/consumer/*.cpp)
add_library(built-at-run-time OBJECT EXCLUDE_FROM_ALL ${built_at_run_time})
target_include_directories(built-at-run-time PRIVATE ../.. ../../chapters ../../common)
target_include_directories(built-at-run-time SYSTEM PRIVATE ../../common/sim/include)
target_compile_definitions(built-at-run-time PRIVATE "CONVLAB_SIM_HEADERS=\"\"")
target_link_libraries(built-at-run-time PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
# A skeleton and its solution define the same names, but chapters have namespaces of their own. So the nth files
# of all chapters are compiled together, and with them the nth adapters, each with its one symbol renamed.
set_target_properties(built-at-run-time PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_UNIQUE_ID OFFERS_OF_FILE
                      UNITY_BUILD_CODE_BEFORE_INCLUDE "#define convlab_offers OFFERS_OF_FILE")
foreach(chapter IN LISTS chapters)
  foreach(kind "(alternatives/|ladder/)?" "adapters/")
    set(group 0)
    foreach(file IN LISTS built_at_run_time)
      if(file MATCHES "/${chapter}/${kind}[^/]+$")
        math(EXPR group "${group} + 1")
        set_source_files_properties("${file}" PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()
endforeach()
convlab_warnings(built-at-run-time)
target_compile_options(built-at-run-time PRIVATE -O0 -Wno-unused-parameter)
add_custom_target(strict-build)
add_dependencies(strict-build built-at-run-time convlab programs quick-tests full-tests gpu-check mutate)
