/// @file
/// Launches of a file's kernels, described once, and run either in the simulator or on a device.
#pragma once

#include "check/failure.hpp"
#include "compat/members.hpp"
#include "cuda/device_run.hpp"

namespace convlab::opencl {

/// A `.cl` file.
struct KernelFile {
  const char* name;  ///< As findings and errors are to call it.
  const char* text;
  const char* built_ins;  ///< The path of the simulator's precompiled header.
};

/// An array in the device's global memory.
struct Buffer {
  std::string name;
  std::string bytes;

  auto fields() { return std::tie(name, bytes); }
};

/// One argument of a kernel: a buffer, room in local memory, or else a value.
struct KernelArgument {
  std::string value;
  int buffer = -1;  ///< An index into Job::buffers.
  std::size_t local_bytes = 0;

  auto fields() { return std::tie(value, buffer, local_bytes); }
};

/// One kernel, over one range.
struct KernelLaunch {
  std::string kernel;
  std::vector<KernelArgument> arguments;
  std::vector<unsigned> range;  ///< The work-items along one to three axes.
  std::vector<unsigned> group;  ///< A work-group's size. If it is empty, the device chooses.

  auto fields() { return std::tie(kernel, arguments, range, group); }
};

/// One build of a file, and its launches, in order.
struct Job {
  bool is_simulated = true;
  std::string options;  ///< As "-DVEC_SIZE=4 -DHAS_BIAS".
  std::vector<Buffer> buffers;
  std::vector<KernelLaunch> launches;
  /// If not 0, the simulator says who stored each element of the last buffer.
  CONVLAB_RENAMED_MEMBER(int, output_element_bytes, output_cell_bytes);

  auto fields() { return std::tie(is_simulated, options, buffers, launches, output_element_bytes); }

  /// Adds a buffer, and returns the argument that stands for it.
  KernelArgument add(std::string name, std::string bytes) {
    buffers.push_back({std::move(name), std::move(bytes)});
    return {.buffer = static_cast<int>(buffers.size()) - 1};
  }
};

/// How a job went.
struct JobResult {
  std::optional<Failure> refusal;  ///< Why it could not be built or run.
  DeviceRun run;                   ///< On a device, only the seconds: those of the kernels alone.
  std::string device;
  std::vector<Buffer> buffers;  ///< As the kernels left them.

  auto fields() { return std::tie(refusal, run, device, buffers); }
};

/// Runs a job. The file is built once for each set of options.
JobResult run_job(const KernelFile& file, Job job);

/// The description of the device that a job would run on, or nothing if there is none.
std::string chosen_device_name();

/// The bytes of some numbers.
template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// The numbers in some bytes.
template <class T>
std::vector<T> values_in(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

/// A value as an argument. A `uint3` takes the room of four.
template <class T>
KernelArgument by_value(const T& value) {
  return {.value = bytes_of(std::vector<T>{value})};
}

}  // namespace convlab::opencl
