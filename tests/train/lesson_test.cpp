// Works out again the numbers of chapter 7's lesson.
#include <cmath>

#include "conv/gradient_oracle.hpp"
#include "support/lesson.hpp"
#include "train/model.hpp"

namespace convlab::train::lesson_test {

Convolution in_one_row(const std::vector<float>& input, const std::vector<float>& filter,
                       const std::vector<float>& upstream, int stride = 1) {
  const auto row = [](const std::vector<float>& cells) {
    return Tensor<float, 5>::copy_of(
        View<const float, 5>(cells.data(), {1, 1, 1, 1, static_cast<int>(cells.size())}));
  };
  return {row(input), row(filter), Tensor<float, 1>({1}), {.cols = {stride}}, 1, row(upstream)};
}

std::string listed(const Expected& whole_numbers) {
  return "(" +
         join_numbers(std::vector<int>(whole_numbers.values.begin(), whole_numbers.values.end()), ", ") + ")";
}

TEST_CASE("chapter 7's gradients by hand") {
  const Lesson lesson("07_backprop");
  const Convolution example = in_one_row({1, 3, 2, 4}, {2, -1}, {1, 2, -1});
  lesson.says("which is $y = {}$", listed(oracle(example, example.output_gradient.extents())));
  lesson.says("$\\bar x = {}$", listed(input_gradient_oracle(example)));
  lesson.says("$\\bar w = {}$", listed(filter_gradient_oracle(example)));
  lesson.says("$\\bar b = {:g}$", bias_gradient_oracle(example).values.front());
  lesson.says("does give ${}$", listed(oracle(in_one_row({0, 1, 2, -1, 0}, {-1, 2}, {}), {1, 1, 1, 1, 4})));
  lesson.says("comes back as ${}$",
              listed(input_gradient_oracle(in_one_row(std::vector<float>(6), {1, 2, 3}, {1, 10}, 2))));

  lesson.says("gives {:.2f} one way and {:.2f} the other", (std::pow(1.1, 3) - 1) / 0.1,
              (std::pow(1.1, 3) - std::pow(0.9, 3)) / 0.2);
  const double total = std::exp(2) + std::exp(1) + 1;
  lesson.says("are ({:.3f}, {:.3f}, {:.3f}), the loss is {:.3f}", std::exp(2) / total, std::exp(1) / total,
              1 / total, std::log(total) - 1);
  std::array<double, 4> weights{1};
  double velocity = 0;
  for (int step = 0; step < 3; ++step)
    weights.at(step + 1) = weights.at(step) - 0.1 * (velocity = 0.9 * velocity + weights.at(step));
  lesson.says("goes to {:g}, {:g}, {:g}.", weights[1], weights[2], weights[3]);
}

TEST_CASE("chapter 7's network") {
  const Lesson lesson("07_backprop");
  const Model model = small_convnet(28, 28, 10);
  lesson.says("{} numbers", with_commas(model.parameter_count()));
  for (const Layer& layer : model.layers) {
    if (layer.weight_count() == 0) continue;
    lesson.says("| {} | {} |", with_commas(layer.weight_count() + layer.bias_count()),
                with_commas(long{layer.weight_count()} * layer.output[1] * layer.output[2]));
  }
  const long products = 64L * 28 * 28;
  lesson.says("has {} weights, and with a batch of 64 each is a sum of {} products",
              model.layers.front().weight_count(), with_commas(products));
  lesson.says("take {} atomics", (products + 2047) / 2048);
  lesson.says("{} batches of 64, and one of {}", 60000 / 64, 60000 % 64);
}

}  // namespace convlab::train::lesson_test
