#include "tools/convlab/verbs/run/conv/run_conv.hpp"

#include <algorithm>
#include <cmath>

#include "check/compare.hpp"
#include "io/image.hpp"
#include "io/npy.hpp"
#include "system/input_error.hpp"
#include "system/text.hpp"
#include "tools/convlab/reports/verdict_text.hpp"
#include "tools/convlab/terminal/activity.hpp"
#include "tools/convlab/verbs/run/conv/abilities.hpp"
#include "tools/convlab/verbs/run/conv/choice.hpp"
#include "tools/convlab/verbs/run/conv/fast_module.hpp"
#include "tools/convlab/verbs/run/conv/tuning.hpp"
#include "tools/convlab/verbs/run/programs.hpp"

namespace convlab {
namespace {

constexpr Limits run_limits{.cpu_seconds = 36000, .wall_seconds = 7200, .memory_bytes = 8192 * mebibyte};

// The names of the exercises that can do this convolution or, with none given, any.
std::string able_exercises(const Course& course, const ConvRequest* request) {
  std::vector<std::string> names;
  for (const Exercise* exercise : course.exercises()) {
    if (!exercise->algorithm) continue;
    if (request == nullptr || why_unable(*exercise, request->shape, request->dimensions).empty()) {
      names.push_back(exercise->name);
    }
  }
  return names.empty() ? "no exercise can do it" : "try " + join(names, ", ");
}

void require_output_name(const ConvOptions& options) {
  const fs::path output = fs::absolute(options.output);
  if (!is_image_name(output) && output.extension() != ".npy") {
    throw InputError("--output must end in .npy, .png or .jpg, and is {}", options.output);
  }
  if (!fs::is_directory(output.parent_path())) throw InputError("there is no folder for {}", options.output);
  for (const std::string& input : {options.input, options.weights, options.bias}) {
    std::error_code absent;
    if (fs::equivalent(input, output, absent)) throw InputError("--output would overwrite {}", input);
  }
}

void require_picture_shape(const ConvRequest& request) {
  const std::vector<int>& shape = request.output_shape;
  long planes = 1;
  for (int axis = 0; axis + request.dimensions < std::ssize(shape); ++axis) planes *= shape[axis];
  if (request.dimensions != 2 || (planes != 1 && planes != 3)) {
    throw InputError("a picture has 1 or 3 planes, and the output is {}: write a .npy file",
                     join_numbers(shape));
  }
}

Tensor<float, 5> magnitude(const Tensor<float, 5>& gradients) {
  auto result = Tensor<float, 5>::copy_of(gradients.view().slice(1, 0, 1));
  const View<const float, 5> second = gradients.view().slice(1, 1, 2);
  for_each_index(result.extents(), [&](const Extents<5>& at) {
    result.view().at(at) = std::hypot(result.view().at(at), second.at(at));
  });
  return result;
}

// Each output is as opaque as the pixel under the middle of its filter.
Tensor<float, 2> carried_alpha(const Tensor<float, 2>& source, const ConvRequest& request, Extents<2> size) {
  if (source.size() == 0) return {};
  const ConvShape& shape = request.shape;
  const auto middle = [&](int position, Axis axis, int which) {
    const int element =
        position * axis.stride - axis.pad_before + (shape.filter[which] - 1) * axis.dilation / 2;
    return std::clamp(element, 0, shape.input[which] - 1);
  };
  Tensor<float, 2> alpha(size);
  for_each_index(size, [&](const Extents<2>& at) {
    alpha.view().at(at) = source(middle(at[0], shape.window.rows, 1), middle(at[1], shape.window.cols, 2));
  });
  return alpha;
}

void write_result(const fs::path& path, const ConvRequest& request, const Tensor<float, 5>& result,
                  const Tensor<float, 2>& alpha) {
  if (!is_image_name(path)) return write_npy(path, {request.output_shape, {result.begin(), result.end()}});
  const auto [N, K, O, P, Q] = result.extents();
  write_image(path, {Tensor<float, 3>::copy_of(View<const float, 3>(result.data(), {N * K, P, Q})),
                     carried_alpha(alpha, request, {P, Q})});
}

// A few images at a time, since each call is copied to the child and back.
Account convolve_in_batches(const Exercise& exercise, Child& child, const Convolution& problem, int threads,
                            View<float, 5> result) {
  constexpr long elements_in_a_call = 1 << 25;
  const int N = result.extent(0);
  const int step = static_cast<int>(
      std::clamp<long>(elements_in_a_call / (problem.input[0].size() + result[0].size()), 1, N));
  Account total;
  for (int first = 0; first < N; first += step) {
    const int end = std::min(N, first + step);
    const ConvCall call{problem.input.view().slice(0, first, end),
                        problem.filter,
                        problem.bias,
                        problem.window,
                        problem.groups,
                        result.slice(0, first, end),
                        {threads}};
    if (exercise.algorithm.value().supports.contains("preparing"))
      Remote<Preparation>(child, "prepare")(call.shape(), call.filter, call.bias, threads);
    const Account part = call_algorithm(child, "convolve", call);
    total.device = part.device;
    total.seconds += part.seconds;
    if (part.loss) total.loss = total.loss.value_or(Loss{}) += *part.loss;
  }
  return total;
}

// The check's cases are small, so code can pass and still leave part of a large output undone.
void require_numbers(const Child& child, const Convolution& problem, const Tensor<float, 5>& result) {
  const auto is_modest = [](float value) { return std::abs(value) < 1e12; };
  const bool is_explained = !std::ranges::all_of(problem.input, is_modest) ||
                            !std::ranges::all_of(problem.filter, is_modest) ||
                            !std::ranges::all_of(problem.bias, is_modest);
  const auto count = std::ranges::count_if(result, [](float value) { return !std::isfinite(value); });
  if (count == 0 || is_explained) return;
  child.reject(Status::wrong, fmt::format("On this input, {} of {} outputs are NaN or were never written.",
                                          count, result.size()));
}

std::string describe_run(const Module& module, int threads, const std::string& device) {
  std::vector<std::string> names;
  names.reserve(module.sources.size());
  for (const std::string& source : module.sources) names.push_back(fs::path(source).stem());
  return join(names, " over ") + " on " + (device.empty() ? counted(threads, "thread") : device);
}

std::string describe_loss(const Loss& loss) {
  const double share = loss.squared_errors == 0 ? 0 : std::sqrt(loss.squared_errors / loss.squared_outputs);
  return fmt::format(
      "Error against float: {:.2g}% in root mean square, and at most {:.3g}. One step of the output is "
      "{:.3g}.\n",
      100 * share, loss.largest_error, loss.step);
}

}  // namespace

Exit run_conv(const Workbook& workbook, const ConvOptions& options) {
  const Exercise& named = workbook.choose(options.algorithm);
  const bool chooses = named.id() == chooser_id;
  if (!named.algorithm && !chooses)
    throw InputError("{} is not a whole convolution: {}", named.name,
                     able_exercises(workbook.course(), nullptr));
  require_output_name(options);
  const ConvRequest request = plan_request(options);
  const ConvShape& shape = request.shape;
  if (const std::string reason = why_unable(named, shape, request.dimensions); !reason.empty() && !chooses)
    throw InputError("{} {}: {}", named.name, reason, able_exercises(workbook.course(), &request));
  if (is_image_name(options.output)) require_picture_shape(request);

  // The fast build checks nothing, so only code that passes may run in it.
  const Style style = Style::of_stdout();
  if (workbook.standing(named).status != Status::passed) {
    const Verdict verdict = workbook.check(named);
    print(verdict_text(verdict, style) + "\n" + style.wrap(named.id() + " must pass before it can be run."));
    return exit_when_stopped_by(verdict.status());
  }

  const Exercise* running = &named;
  try {
    if (chooses) {
      running = &chosen_algorithm(workbook, request);
      print(fmt::format("choose picks {}.\n", running->name));
    }
    const Exercise& exercise = *running;
    const Module module = build_fast(workbook, exercise);
    Child child(module.child_setup(run_limits));
    apply_tuning(workbook.folder(), exercise, child);
    const int threads = !exercise.algorithm->supports.contains("threads") ? 1
                        : options.threads > 0                             ? options.threads
                                                                          : usable_cores();
    Tensor<float, 5> result(shape.output_extents(), unwritten());
    Account account;
    {
      Activity activity("reading " + options.input);
      Tensor<float, 2> alpha;
      const Convolution problem = load_request(options, shape, alpha);
      activity.relabel("convolving");
      account = convolve_in_batches(exercise, child, problem, threads, result);
      require_numbers(child, problem, result);
      activity.relabel("writing " + options.output);
      if (request.wants_magnitude) result = magnitude(result);
      write_result(options.output, request, result, alpha);
    }
    print(printable(child.last_call().printed));
    const std::string speed = account.seconds == 0
                                  ? ""
                                  : fmt::format(" in {:.3g} ms, {:.3g} GFLOP/s", account.seconds * 1e3,
                                                shape.operations() / account.seconds / 1e9);
    print(fmt::format("{}: {} * {}{}\nWrote {} to {}\n", describe_run(module, threads, account.device),
                      join_numbers(request.input_shape), join_numbers(request.filter_shape), speed,
                      join_numbers(request.output_shape), options.output));
    if (account.loss) print(describe_loss(*account.loss));
    return all_well;
  } catch (const Rejection& rejection) {
    print(run_failure_text(*running, rejection.failure, workbook.folder(), style));
    return exit_when_stopped_by(rejection.failure.status);
  }
}

}  // namespace convlab
