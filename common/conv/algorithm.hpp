/// @file
/// The one signature through which `run conv` and `bench` reach every convolution.
#pragma once

#include <algorithm>

#include "check/failure.hpp"
#include "conv/convolution.hpp"
#include "remote/team.hpp"

namespace convlab {

/// How far the outputs of an algorithm with few bits are from float's.
struct Loss {
  double step = 0;  ///< Between the values that an output can take.
  double largest_error = 0;
  double squared_errors = 0;
  double squared_outputs = 0;

  Loss& operator+=(const Loss& more) {
    return *this = {std::max(step, more.step), std::max(largest_error, more.largest_error),
                    squared_errors + more.squared_errors, squared_outputs + more.squared_outputs};
  }
};

/// What an algorithm that runs on a device has to say of a call. It is empty for one that does not.
struct Account {
  std::optional<Failure> failure;
  std::string device;
  double seconds = 0;  ///< Of the kernels alone, with no building or copying. 0 in the simulator.
  std::optional<Loss> loss;

  auto fields() { return std::tie(failure, device, seconds, loss); }
};

/// What an adapter offers as "convolve". The arrays are those of a Convolution.
using Algorithm = Account(View<const float, 5> input, View<const float, 5> filter, View<const float, 1> bias,
                          Window3 window, int groups, View<float, 5> output, Team team);

/// What an adapter offers as "prepare", if its algorithm gains by seeing the filters beforehand. Until the
/// next call of this, "convolve" is given only that layer.
using Preparation = void(ConvShape shape, View<const float, 5> filter, View<const float, 1> bias,
                         int threads);

/// The arguments of an Algorithm, for an adapter to pass on.
struct ConvCall {
  View<const float, 5> input;
  View<const float, 5> filter;
  View<const float, 1> bias;
  Window3 window;
  int groups;
  View<float, 5> output;
  Team team;

  /// The sizes of these arrays.
  ConvShape shape() const {
    const auto [N, C, D, H, W] = input.extents();
    const auto [K, group_channels, T, R, S] = filter.extents();
    return {N, C, K, {D, H, W}, {T, R, S}, window, groups};
  }

  /// Makes a layer of 1×1 filters of a matrix product: `multiply(filters, image, outputs)`.
  template <class Multiply>
  void as_products(Multiply multiply) const {
    const int K = filter.extent(0);
    const int C = filter.extent(1);
    const int elements = static_cast<int>(output[0][0].size());
    for (int n = 0; n < output.extent(0); ++n)
      multiply(View<const float, 2>(filter.data(), {K, C}),
               View<const float, 2>(input[n].data(), {C, elements}),
               View<float, 2>(output[n].data(), {K, elements}));
    add_bias();
  }

  /// Adds the bias to the outputs.
  void add_bias() const {
    for_each_index(Extents<2>{output.extent(0), output.extent(1)}, [&](const Extents<2>& at) {
      const View<float, 3> plane = output[at[0]][at[1]];
      std::for_each(plane.data(), plane.data() + plane.size(),
                    [added = bias(at[1])](float& value) { value += added; });
    });
  }

  /// Makes a layer of a function of one channel: `convolve(input, filter, output)`, on volumes.
  template <class Convolve>
  void channel_by_channel(Convolve convolve) const {
    const int group_channels = filter.extent(1);
    const int group_filters = filter.extent(0) / groups;
    Tensor<float, 3> term(output[0][0].extents(),
                          __builtin_nanf(""));  // So that an element that is never written shows.
    for_each_index(Extents<3>{output.extent(0), output.extent(1), group_channels}, [&](const Extents<3>& at) {
      const auto [n, k, c] = at;
      convolve(input[n][k / group_filters * group_channels + c], filter[k][c], term.view());
      float* sum = output[n][k].data();
      for (long i = 0; i < term.size(); ++i) sum[i] = (c == 0 ? bias(k) : sum[i]) + term.data()[i];
    });
  }
};

/// Offers a lambda that takes `const auto& call`, a ConvCall, and may return an Account. Only the fast build
/// compiles its body, so there Real is float.
template <class Lambda>
Offer offer_algorithm(Lambda /*lambda*/, const char* name = "convolve") {
  if constexpr (checks_bounds) {
    return {name, "", nullptr, nullptr};
  } else {
    Algorithm* const algorithm = [](auto... arguments) {
      const ConvCall call{arguments...};
      if constexpr (std::is_void_v<decltype(Lambda{}(call))>) {
        Lambda{}(call);
        return Account{};
      } else {
        return Lambda{}(call);
      }
    };
    return offer(name, algorithm);
  }
}

}  // namespace convlab
