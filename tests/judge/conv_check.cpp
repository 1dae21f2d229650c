#include "tests/judge/conv_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "remote/race_report.hpp"
#include "system/text.hpp"
#include "tensor/random.hpp"
#include "tests/judge/circumstances.hpp"

namespace convlab {
namespace {

// On a tiny case many mistakes look alike, so a diagnosis must explain this many failing cases.
constexpr int cases_to_confirm = 5;
constexpr int least_failures_for_any_size = 2;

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

// Every value is right to about two digits.
Mistake low_precision(const ConvCheck& check) {
  return {.diagnosis =
              "The values are close, but have lost precision. Look for products or sums that are computed in "
              "less "
              "than float precision, such as half or TF32, or for a constant with too few digits.",
          .results = [&check](const Convolution& problem, const Extents<5>& extents) {
            Expected near = check.answer(problem, extents);
            const double largest =
                std::abs(std::ranges::max(near.values, {}, [](double value) { return std::abs(value); }));
            return std::vector{widened(near, 0.03 * largest)};
          }};
}

// Runs later shapes until enough have failed to tell the known mistakes apart.
std::optional<Mistake> known_mistake(const ConvCheck& check, const Trial& first,
                                     std::span<const ConvShape> later, Random& random) {
  std::vector<Mistake> suspects = check.mistakes;
  suspects.push_back(low_precision(check));
  const auto question = [&](const Trial& trial) {
    const auto is_actual = [&](const Expected& result) {
      return matches(trial.actual, widened(result, trial.extra_error));
    };
    std::erase_if(suspects, [&](const Mistake& suspect) {
      return suspect.result ? !is_actual(suspect.result(trial.problem, trial.extents))
                            : std::ranges::none_of(suspect.results(trial.problem, trial.extents), is_actual);
    });
  };
  question(first);
  int failures = 1;
  // A mistake of any size fits more than an exact one does, so it is no rival to one.
  const auto has_rivals = [&] {
    return std::ranges::count_if(suspects, [](const Mistake& suspect) { return bool{suspect.result}; }) > 1;
  };
  try {
    for (const ConvShape& shape : later) {
      if (suspects.empty() || (failures >= cases_to_confirm && !has_rivals())) break;
      Trial trial = make_trial(check, shape, random);
      if (run_trial(check, trial)) ++failures;
      question(trial);
    }
  } catch (const Rejection&) {
    // The same mistake may well crash on a larger case. What is known so far must do.
    if (has_rivals()) return std::nullopt;
  }
  std::erase_if(suspects, [&](const Mistake& suspect) {
    return !suspect.result && failures < least_failures_for_any_size;
  });
  if (suspects.empty()) return std::nullopt;
  return *std::ranges::min_element(suspects, {}, [](const Mistake& suspect) { return !suspect.result; });
}

std::string pattern_of(const ConvCheck& check, const Trial& trial) {
  std::vector<std::string> axes;
  if (check.is_layer) axes = {"image", "filter"};
  if (check.gradient) axes = check.gradient->leading_axes;
  return error_pattern(trial.actual, trial.expected, axes);
}

ShapeOutcome outcome_on(const ConvCheck& check, const ConvShape& shape, Random& random) try {
  Trial trial = make_trial(check, shape, random);
  return run_trial(check, trial) ? ShapeOutcome::wrong : ShapeOutcome::right;
} catch (const Rejection& rejection) {
  return rejection.failure.status == Status::timeout ? ShapeOutcome::timed_out : ShapeOutcome::stopped;
}

std::string and_then(const std::string& first, const std::string& second) {
  return first + (first.empty() || second.empty() ? "" : " ") + second;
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
  return "Padding has no storage. Test that an element is inside the input before you read it.";
}

// From the most exact evidence to the least. `trial` is the first to fail, and is that of `shapes[index]`.
void diagnose(const ConvCheck& check, const Trial& trial, bool has_wrong_values,
              std::span<const ConvShape> shapes, std::size_t index, Random& random, Failure& failure) {
  const std::string from_values = failure.diagnosis;
  if (has_wrong_values && check.annotate) check.annotate(failure, trial.actual, trial.expected);
  // A verdict shows only its first failure, and more runs take time.
  const bool may_run_more = !earlier_failure() && !is_data_race(failure) &&
                            (failure.status == Status::wrong || failure.status == Status::faulty ||
                             failure.status == Status::crashed);
  const auto circumstance = [&](std::vector<Circumstance> candidates) -> std::string {
    if (!may_run_more) return {};
    return explain_by_circumstance(std::move(candidates), shapes, index,
                                   [&](const ConvShape& shape) { return outcome_on(check, shape, random); });
  };
  if (std::string shortcut = circumstance(wrong_shortcuts()); !shortcut.empty()) {
    failure.diagnosis = std::move(shortcut);
    return;
  }
  if (has_wrong_values && may_run_more && failure.diagnosis == from_values) {
    if (const std::optional<Mistake> known = known_mistake(check, trial, shapes.subspan(index + 1), random))
      failure.diagnosis =
          and_then(known->diagnosis, known->result ? "" : circumstance(general_circumstances()));
  }
  if (failure.diagnosis.empty() && !check.gradient)
    failure.diagnosis = explain_index(failure, shapes[index], check.dimensions);
  if (failure.diagnosis.empty() && check.explain) failure.diagnosis = check.explain(failure, shapes[index]);
  if (failure.diagnosis.empty())
    failure.diagnosis = and_then(has_wrong_values ? pattern_of(check, trial) : "",
                                 check.dimensions > 1 ? circumstance(general_circumstances()) : "");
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

ConvCheck finished_by(ConvCheck check, const Finish& finish) {
  const auto finished = [finish](const Convolution& problem, Expected sums) {
    for (std::size_t i = 0; i < sums.values.size(); ++i) {
      if (!std::isnan(sums.values[i])) finish(problem, sums.values[i], sums.limits[i]);
    }
    return sums;
  };
  const auto wrapped = [finished](decltype(Mistake::result) sums) {
    return [finished, sums = std::move(sums)](const Convolution& problem, const Extents<5>& extents) {
      return finished(problem, sums(problem, extents));
    };
  };
  check.answer = wrapped(check.answer);
  for (Mistake& each : check.mistakes) {
    if (each.result) each.result = wrapped(each.result);
    if (!each.results) continue;
    each.results = [finished, sums = each.results](const Convolution& problem, const Extents<5>& extents) {
      std::vector<Expected> all = sums(problem, extents);
      for (Expected& one : all) one = finished(problem, std::move(one));
      return all;
    };
  }
  return check;
}

std::optional<Failure> ConvCheck::run(std::vector<ConvShape> shapes) const {
  std::ranges::stable_sort(shapes, {}, &ConvShape::operations);
  Random random(part_seed());
  std::optional<Failure> first_over_budget;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const ConvShape& shape = shapes[index];
    Trial trial = make_trial(*this, shape, random);
    bool has_wrong_values = false;
    std::optional<Failure> failure = on_case(describe(shape), [&] {
      std::optional<Failure> difference = run_trial(*this, trial);
      has_wrong_values = difference.has_value();
      return difference || !technique || first_over_budget ? difference : technique(shape);
    });
    if (!failure) continue;
    if (failure->status != Status::over_budget) {
      diagnose(*this, trial, has_wrong_values, shapes, index, random, *failure);
      return failure;
    }
    if (!first_over_budget) first_over_budget = failure;
  }
  return first_over_budget;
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

}  // namespace convlab
