#include "tests/judge/conv_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "system/text.hpp"
#include "tensor/random.hpp"

namespace convlab {
namespace {

// On a tiny case many mistakes look alike, so a diagnosis must explain this many failing cases.
constexpr int cases_to_confirm = 5;

struct Trial {
  Convolution problem;
  Extents<5> extents;
  std::vector<float> actual;
  Expected expected;
  double extra_error = 0;
};

Expected widened(Expected expected, double extra_error) {
  for (double& limit : expected.limits) limit += extra_error;
  return expected;
}

Trial make_trial(const ConvCheck& check, const ConvShape& shape, Random& random) {
  Trial trial{random_convolution(shape, check.has_bias, random), shape.output_extents()};
  if (check.gradient) {
    trial.problem.output_gradient = random.tensor(shape.output_extents());
    trial.extents = check.gradient->extents(shape);
  }
  if (check.prepare) check.prepare(trial.problem);
  trial.actual.assign(element_count(trial.extents), unwritten());
  trial.extra_error = check.extra_error ? check.extra_error(trial.problem) : 0;
  trial.expected = widened(check.answer(trial.problem, trial.extents), trial.extra_error);
  if (check.gradient) trial.expected.name = check.gradient->name;
  std::vector<int>& shown = trial.expected.extents;
  shown.erase(shown.begin() + (check.is_layer ? 2 : 0), shown.end() - check.dimensions);
  if (check.result_extents) shown = check.result_extents(shape);
  return trial;
}

std::optional<Failure> run_trial(const ConvCheck& check, Trial& trial) {
  check.convolve(trial.problem, {trial.actual.data(), trial.extents});
  return compare(trial.actual, trial.expected);
}

// Runs later shapes until enough have failed to tell the known mistakes apart.
std::string diagnose(const ConvCheck& check, const Trial& first, std::span<const ConvShape> later,
                     Random& random) {
  std::vector<Mistake> suspects = check.mistakes;
  const auto question = [&](const Trial& trial) {
    std::erase_if(suspects, [&](const Mistake& suspect) {
      return !matches(trial.actual, widened(suspect.result(trial.problem, trial.extents), trial.extra_error));
    });
  };
  std::vector<std::string> axes;
  if (check.is_layer) axes = {"image", "filter"};
  if (check.gradient) axes = check.gradient->leading_axes;
  question(first);
  int failures = 1;
  try {
    for (const ConvShape& shape : later) {
      if (suspects.empty() || (failures >= cases_to_confirm && suspects.size() == 1)) break;
      Trial trial = make_trial(check, shape, random);
      if (run_trial(check, trial)) ++failures;
      question(trial);
    }
  } catch (const Rejection&) {
    // The same mistake may well crash on a larger case. What is known so far must do.
    if (suspects.size() > 1) suspects.clear();
  }
  return suspects.empty() ? error_pattern(first.actual, first.expected, axes) : suspects.front().diagnosis;
}

// A bad index into an array of the input's size, on a padded case, is a read of the padding.
std::string explain_index(const Failure& failure, const ConvShape& shape, int dimensions) {
  const auto is_padded = [](Axis axis) { return axis.pad_before + axis.pad_after > 0; };
  const auto is_sized = [&](std::span<const int> extents) {
    const std::string size = join_numbers(extents.last(dimensions)) + ".";
    return failure.summary.ends_with(" " + size) || failure.summary.ends_with("×" + size);
  };
  const bool is_input = is_sized(shape.input) && !is_sized(shape.filter) && !is_sized(shape.output_extents());
  const auto [depth, rows, cols] = shape.window;
  if (failure.status != Status::faulty || !(is_input || contains(failure.summary, "-")) ||
      !contains(failure.summary, "is outside an array") ||
      !(is_padded(depth) || is_padded(rows) || is_padded(cols))) {
    return {};
  }
  return "Padding has no storage. Test that a cell is inside the input before you read it.";
}

// One number if the axes agree, and nothing if that is the default.
void describe_setting(const char* name, const std::vector<int>& values, int usual,
                      std::vector<std::string>& words) {
  const bool uniform = std::ranges::count(values, values.front()) == std::ssize(values);
  if (uniform && values.front() == usual) return;
  words.push_back(
      fmt::format("{} {}", name, uniform ? std::to_string(values.front()) : join_numbers(values)));
}

}  // namespace

Mistake mistake(std::string diagnosis, const std::function<void(Convolution&)>& alter) {
  return {std::move(diagnosis), [alter](Convolution problem, const Extents<5>& output) {
            alter(problem);
            return oracle(problem, output);
          }};
}

std::optional<Failure> ConvCheck::run(std::vector<ConvShape> shapes) const {
  std::ranges::stable_sort(shapes, {}, &ConvShape::operations);
  Random random(part_seed());
  for (auto shape = shapes.begin(); shape != shapes.end(); ++shape) {
    Trial trial = make_trial(*this, *shape, random);
    bool has_wrong_values = false;
    std::optional<Failure> failure = on_case(describe(*shape), [&] {
      std::optional<Failure> difference = run_trial(*this, trial);
      has_wrong_values = difference.has_value();
      return difference || !technique ? difference : technique(*shape);
    });
    if (has_wrong_values && annotate) annotate(*failure, trial.actual, trial.expected);
    if (has_wrong_values && failure->diagnosis.empty()) {
      failure->diagnosis = diagnose(*this, trial, {shape + 1, shapes.end()}, random);
    }
    if (failure && failure->diagnosis.empty()) {
      if (!gradient) failure->diagnosis = explain_index(*failure, *shape, dimensions);
      if (explain && failure->diagnosis.empty()) failure->diagnosis = explain(*failure, *shape);
    }
    if (failure) return failure;
  }
  return std::nullopt;
}

std::string ConvCheck::describe(const ConvShape& shape) const {
  if (label) return label(shape);
  std::vector<int> input(shape.input.end() - dimensions, shape.input.end());
  std::vector<int> filter(shape.filter.end() - dimensions, shape.filter.end());
  if (is_layer) {
    input.insert(input.begin(), {shape.N, shape.C});
    filter.insert(filter.begin(), {shape.K, shape.C / shape.groups});
  }
  std::vector<std::string> words{"input " + join_numbers(input), "filter " + join_numbers(filter)};

  const std::array<Axis, 3> axes{shape.window.depth, shape.window.rows, shape.window.cols};
  const std::array<std::array<const char*, 2>, 3> sides{
      {{"front", "back"}, {"top", "bottom"}, {"left", "right"}}};
  std::vector<int> strides;
  std::vector<int> dilations;
  std::vector<int> pads;
  std::vector<std::string> named_pads;
  for (std::size_t axis = axes.size() - dimensions; axis < axes.size(); ++axis) {
    strides.push_back(axes[axis].stride);
    dilations.push_back(axes[axis].dilation);
    for (const int side : {0, 1}) {
      pads.push_back(side == 0 ? axes[axis].pad_before : axes[axis].pad_after);
      if (pads.back() > 0) named_pads.push_back(fmt::format("{} {}", sides[axis][side], pads.back()));
    }
  }
  describe_setting("stride", strides, 1, words);
  if (std::ranges::min(pads) == std::ranges::max(pads)) {
    describe_setting("padding", pads, 0, words);
  } else {
    words.push_back("padding " + join(named_pads, " "));
  }
  describe_setting("dilation", dilations, 1, words);
  describe_setting("groups", {shape.groups}, 1, words);
  return join(words, ", ");
}

std::vector<ConvShape> random_shapes(int count, const ShapeRange& range) {
  Random random(part_seed() + 1);
  std::vector<ConvShape> shapes;
  while (std::ssize(shapes) < count) {
    ConvShape shape{.N = random.integer(1, range.images), .groups = random.integer(1, range.groups)};
    shape.C = shape.groups * random.integer(1, range.channels);
    shape.K = shape.groups * random.integer(1, range.channels);
    const std::array<Axis*, 3> axes{&shape.window.depth, &shape.window.rows, &shape.window.cols};
    for (std::size_t axis = axes.size() - range.dimensions; axis < axes.size(); ++axis) {
      shape.input[axis] = random.integer(1, range.input);
      shape.filter[axis] = random.integer(1, range.filter);
      *axes[axis] = {random.integer(1, range.stride), random.integer(0, range.padding),
                     random.integer(0, range.padding), random.integer(1, range.dilation)};
    }
    if (element_count(shape.output_extents()) > 0) shapes.push_back(shape);
  }
  return shapes;
}

ConvShape layer_shape(Extents<3> images_channels_filters, Extents<2> input, Extents<2> filter,
                      Padding padding) {
  const auto [N, C, K] = images_channels_filters;
  const Window3 window{.rows = {1, padding.top, padding.bottom}, .cols = {1, padding.left, padding.right}};
  return {N, C, K, {1, input[0], input[1]}, {1, filter[0], filter[1]}, window};
}

}  // namespace convlab
