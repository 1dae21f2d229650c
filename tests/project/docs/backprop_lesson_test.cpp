// Works out again the numbers of chapter 7's lesson.
#include "conv/gradient_oracle.hpp"
#include "number/ceil_div.hpp"
#include "tests/project/support/lesson.hpp"
#include "train/model.hpp"
#include "train/schedule.hpp"

namespace convlab::train::backprop_lesson_test {

Convolution in_one_row(const std::vector<float>& input, const std::vector<float>& filter,
                       const std::vector<float>& upstream, int stride = 1) {
  const auto row = [](const std::vector<float>& elements) {
    return Tensor<float, 5>::copy_of(
        View<const float, 5>(elements.data(), {1, 1, 1, 1, static_cast<int>(elements.size())}));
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
  const int batch = Schedule{}.batch;
  const Layer& first = model.layers.front();
  const long products = long{batch} * first.output[1] * first.output[2];
  lesson.says("has {} weights, and with a batch of {} each is a sum of {} products", first.weight_count(),
              batch, with_commas(products));
  lesson.says("take {} atomics",
              ceil_div(products, number_after("block_products = ", "chapters/07_backprop/backward_cuda.cu")));
}

}  // namespace convlab::train::backprop_lesson_test
