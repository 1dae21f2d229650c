#include "tests/04_opencl/layer_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "system/text.hpp"
#include "tensor/random.hpp"
#include "tests/04_opencl/layouts.hpp"
#include "tests/judge/opencl_terms.hpp"

namespace convlab::opencl {
namespace {

constexpr Student<JobResult(const LayerSetup&, View<const float, 5>, View<const float, 5>,
                            View<const float, 1>, Window3, View<float, 5>)>
    student_layer{"layer"};

// What the bias holds when the kernel is told that it has none.
constexpr float unwanted_bias = 100;

// A problem holds each number's distance from its zero point.
Tensor<float, 5> stored(Tensor<float, 5> values, int zero) {
  for (float& value : values) value += static_cast<float>(zero);
  return values;
}

DeviceRun call(const LayerSetup& setup, const Convolution& problem, View<float, 5> output) {
  const Quantization zeros = setup.quantization.value_or(Quantization{});
  const Tensor<float, 1> bias =
      setup.has_bias ? problem.bias : Tensor<float, 1>(problem.bias.extents(), unwanted_bias);
  JobResult result = student_layer(setup, stored(problem.input, zeros.input_zero),
                                   stored(problem.filter, zeros.weights_zero), bias, problem.window, output);
  if (result.refusal && !fault_of(result.run)) {
    result.refusal->call = student_process().last_call();
    throw Rejection(*result.refusal);
  }
  // Only a float can be marked as unwritten beforehand.
  for (std::size_t entry = 0; entry < result.run.authors.size(); ++entry) {
    if (!result.run.authors[entry].is_known) output.data()[entry] = unwritten();
  }
  return result.run;
}

std::string input_cause(const ConvShape& shape, unsigned vector_size) {
  const Padding padding = padding_of(shape.window);
  std::vector<std::string> causes;
  if (padding.top + padding.bottom + padding.left + padding.right > 0)
    causes.emplace_back(
        "Padding has no storage: test that an element is inside the input before you read it.");
  if (shape.output_extents()[4] % vector_size != 0)
    causes.emplace_back("A component that has no output must not read outside the input either.");
  if (shape.window.rows.stride + shape.window.cols.stride > 2)
    causes.emplace_back(
        "A step already includes the convolution's stride. Multiply a step by a work-item's id, and never by "
        "a row or a column of the input.");
  return join(causes, " ");
}

std::string usual_cause(const sim::Finding& error, const ConvShape& shape, unsigned vector_size) {
  if (error.kind == "misaligned") {
    return "Strides count bytes, and indices count elements, so multiply an index by its byte stride before "
           "you add it to a byte pointer. Also, a pointer to a vector needs the whole vector's alignment. "
           "Use vload and vstore, which do not need it.";
  }
  if (error.array == "output" && shape.output_extents()[4] % vector_size != 0)
    return "A whole vector runs past the end of the row. The leftover must be stored one output at a time.";
  if (error.kind != "out-of-bounds") return {};
  if (error.array.empty()) {
    return "A negative number times a uint, such as a stride, is a very large positive number. Padding has "
           "no storage: compute the row and the column in int, test them, and only then multiply.";
  }
  if (error.array == "input" && !input_cause(shape, vector_size).empty())
    return input_cause(shape, vector_size);
  if (error.array == "weights" && shape.filter[1] > shape.filter[2])
    return "Check whether this address uses the filter's height. An address should use only byte strides, "
           "and no sizes.";
  if (!std::set<std::string>{"input", "weights", "bias", "output"}.contains(error.array)) return {};
  return std::string(
             "Offsets, strides and steps count bytes. Add them to the uchar pointer, and then cast it to the "
             "type that is stored there.") +
         (vector_size > 1
              ? " The offset of vload and vstore counts whole vectors: pass 0, and move the pointer."
              : "");
}

void explain_missing_outputs(Failure& failure, const std::vector<float>& actual,
                             const Expected& /*expected*/) {
  if (!contains(failure.diagnosis, "never written") || !is_unwritten(actual.back())) return;
  failure.diagnosis +=
      " Each work-item stores VEC_SIZE outputs. The last work-item of a row stores fewer only if "
      "VEC_SIZE_LEFTOVER is "
      "not 0.";
}

std::vector<Mistake> layer_mistakes() {
  return common_mistakes(
      {mistake("The bias is added even though HAS_BIAS is not defined.",
               [](Convolution& problem) { std::ranges::fill(problem.bias, unwanted_bias); }),
       mistake("You use the filter's height as the length of its rows, which is right only for square "
               "filters. Use weights_stride.y.",
               [](Convolution& problem) {
                 const Tensor<float, 5> right = problem.filter;
                 const int R = right.extent(3);
                 if (R >= right.extent(4)) return;
                 for_each_index(right.extents(), [&](const Extents<5>& at) {
                   problem.filter.view().at(at) = right[at[0]][at[1]].data()[at[3] * R + at[4]];
                 });
               }),
       mistake("Only one byte of the bias is read. Cast the bias's address to a pointer to its element type.",
               [](Convolution& problem) {
                 for (float& bias : problem.bias)
                   bias = static_cast<float>(std::bit_cast<unsigned>(bias) & 255);
               }),
       mistake(
           "The products have the wrong sign. A comparison of vectors gives -1 where it is true, and not 1.",
           [](Convolution& problem) {
             for (float& tap : problem.filter) tap = -tap;
           }),
       mistake("Every output is computed with the first filter. Filter k starts k * weights_stride.w bytes "
               "after the first.",
               [](Convolution& problem) {
                 for (int k = 1; k < problem.filter.extent(0); ++k)
                   copy_elements(problem.filter[0], problem.filter[k]);
               })});
}

// Multiples of 1/1024 are halves, and one last rounding to 11 bits is allowed.
void suit_half(ConvCheck& values) {
  values.prepare = [](Convolution& problem) {
    make_whole(problem, 1024);
    const auto shrink = [](auto& tensor) {
      for (float& value : tensor) value /= 1024;
    };
    shrink(problem.input);
    shrink(problem.filter);
    shrink(problem.bias);
  };
  values = finished_by(values, [](const Convolution& /*problem*/, double& value, double& limit) {
    limit += std::ldexp(0.5, std::ilogb(std::max(std::abs(value) + limit, 0x1p-14)) - 10);
  });
}

std::string describe(const LayerSetup& setup) {
  std::string words;
  if (setup.element != Element::f32) words += std::string(", ") + name_of(setup.element);
  if (!setup.has_bias) words += ", no bias";
  if (setup.vector_size > 1) words += fmt::format(", VEC_SIZE {}", setup.vector_size);
  if (!setup.tile.empty())
    words += fmt::format(", TILE_WIDTH {}, TILE_HEIGHT {}", setup.tile[0], setup.tile[1]);
  if (setup.quantization) words += fmt::format(", OUTPUT_SHIFT {}", setup.quantization->shift);
  return words;
}

LayerCheck with_layout(LayerCheck check, const Layout& layout) {
  check.setup.layout = layout;
  return check;
}

}  // namespace

LayerCheck::LayerCheck(LayerSetup how)
    : setup(std::move(how)),
      values{.is_layer = true, .has_bias = setup.has_bias, .mistakes = layer_mistakes()} {
  if (setup.element == Element::i16) values.prepare = [](Convolution& problem) { make_whole(problem, 20); };
  if (setup.vector_size > 1) values.annotate = explain_missing_outputs;
  if (setup.element == Element::f16) suit_half(values);
}

std::optional<Failure> LayerCheck::run_dense(const std::vector<ConvShape>& shapes,
                                             const std::vector<Budget>& budgets) const {
  const KernelCheck check{.student = [&](const Convolution& problem, View<float, 5> output,
                                         RunOptions /*options*/) { return call(setup, problem, output); },
                          .has_host_code = false,
                          .values = values,
                          .explain =
                              [&](const sim::Finding& error, const DeviceRun& run, const ConvShape& shape) {
                                const std::string cause = explain ? explain(error, run, shape) : "";
                                return cause.empty() ? usual_cause(error, shape, setup.vector_size) : cause;
                              }};
  std::optional<Failure> failure = check.run(shapes, budgets);
  if (failure) failure->input += describe(setup);
  return in_opencl_terms(failure);
}

std::optional<Failure> LayerCheck::run(const std::vector<ConvShape>& shapes) const {
  if (std::optional<Failure> failure = run_dense(shapes)) return failure;
  const std::vector<GapKind> kinds = gap_kinds(setup.vector_size == 1);
  std::optional<Failure> together = with_layout(*this, with_all(kinds)).run_dense(shapes);
  // Channels that come last would hide the gaps between planes.
  if (!together) together = with_layout(*this, with_all(gap_kinds(false))).run_dense(shapes);
  if (!together) return std::nullopt;
  for (const GapKind& kind : kinds) {
    std::optional<Failure> failure = with_layout(*this, with_all({kind})).run_dense(shapes);
    if (!failure) continue;
    failure->input += ", " + kind.description;
    if (!failure->summary.starts_with("misaligned"))
      failure->diagnosis = "The kernel is right when the tensors are dense. " + kind.advice;
    return failure;
  }
  together->input += ", gaps in every tensor";
  return together;
}

void LayerCheck::profile() const {
  Random random(part_seed());
  const ConvShape shape = layer({16, 16}, {256, 256}, {3, 3}, {1, 1});
  Convolution problem = random_convolution(shape, true, random);
  if (values.prepare) values.prepare(problem);
  Tensor<float, 5> output(shape.output_extents(), unwritten());
  REQUIRE(accept(fault_of(call(setup, problem, output))));
}

std::optional<Failure> LayerCheck::run_on_device(const ConvShape& shape) const {
  if (std::optional<Failure> failure = earlier_failure()) return failure;
  if (std::optional<Failure> failure = run({shape})) return failure;
  LayerCheck real = with_layout(*this, with_all(gap_kinds(false)));
  real.setup.is_simulated = false;
  real.values.mistakes.clear();
  std::optional<Failure> failure = real.run_dense({shape});
  if (failure && failure->status == Status::wrong) {
    failure->diagnosis =
        "The kernel is right in the simulator, but wrong on the device, whose compiler optimises the code. "
        "Look for undefined behaviour, such as an int that overflows.";
  }
  return failure;
}

ConvShape layer(Extents<2> channels_filters, Extents<2> input, Extents<2> filter, Extents<2> padding,
                Extents<2> stride) {
  ConvShape shape = layer_shape({1, channels_filters[0], channels_filters[1]}, input, filter,
                                {padding[0], padding[0], padding[1], padding[1]});
  shape.window.rows.stride = stride[0];
  shape.window.cols.stride = stride[1];
  return shape;
}

std::vector<ConvShape> padded_layers() {
  ConvShape lopsided = layer({2, 2}, {7, 9}, {3, 2}, {1, 2}, {2, 3});
  lopsided.window.rows.pad_after = 2;
  lopsided.window.cols.pad_after = 0;
  std::vector<ConvShape> drawn = random_shapes(3, {.input = 12, .stride = 3, .padding = 2, .channels = 3});
  return {layer({1, 1}, {3, 4}, {3, 3}, {1, 1}), lopsided,
          std::ranges::max(drawn, {}, &ConvShape::operations)};
}

void make_whole(Convolution& problem, float largest) {
  const auto round_all = [&](auto& tensor) {
    for (float& value : tensor) value = std::round(value * largest);
  };
  round_all(problem.input);
  round_all(problem.filter);
  round_all(problem.bias);
}

}  // namespace convlab::opencl
