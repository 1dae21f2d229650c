#include "tensor/random.hpp"
#include "tests/04_opencl/fixed_point.hpp"
#include "tests/04_opencl/layer_check.hpp"

namespace convlab::opencl::quantized_conv_check {

// How exact sums become stored outputs.
struct Requantizer {
  Quantization quantization;
  int lowest;
  Scaling scaling;
  bool saturates = true;

  void operator()(const Convolution& /*problem*/, double& value, double& limit) const {
    const long moved = long{scaling(static_cast<int>(value), quantization.multiplier, quantization.shift)} +
                       quantization.output_zero - lowest;
    value = static_cast<double>(lowest + (saturates ? std::clamp(moved, 0L, 255L) : moved & 255));
    limit = 0;
  }
};

// The padding becomes real elements that hold the byte 0.
void pad_with_zero_bytes(Convolution& problem, int input_zero) {
  const auto [top, bottom, left, right] = padding_of(problem.window);
  const auto [N, C, D, H, W] = problem.input.extents();
  Tensor<float, 5> padded({N, C, D, top + H + bottom, left + W + right}, static_cast<float>(-input_zero));
  copy_elements(problem.input.view(), padded.view().slice(3, top, top + H).slice(4, left, left + W));
  problem.input = padded;
  problem.window = {.rows = {problem.window.rows.stride}, .cols = {problem.window.cols.stride}};
}

std::vector<Mistake> sum_mistakes(const Quantization& zeros) {
  const auto moved = [](Tensor<float, 5> Convolution::*tensor, int by) {
    return [=](Convolution& problem) {
      for (float& value : problem.*tensor) value += static_cast<float>(by);
    };
  };
  return {mistake("You pad with the byte 0. Padding represents the real number 0, whose byte is the zero "
                  "point, so padding must add nothing to the sum.",
                  [=](Convolution& problem) { pad_with_zero_bytes(problem, zeros.input_zero); }),
          mistake("INPUT_OFFSET is left out.", moved(&Convolution::input, zeros.input_zero)),
          mistake("WEIGHTS_OFFSET is left out.", moved(&Convolution::filter, zeros.weights_zero)),
          mistake("INPUT_OFFSET is already the negated zero point. Add it, and do not subtract it.",
                  moved(&Convolution::input, 2 * zeros.input_zero)),
          mistake("INPUT_OFFSET and WEIGHTS_OFFSET are already the negated zero points. Add them, and do not "
                  "subtract them.",
                  [=](Convolution& problem) {
                    moved(&Convolution::input, 2 * zeros.input_zero)(problem);
                    moved(&Convolution::filter, 2 * zeros.weights_zero)(problem);
                  }),
          mistake("Only one byte of the bias is read. The bias is an int, whatever DATA_TYPE is.",
                  [](Convolution& problem) {
                    for (float& bias : problem.bias) bias = static_cast<float>(static_cast<int>(bias) & 255);
                  }),
          mistake("Signed bytes are read as unsigned. Cast the pointers to DATA_TYPE.",
                  [=](Convolution& problem) {
                    for (float& entry : problem.input)
                      entry += entry + static_cast<float>(zeros.input_zero) < 0 ? 256 : 0;
                    for (float& tap : problem.filter)
                      tap += tap + static_cast<float>(zeros.weights_zero) < 0 ? 256 : 0;
                  })};
}

std::vector<Mistake> finish_mistakes(const Requantizer& right) {
  std::vector<Mistake> mistakes;
  const auto add = [&](std::string diagnosis, auto alter) {
    Requantizer wrong = right;
    alter(wrong);
    mistakes.push_back({std::move(diagnosis), finished_by({}, wrong).answer});
  };
  add("Outputs that do not fit in a byte wrap around, as they do in a cast. Use a saturating conversion, "
      "such as convert_uchar_sat.",
      [](Requantizer& finish) { finish.saturates = false; });
  add("OUTPUT_OFFSET is left out.", [](Requantizer& finish) { finish.quantization.output_zero = 0; });
  add("OUTPUT_OFFSET is the zero point, not negated. Add it, and do not subtract it.",
      [](Requantizer& finish) { finish.quantization.output_zero *= -1; });
  // After a long shift, too few outputs differ to tell one way of rounding from another.
  if (right.quantization.shift > 3) return mistakes;
  for (const ScalingMistake& known : scaling_mistakes())
    add(known.diagnosis, [&](Requantizer& finish) { finish.scaling = known.scaling; });
  return mistakes;
}

int lowest_of(Element element) {
  return element == Element::i8 ? -128 : 0;
}

// Stored values lie within `spread` of their zero points, as far as the type allows.
LayerCheck check_with(LayerSetup setup, const Quantization& quantization, float spread) {
  const int lowest = lowest_of(setup.element);
  setup.kernel = "quantized_conv";
  setup.quantization = quantization;
  LayerCheck check(setup);

  check.values.prepare = [=](Convolution& problem) {
    for (float& bias : problem.bias) bias *= spread;
    make_whole(problem, spread);
    const auto confine = [&](Tensor<float, 5>& tensor, int zero) {
      for (float& value : tensor) value = std::clamp<float>(value, lowest - zero, lowest + 255 - zero);
    };
    confine(problem.input, quantization.input_zero);
    confine(problem.filter, quantization.weights_zero);
  };
  const Requantizer finish{quantization, lowest};
  for (const Mistake& known : sum_mistakes(quantization)) check.values.mistakes.push_back(known);
  check.values = finished_by(check.values, finish);
  for (const Mistake& known : finish_mistakes(finish)) check.values.mistakes.push_back(known);
  return check;
}

// The same, with random zero points and a random multiplier.
LayerCheck check_for(const LayerSetup& setup, int shift, float spread = 160) {
  Random random(case_seed() + shift);
  // Far enough from the middle that no offset is near 0, whatever the type.
  const auto zero_point = [&] {
    const int side = 2 * random.integer(0, 1) - 1;
    return lowest_of(setup.element) + 128 + side * random.integer(10, 30);
  };
  const Quantization quantization{zero_point(), zero_point(), zero_point(), random.integer(1 << 30, INT_MAX),
                                  shift};
  return check_with(setup, quantization, spread);
}

// Its rows of 10 outputs have a leftover for vectors of 3, 4 and 8.
const ConvShape with_leftover = layer({2, 2}, {3, 12}, {2, 3});
const ConvShape unpadded = layer({2, 3}, {5, 9}, {2, 3});
const ConvShape padded = layer({2, 3}, {6, 11}, {3, 2}, {1, 2}, {2, 1});

// Thousands of equal odd products, which the bias nearly cancels. On the way, the sum passes 2²⁴.
std::optional<Failure> run_large_sum() {
  static constexpr float factor = 97;
  LayerCheck check = check_for({.element = Element::u8}, 0);
  check.values.prepare = [](Convolution& problem) {
    std::ranges::fill(problem.input, factor);
    std::ranges::fill(problem.filter, factor);
    for (float& bias : problem.bias)
      bias = 4 * std::round(10 * bias) - factor * factor * static_cast<float>(problem.shape().taps());
  };
  check.values.annotate = [](Failure& failure, const auto& /*actual*/, const auto& /*expected*/) {
    failure.diagnosis =
        "Small sums are right. A float holds every integer only up to 2²⁴, so keep the sum in an int.";
  };
  return check.run_dense({layer({400, 3}, {3, 3}, {3, 3})});
}

TEST_CASE("quantized_conv: the integer sum") {
  // The ratio is exactly 1. The zero points are small, so that a wrong offset does not saturate every output.
  const Quantization unscaled{
      .input_zero = 3, .weights_zero = 2, .output_zero = 100, .multiplier = 1 << 30, .shift = -1};
  REQUIRE(
      accept(check_with({.element = Element::u8}, unscaled, 2).run_dense({layer({2, 4}, {3, 7}, {1, 2})})));
}

TEST_CASE("quantized_conv: unsigned") {
  const std::optional<Failure> sums = check_for({.element = Element::u8}, 10).run({unpadded});
  // With a short shift, both roundings show.
  const std::optional<Failure> roundings = check_for({.element = Element::u8, .has_bias = false}, 1, 5)
                                               .run_dense({layer({2, 3}, {9, 20}, {2, 3})});
  REQUIRE(accept(sums && !(roundings && sums->diagnosis.empty()) ? sums : roundings));
  REQUIRE(accept(run_large_sum()));
}

TEST_CASE("quantized_conv: signed") {
  REQUIRE(accept(check_for({.element = Element::i8}, 10).run({unpadded})));
}

TEST_CASE("quantized_conv: borders") {
  REQUIRE(accept(check_for({.element = Element::u8}, 10).run(padded_layers())));
}

TEST_CASE("quantized_conv: saturation") {
  REQUIRE(accept(check_for({.element = Element::u8}, 6).run_dense({unpadded})));
  REQUIRE(accept(check_for({.element = Element::i8}, -3, 4).run_dense({unpadded})));
}

TEST_CASE("quantized_conv: several outputs") {
  REQUIRE(accept(check_for({.element = Element::u8, .vector_size = 4}, 10).run_dense({with_leftover})));
}

TEST_CASE("quantized_conv: float") {
  REQUIRE(accept(LayerCheck({.kernel = "quantized_conv", .vector_size = 8}).run_dense({with_leftover})));
}

TEST_CASE("quantized_conv: half") {
  REQUIRE(accept(LayerCheck({.kernel = "quantized_conv", .element = Element::f16, .vector_size = 3})
                     .run_dense({with_leftover})));
}

TEST_CASE("quantized_conv: every option") {
  REQUIRE(accept(check_for({.element = Element::i8, .vector_size = 4}, 9).run({padded})));
  REQUIRE(accept(LayerCheck({.kernel = "quantized_conv", .vector_size = 8})
                     .run({layer({2, 2}, {3, 9}, {2, 3}, {1, 1}, {1, 2})})));
  REQUIRE(accept(
      LayerCheck({.kernel = "quantized_conv", .element = Element::f16, .vector_size = 3}).run({padded})));
}

TEST_CASE("quantized_conv: on a device") {
  REQUIRE(accept(check_for({.element = Element::u8, .vector_size = 4}, 8).run_on_device(padded)));
}

}  // namespace convlab::opencl::quantized_conv_check
