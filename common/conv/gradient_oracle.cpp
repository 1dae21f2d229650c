#include "conv/gradient_oracle.hpp"

#include <cmath>
#include <utility>

#include "check/tolerance.hpp"

namespace convlab {
namespace {

// Gradients whose terms are added one by one.
class TermSums {
 public:
  explicit TermSums(const Extents<5>& extents)
      : sums_{{extents.begin(), extents.end()},
              std::vector<double>(element_count(extents)),
              std::vector<double>(element_count(extents))} {}

  // The chain rule: each output's movement, times that output's gradient.
  void add(long element, const double* movements, const float* gradients, long outputs) {
    for (long i = 0; i < outputs; ++i) {
      sums_.values[element] += movements[i] * gradients[i];
      sums_.limits[element] += std::abs(movements[i] * gradients[i]);
    }
  }

  Expected in_float(long terms) {
    for (double& limit : sums_.limits) limit *= rounding_bound(terms + 1);
    return sums_;
  }

 private:
  Expected sums_;
};

// `count` arrays of that shape, except for the first axis. Each is 0 except for a 1, which moves on by an
// element.
Tensor<float, 5> nudges(Extents<5> extents, int count) {
  extents[0] = count;
  Tensor<float, 5> all(extents);
  for (int i = 0; i < count; ++i) all[i].data()[i % all[i].size()] = 1;
  return all;
}

long terms_of_a_weight(const Convolution& problem) {
  return problem.output_gradient.size() / problem.output_gradient.extent(1);
}

}  // namespace

Tensor<double, 2> input_sensitivities(const Convolution& problem) {
  const int elements = static_cast<int>(problem.input[0].size());
  Convolution nudged = problem;
  nudged.input = nudges(problem.input.extents(), elements);
  nudged.bias = Tensor<float, 1>(problem.bias.extents());
  Extents<5> outputs = problem.output_gradient.extents();
  outputs[0] = elements;
  const std::vector<double> moved = oracle(nudged, outputs).values;
  return Tensor<double, 2>::copy_of(
      View<const double, 2>(moved.data(), {elements, static_cast<int>(problem.output_gradient[0].size())}));
}

Expected input_gradient_oracle(const Convolution& problem) {
  const Tensor<double, 2> moved = input_sensitivities(problem);
  const auto [elements, outputs] = moved.extents();
  TermSums sums(problem.input.extents());
  for (int n = 0; n < problem.input.extent(0); ++n) {
    for (int element = 0; element < elements; ++element)
      sums.add(long{n} * elements + element, moved[element].data(), problem.output_gradient[n].data(),
               outputs);
  }
  return sums.in_float(problem.filter.size() / problem.input.extent(1));
}

Expected filter_gradient_oracle(const Convolution& problem) {
  // A nudge moves each filter of a group alike, so one filter for each tap of each group will do.
  const int K = problem.filter.extent(0);
  const int taps = static_cast<int>(problem.filter[0].size());
  Convolution nudged = problem;
  nudged.filter = nudges(problem.filter.extents(), problem.groups * taps);
  nudged.bias = Tensor<float, 1>({problem.groups * taps});
  Extents<5> outputs = problem.output_gradient.extents();
  outputs[1] = problem.groups * taps;
  const std::vector<double> values = oracle(nudged, outputs).values;
  const View<const double, 5> moved(values.data(), outputs);

  TermSums sums(problem.filter.extents());
  for_each_index(Extents<3>{outputs[0], K, taps}, [&](const Extents<3>& at) {
    const auto [n, k, tap] = at;
    const View<const float, 3> gradients = problem.output_gradient[n][k];
    sums.add(long{k} * taps + tap, moved[n][k * problem.groups / K * taps + tap].data(), gradients.data(),
             gradients.size());
  });
  return sums.in_float(terms_of_a_weight(problem));
}

Expected bias_gradient_oracle(const Convolution& problem) {
  // A bias does what a single tap would do on an image of ones.
  Extents<5> image = problem.output_gradient.extents();
  const int K = std::exchange(image[1], 1);
  return filter_gradient_oracle({.input = Tensor<float, 5>(image, 1),
                                 .filter = Tensor<float, 5>({K, 1, 1, 1, 1}),
                                 .output_gradient = problem.output_gradient});
}

}  // namespace convlab
