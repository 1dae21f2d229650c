/// @file
/// The part of a DeviceCall that is the same for every function and every type of element.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <stdexcept>

#include "cuda/device_run.hpp"
#include "cuda/timing.hpp"

namespace convlab {

/// Owns the arrays of one call on the device, makes the call, and times it beside its peers.
template <bool IsSimulated>
class UntypedCall {
 public:
  explicit UntypedCall(RunOptions options) : options_(options) {}
  UntypedCall(const UntypedCall&) = delete;
  UntypedCall& operator=(const UntypedCall&) = delete;
  ~UntypedCall() {
    for (const Array& array : arrays_) cudaFree(array.device);
    for (void* room : workspaces_) cudaFree(room);
    for (void* copy : pinned_) cudaFreeHost(copy);
  }

  /// Room on the device that is never copied back.
  float* workspace(std::size_t floats, const char* name = "workspace") {
    adopt(workspaces_.emplace_back(allocate(floats * sizeof(float))), name);
    return static_cast<float*>(workspaces_.back());
  }

  /// Adds a library to time beside the function. `work` must make the last output, in the array that it is
  /// given. With none, the peer is a copy of that output.
  void add_peer(std::string name, std::function<void(float* output)> work) {
    peers_.emplace_back(std::move(name), std::move(work));
  }

 protected:
  /// How to read an output. An input has none.
  struct ElementType {
    std::size_t bytes = 0;
    float (*value_at)(const void* element) = nullptr;
  };

  /// A copy on the device, which comes back after the call.
  void* upload(const char* name, const void* host, std::size_t bytes, ElementType output_type) {
    void* const device = allocate(bytes);
    cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
    arrays_.push_back({const_cast<void*>(host), device, bytes, output_type});
    adopt(device, name);
    return device;
  }

  /// A copy in pinned memory on the host.
  float* pin(const char* name, const float* host, std::size_t floats) {
    void*& copy = pinned_.emplace_back();
    if (const cudaError_t error = cudaMallocHost(&copy, floats * sizeof(float)))
      throw std::runtime_error(cudaGetErrorString(error));
    adopt(copy, name);
    return std::copy_n(host, floats, static_cast<float*>(copy)) - floats;
  }

  /// Calls `function`, and brings the arrays back.
  DeviceRun run_bound(const std::function<cudaError_t()>& function) {
    DeviceRun result{.is_simulated = IsSimulated};
    if constexpr (IsSimulated) {
      sim::begin_inspection(options_.sabotage, [](const sim::Finding& finding) {
        raise_fault(FaultKind::misuse, (finding.message + " " + finding.cause).c_str());
      });
    }
    result.returned = name_of(function());
    cudaDeviceSynchronize();
    if constexpr (IsSimulated) sim::end_if_studied();
    result.error = name_of(cudaGetLastError());
    if (options_.is_timed && result.error.empty()) {
      result.seconds = cold_seconds([&] { function(); });
      result.error = name_of(cudaGetLastError());
    }
    if constexpr (IsSimulated) {
      for (std::size_t at = 0; !arrays_.empty() && at + 4 <= last_output().bytes; at += 4)
        result.authors.push_back(sim::author_of(static_cast<char*>(last_output().device) + at));
      result.seen = sim::end_inspection();
    }
    // Inputs go back too, for the judge to see that they are unchanged.
    for (const Array& array : arrays_)
      cudaMemcpy(array.host, array.device, array.bytes, cudaMemcpyDeviceToHost);
    // A library that fails may leave the device unusable, so the peers come last.
    if (options_.is_timed && result.error.empty()) time_peers(result);
    return result;
  }

 private:
  struct Array {
    void* host;
    void* device;
    std::size_t bytes;
    ElementType output_type;
  };

  static std::string name_of(cudaError_t error) {
    return error == cudaSuccess ? "" : cudaGetErrorName(error);
  }

  static void* allocate(std::size_t bytes) {
    void* device = nullptr;
    if (const cudaError_t error = cudaMalloc(&device, bytes))
      throw std::runtime_error(cudaGetErrorString(error));
    return device;
  }

  static void adopt([[maybe_unused]] const void* device, [[maybe_unused]] const char* name) {
    if constexpr (IsSimulated) sim::adopt_array(device, name);
  }

  const Array& last_output() const {
    const Array* array = &arrays_.back();
    while (array->output_type.bytes == 0) --array;
    return *array;
  }

  // A library that was called wrongly may well be quick, so its output is compared with the function's.
  static bool agree(const Array& ours, const void* theirs) {
    std::vector<char> first(ours.bytes);
    std::vector<char> second(ours.bytes);
    cudaMemcpy(first.data(), ours.device, ours.bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(second.data(), theirs, ours.bytes, cudaMemcpyDeviceToHost);
    double differences = 0;
    double sizes = 0;
    for (std::size_t at = 0; at < ours.bytes; at += ours.output_type.bytes) {
      const float value = ours.output_type.value_at(&first[at]);
      differences += std::abs(value - ours.output_type.value_at(&second[at]));
      sizes += std::abs(value);
    }
    return differences <= 0.01 * sizes;
  }

  void time_peers(DeviceRun& result) {
    const Array& output = last_output();
    if (peers_.empty())
      add_peer("copy", [&](float* to) {
        cudaMemcpyAsync(to, output.device, output.bytes, cudaMemcpyDeviceToDevice);
      });
    float* const spare = workspace(output.bytes / sizeof(float) + 1);
    for (const auto& peer : peers_) {
      try {
        cudaMemset(spare, 0, output.bytes);
        const double seconds = cold_seconds([&] { peer.second(spare); });
        if (const cudaError_t error = cudaGetLastError()) throw std::runtime_error(name_of(error));
        result.peers.push_back(
            {peer.first + (agree(output, spare) ? "" : ", whose output differs"), seconds});
      } catch (const std::runtime_error& error) {
        std::printf("%s is unavailable: %s\n", peer.first.c_str(), error.what());
      }
    }
  }

  RunOptions options_;
  std::vector<Array> arrays_;
  std::vector<void*> workspaces_;
  std::vector<void*> pinned_;
  std::vector<std::pair<std::string, std::function<void(float*)>>> peers_;
};

}  // namespace convlab
