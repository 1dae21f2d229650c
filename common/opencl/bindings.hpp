/// @file
/// The Khronos C++ bindings, set up as the course uses them: OpenCL 1.2, and an exception for each error.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD  // Or a build with no options asks for 2.0, which few devices have.
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
