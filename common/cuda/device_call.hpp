/// @file
/// An adapter's side of one call of a CUDA exercise. It builds against the simulator and against the toolkit.
#pragma once

#include "cuda/untyped_call.hpp"
#include "remote/adapter.hpp"

namespace convlab {

/// Whether the CUDA headers in use are the simulator's.
#ifdef CONVLAB_SIMULATOR
inline constexpr bool builds_for_simulator = true;
#else
inline constexpr bool builds_for_simulator = false;
#endif

/// Puts arrays on the device, calls the student's function, and brings the outputs back.
/// @code
/// DeviceCall call(options);
/// return call.run(halo, call.input("input", input), W, taps, radius, call.output("output", output));
/// @endcode
class DeviceCall : public UntypedCall<builds_for_simulator> {
 public:
  explicit DeviceCall(RunOptions options) : UntypedCall(options) {}

  /// A copy on the device, gaps included. Findings call it `name`.
  template <class T, std::size_t Rank>
  const T* input(const char* name, View<const T, Rank> host) {
    return static_cast<const T*>(upload(name, host.data(), bytes_of(host), {}));
  }

  /// The same, for an array that is copied back afterwards.
  template <class T, std::size_t Rank>
  T* output(const char* name, View<T, Rank> host) {
    const auto value_at = [](const void* element) {
      return static_cast<float>(*static_cast<const T*>(element));
    };
    return static_cast<T*>(upload(name, host.data(), bytes_of(host), {sizeof(T), value_at}));
  }

  /// A copy of a contiguous array, in pinned memory on the host.
  template <std::size_t Rank>
  float* pinned(const char* name, View<const float, Rank> host) {
    return pin(name, host.data(), host.size());
  }

  /// Calls `function`, which may return a `cudaError_t`.
  template <class Function, class... Arguments>
  DeviceRun run(Function function, Arguments... arguments) {
    return run_bound([&] {
      if constexpr (std::is_void_v<decltype(function(arguments...))>) {
        function(arguments...);
        return cudaSuccess;
      } else {
        return function(arguments...);
      }
    });
  }

 private:
  template <class T, std::size_t Rank>
  static std::size_t bytes_of(View<T, Rank> host) {
    return wire::span_of(host.extents(), host.strides()) * sizeof(T);
  }
};

}  // namespace convlab
