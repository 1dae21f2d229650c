/// @file
/// The contract of chapter 4's first exercise, which is the host's side of OpenCL.
///
/// A call that fails throws `cl::Error`. Let it go: the check says which call it was, and why.
#pragma once

#include <optional>
#include <stdexcept>

#include "opencl/bindings.hpp"
#include "tensor/view.hpp"

/// Chapter 4: finding a device, building a program, and launching its kernel.
namespace convlab::host {

/// The first device, of any type and on any platform, whose name contains `text`; or nothing.
/// The check can try only the devices that your machine has.
std::optional<cl::Device> find_device(const std::string& text);

/// Builds OpenCL C, with the compiler's `options`, for a context's one device.
///
/// @throws std::runtime_error if it does not compile. The message holds the build log.
cl::Program build_program(const cl::Context& context, const std::string& source, const std::string& options);

/// The only size of work-group that the kernel of conv1d() accepts.
inline constexpr int group_size = 64;

/// Convolves a signal, with no padding, by running this kernel of `program`, which has been built:
/// @code
/// kernel void conv1d(global const float* input, global const float* filter, int S,
///                    global float* output, int Q)
/// @endcode
/// Work-item q makes `output[q]`, and does nothing if q is Q or more. The views have no gaps, and any Q
/// from 1 up must work.
void conv1d(const cl::Context& context, const cl::Program& program, View<const float, 1> input,
            View<const float, 1> filter, View<float, 1> output);

}  // namespace convlab::host
