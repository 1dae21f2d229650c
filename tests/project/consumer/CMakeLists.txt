# Another project that uses common/: from an installed copy or, given CONVLAB_URL, from a git repository.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(CONVLAB_URL)
  include(FetchContent)
  FetchContent_Declare(convlab GIT_REPOSITORY "${CONVLAB_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(convlab)
else()
  find_package(convlab 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE convlab::conv convlab::io)

add_executable(kernel_names kernel_names.cpp)
target_link_libraries(kernel_names PRIVATE convlab::sim)
