#include <algorithm>
#include <utility>

#include "conv/layer_set.hpp"
#include "tests/09_tensor_cores/small_numbers.hpp"

namespace convlab::tensor_cores::tensor_conv_check {

std::string explain(const sim::Finding& error, const DeviceRun& /*run*/, const ConvShape& /*shape*/) {
  if (error.kind == "uninitialized" && !error.array.empty())
    return "Part of a tile is never copied. Call cp_async for every chunk, with `exists` false where it must "
           "be zeros.";
  if (error.kind != "out-of-bounds" && error.kind != "race") return {};
  if (error.array == "output" || error.array == "bias")
    return "The last blocks extend past the last pixel or the last filter. Only an output that exists may "
           "read a bias and be stored.";
  if (error.array == "filter")
    return "A tile may extend past the last filter, and past the last channel. Fill those chunks with zeros.";
  return error.array == "input" ? "A chunk of A is zeros if its pixel is in the padding or past the last "
                                  "image, or if its channels are past C."
                                : "";
}

// What a layer has after its sums.
enum class Epilogue { nothing, bias, bias_and_relu };

KernelCheck check_with(Epilogue epilogue) {
  const bool has_relu = epilogue == Epilogue::bias_and_relu;
  const auto call = [=](const Convolution& problem, View<float, 5> output, RunOptions options) {
    return Student<LayerCall>{"tensor_conv"}(problem.input, problem.filter, problem.bias, problem.window,
                                             has_relu, output, options);
  };
  const auto finish = [](bool clamps) {
    return [=](const Convolution& problem, double& value, double& limit) {
      if (clamps) value = std::max(value, 0.0);
      round_output(problem, value, limit *= tensor_core_growth);
    };
  };
  const auto label = [=](const ConvShape& shape) {
    return ConvCheck{.is_layer = true}.describe(shape) + (has_relu ? ", with ReLU" : "");
  };
  ConvCheck values = finished_by({.is_layer = true,
                                  .has_bias = epilogue != Epilogue::nothing,
                                  .label = label,
                                  .prepare = round_to_halves,
                                  .mistakes = common_mistakes({half_sums()}),
                                  .annotate = name_axes},
                                 finish(has_relu));
  const auto bias_last = [](Convolution problem, const Extents<5>& extents) {
    const Tensor<float, 1> bias = std::exchange(problem.bias, Tensor<float, 1>(problem.bias.extents()));
    Expected sums = oracle(problem, extents);
    for (std::size_t i = 0; i < sums.values.size(); ++i)
      sums.values[i] =
          std::max(sums.values[i], 0.0) + bias(static_cast<int>(i / extents[4] / extents[3] % extents[1]));
    return sums;
  };
  values.mistakes.push_back(
      {has_relu ? "The ReLU is missing." : "The ReLU is applied although has_relu is false.",
       finished_by({}, finish(!has_relu)).answer});
  values.mistakes.push_back({"The ReLU is applied before the bias is added. It must come after.",
                             finished_by({.answer = bias_last}, finish(false)).answer});
  return {.student = call, .has_host_code = false, .values = values, .explain = explain};
}

// Tiles of 64 or of 128 pixels divide it, and it is deep enough for a pipeline to fill.
std::optional<Failure> check_costs(const std::vector<Budget>& budgets, const std::vector<Means>& means = {}) {
  return check_with(Epilogue::bias).run({layer_shape({1, 64, 64}, {9, 18}, {2, 3}, {})}, budgets, means);
}

TEST_CASE("tensor_conv: one tap") {
  REQUIRE(accept(check_with(Epilogue::nothing)
                     .run({layer_shape({1, 32, 64}, {8, 8}, {1, 1}, {}),
                           layer_shape({2, 168, 72}, {5, 7}, {1, 1}, {})})));
}

TEST_CASE("tensor_conv: no padding") {
  REQUIRE(accept(
      check_with(Epilogue::nothing)
          .run({layer_shape({1, 8, 8}, {3, 4}, {2, 2}, {}), layer_shape({2, 40, 16}, {5, 7}, {2, 3}, {})})));
}

TEST_CASE("tensor_conv: any layer") {
  REQUIRE(accept(check_with(Epilogue::nothing)
                     .run(widened(random_shapes(6, {.input = 7,
                                                    .filter = 3,
                                                    .stride = 3,
                                                    .padding = 2,
                                                    .dilation = 2,
                                                    .images = 2,
                                                    .channels = 2}),
                                  8, 8))));
}

TEST_CASE("tensor_conv: epilogue") {
  const std::vector<ConvShape> shapes{layer_shape({1, 8, 8}, {2, 3}, {1, 1}, {}),
                                      layer_shape({3, 8, 136}, {7, 7}, {1, 2}, {0, 0, 1, 0})};
  REQUIRE(accept(check_with(Epilogue::bias).run(shapes)));
  REQUIRE(accept(check_with(Epilogue::bias_and_relu).run(shapes)));
}

TEST_CASE("tensor_conv: tensor cores") {
  REQUIRE(accept(check_costs({no_workspace("output", 2)}, {tensor_cores()})));
}

TEST_CASE("tensor_conv: sectors") {
  REQUIRE(accept(
      check_costs({large_tiles(), cost_of_128_bytes(sim::global_load, 4.6,
                                                    "Let neighbouring threads copy neighbouring chunks of "
                                                    "one pixel, and store the outputs in pairs or more.")})));
}

TEST_CASE("tensor_conv: conflicts") {
  REQUIRE(accept(check_costs(
      {large_tiles(),
       cost_of_128_bytes(sim::shared_load, 1.15, "Swizzle both tiles, or pad their lines by 16 bytes.")})));
}

TEST_CASE("tensor_conv: overlap") {
  REQUIRE(accept(check_costs({overlapped(0.6)})));
}

// An output of these layers is off by at most 2⁻¹¹ of itself, which is less than this many roundings of each
// tap.
constexpr double for_half_outputs = 1000;

std::optional<Failure> time_layer(int layer, int batch) {
  return check_with(Epilogue::nothing).benchmark(layer_set.at(layer).shape(batch), for_half_outputs);
}

TEST_CASE("benchmark tensor_conv: 8x64x56x56") {
  REQUIRE(accept(time_layer(0, 8)));
}

TEST_CASE("benchmark tensor_conv: 8x128x28x28") {
  REQUIRE(accept(time_layer(1, 8)));
}

TEST_CASE("benchmark tensor_conv: 8x256x14x14") {
  REQUIRE(accept(time_layer(2, 8)));
}

TEST_CASE("benchmark tensor_conv: 8x512x7x7") {
  REQUIRE(accept(time_layer(3, 8)));
}

TEST_CASE("benchmark tensor_conv: 8x256x56x56") {
  REQUIRE(accept(time_layer(4, 8)));
}

TEST_CASE("benchmark tensor_conv: 8x256x19x19") {
  REQUIRE(accept(time_layer(5, 8)));
}

TEST_CASE("benchmark tensor_conv: 8x256x8x8") {
  REQUIRE(accept(time_layer(6, 8)));
}

TEST_CASE("benchmark tensor_conv: 64x64x56x56") {
  REQUIRE(accept(time_layer(0, 64)));
}

TEST_CASE("benchmark tensor_conv: 64x128x28x28") {
  REQUIRE(accept(time_layer(1, 64)));
}

TEST_CASE("benchmark tensor_conv: 64x256x14x14") {
  REQUIRE(accept(time_layer(2, 64)));
}

TEST_CASE("benchmark tensor_conv: 64x512x7x7") {
  REQUIRE(accept(time_layer(3, 64)));
}

TEST_CASE("benchmark tensor_conv: 64x256x56x56") {
  REQUIRE(accept(time_layer(4, 64)));
}

TEST_CASE("benchmark tensor_conv: 64x256x19x19") {
  REQUIRE(accept(time_layer(5, 64)));
}

TEST_CASE("benchmark tensor_conv: 64x256x8x8") {
  REQUIRE(accept(time_layer(6, 64)));
}

TEST_CASE("profile tensor_conv: 64x128x28x28") {
  REQUIRE(accept(time_layer(1, 64)));
}

}  // namespace convlab::tensor_cores::tensor_conv_check
