#include "tools/convlab/verbs/run/conv/tuning.hpp"

#include <cmath>

#include "08_libraries/choices.hpp"
#include "08_libraries/kernel_sizes.hpp"
#include "check/compare.hpp"
#include "conv/layer_set.hpp"
#include "conv/spot_check.hpp"
#include "curriculum/stored_format.hpp"
#include "system/input_error.hpp"
#include "tensor/random.hpp"
#include "tools/convlab/terminal/activity.hpp"
#include "tools/convlab/terminal/json_output.hpp"
#include "tools/convlab/verbs/run/conv/fast_module.hpp"
#include "tools/convlab/verbs/run/programs.hpp"

namespace convlab {
namespace {

using libraries::KernelSizes;

constexpr int tuning_format = 1;
constexpr Limits tuning_limits{.cpu_seconds = 36000, .wall_seconds = 7200, .memory_bytes = 8192 * mebibyte};
constexpr double largest_tuning_error = 1e-3;
constexpr int timings_of_a_variant = 4;

// ITEM_TILES, ITEM_VECTORS and VEC_SIZE.
const libraries::Space kernel_space{{1, 2, 3, 4, 6, 8}, {1, 2, 4}, {2, 4, 8, 16}};

bool is_in_space(const libraries::Variant& variant) {
  return std::ranges::equal(variant, kernel_space, [](int value, const auto& values) {
    return std::ranges::count(values, value) > 0;
  });
}

fs::path tuning_file(const WorkFolder& folder) {
  return folder.product_path(".convlab/tuning.json");
}

// A damaged file counts as empty: it holds nothing that cannot be found again.
Json read_tunings(const WorkFolder& folder) {
  const fs::path file = tuning_file(folder);
  Json all = fs::exists(file) ? parse_json<Json>(read_file(file), BadJson::is_discarded) : Json();
  if (all.is_object() && all["format"].is_number()) require_known_format(file, all["format"], tuning_format);
  return all.is_object() && all["devices"].is_object()
             ? all
             : Json{{"format", tuning_format}, {"devices", Json::object()}};
}

std::optional<libraries::Variant> remembered_for(const WorkFolder& folder, const std::string& device) try {
  const auto variant = read_tunings(folder)["devices"].at(device).get<libraries::Variant>();
  return is_in_space(variant) ? std::optional(variant) : std::nullopt;
} catch (const Json::exception&) {
  return std::nullopt;
}

void use_variant(Child& kernels, const libraries::Variant& variant) {
  Remote<void(KernelSizes)>(kernels, "use_sizes")({variant[0], variant[1], variant[2]});
}

std::string variant_text(const libraries::Variant& variant) {
  return fmt::format("ITEM_TILES {}, ITEM_VECTORS {}, VEC_SIZE {}", variant[0], variant[1], variant[2]);
}

libraries::Trial try_variant(Child& kernels, const libraries::Variant& variant,
                             const Convolution& problem) try {
  use_variant(kernels, variant);
  libraries::Trial trial{.has_run = true, .seconds = HUGE_VAL};
  Tensor<float, 5> output(problem.shape().output_extents());
  for (int turn = 0; turn < timings_of_a_variant; ++turn) {
    const ConvCall call{problem.input, problem.filter, problem.bias, problem.window, 1, output};
    trial.seconds = std::min(trial.seconds, call_algorithm(kernels, "convolve", call).seconds);
  }
  Random random(1);
  trial.error = relative_error(problem, output, random);
  return trial;
} catch (const Rejection&) {
  return {};
}

std::optional<libraries::Variant> search_sizes(Child& tuner, Child& kernels, int budget, const Voice& voice) {
  // Leela Zero's layer, on a small batch.
  Random random(1);
  const Convolution problem = random_convolution(layer_set[5].shape(2), true, random);
  std::set<libraries::Variant> right_variants;
  int trials = 0;
  const auto attempt = [&](const libraries::Variant& variant) {
    if (!is_in_space(variant) || ++trials > budget)
      tuner.reject(Status::wrong, "You go outside the space, or past the budget.");
    const libraries::Trial trial = [&] {
      const Activity activity("building " + variant_text(variant));
      return try_variant(kernels, variant, problem);
    }();
    if (trial.has_run && trial.error <= largest_tuning_error) right_variants.insert(variant);
    voice.print(
        fmt::format("  {:>2}  {:<42} {}\n", trials, variant_text(variant),
                    right_variants.contains(variant)
                        ? fmt::format("{:6.1f} GFLOP/s", problem.shape().operations() / trial.seconds / 1e9)
                    : trial.has_run ? fmt::format("wrong, by {:.1g}", trial.error)
                                    : "does not run"));
    return trial;
  };
  auto best =
      Remote<decltype(libraries::tune)>(tuner, "tune")(kernel_space, attempt, budget, largest_tuning_error);
  if (best && !right_variants.contains(*best))
    tuner.reject(Status::wrong, "You return a variant that was not found to be right.");
  return best;
}

}  // namespace

Exit run_tune(const Workbook& workbook, const TuneOptions& options, bool as_json) {
  const Voice voice(as_json);
  const Exercise& layer = workbook.choose("08_libraries/opencl_winograd");
  const Exercise& tuner = workbook.choose("08_libraries/tuner");
  if (const Exit exit = require_passing(workbook, {&layer, &tuner}, voice); exit != all_well) return exit;
  try {
    Child kernels(build_fast(workbook, layer).child_setup(tuning_limits));
    const std::string device = Remote<std::string()>(kernels, "device")();
    if (device.empty()) throw InputError("there is no such OpenCL device: convlab doctor lists them");
    std::optional<libraries::Variant> best = remembered_for(workbook.folder(), device);
    const bool is_remembered = best && !options.tunes_again;
    voice.paragraph(device + (is_remembered ? " is tuned already. To search afresh, add --again." : ""));
    if (!is_remembered) {
      Child searcher(build_fast(workbook, tuner).child_setup(tuning_limits));
      best = search_sizes(searcher, kernels, options.trials, voice);
      if (!best) {
        voice.paragraph("No variant that was tried is right on this device.");
        return found_against;
      }
      Json all = read_tunings(workbook.folder());
      all["devices"][device] = *best;
      write_if_changed(tuning_file(workbook.folder()), json_text(all));
    }
    voice.paragraph(fmt::format("On this device, bench and run conv use {}.", variant_text(*best)));
    if (as_json) {
      print_json({{"device", device},
                  {"item_tiles", best->at(0)},
                  {"item_vectors", best->at(1)},
                  {"vec_size", best->at(2)},
                  {"remembered", is_remembered}});
    }
    return all_well;
  } catch (const Rejection& rejection) {
    return report_failure(workbook, tuner, rejection.failure, voice);
  }
}

void apply_tuning(const WorkFolder& folder, const Exercise& exercise, Child& child) {
  if (!exercise.algorithm.value().supports.contains("tuning")) return;
  if (const auto variant = remembered_for(folder, Remote<std::string()>(child, "device")()))
    use_variant(child, *variant);
}

}  // namespace convlab
