#include "tools/convlab/verbs/run/train/checkpoint.hpp"

#include <charconv>

#include "curriculum/stored_format.hpp"
#include "io/npy.hpp"
#include "system/input_error.hpp"
#include "system/text.hpp"
#include "tools/convlab/terminal/json_output.hpp"

namespace convlab::train {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schedule, epochs, batch, rate, momentum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, schedule, seed, examples, data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Score, loss, accuracy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EpochRecord, training, test, seconds, curve)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, settings, fingerprint, mean, deviation, history)

namespace {

constexpr int record_format = 1;

// The largest N among the folders called prefixN, or -1.
int highest_number(const fs::path& folder, const std::string& prefix) {
  int highest = -1;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix)) continue;
    int number = -1;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), number);
    if (name == prefix + std::to_string(number)) highest = std::max(highest, number);
  }
  return highest;
}

std::optional<fs::path> highest_folder(const fs::path& folder, const std::string& prefix) {
  const int number = highest_number(folder, prefix);
  return number < 0 ? std::nullopt : std::optional(folder / (prefix + std::to_string(number)));
}

// A .npy file, and its part of the weights or of the velocity.
struct StoredArray {
  std::string file;
  std::vector<int> shape;
  Tensor<float, 1> Checkpoint::*source;
  int first;
  int count;
};

std::vector<StoredArray> stored_arrays(const Model& model) {
  std::vector<StoredArray> arrays{
      {"velocity.npy", {model.parameter_count()}, &Checkpoint::velocity, 0, model.parameter_count()}};
  for (const Layer& layer : model.layers) {
    if (layer.weight_count() == 0) continue;
    arrays.push_back({layer.name + "_weights.npy", layer.weights_shape(), &Checkpoint::weights,
                      layer.first_weight, layer.weight_count()});
    arrays.push_back({layer.name + "_bias.npy",
                      {layer.bias_count()},
                      &Checkpoint::weights,
                      layer.first_weight + layer.weight_count(),
                      layer.bias_count()});
  }
  return arrays;
}

bool is_possible(const Record& record) {
  const Schedule& schedule = record.settings.schedule;
  return schedule.epochs >= std::max<long>(1, std::ssize(record.history)) && schedule.epochs <= most_epochs &&
         schedule.batch >= 1 && schedule.batch <= largest_batch && record.settings.examples >= 1;
}

}  // namespace

std::optional<fs::path> latest_checkpoint(const fs::path& run) {
  return highest_folder(run, "epoch_");
}

bool holds_only_drafts(const fs::path& run) {
  return std::ranges::all_of(fs::directory_iterator(run), [](const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with("convlab-") && entry.is_directory() &&
           (fs::is_empty(entry) || fs::exists(entry.path() / "draft"));
  });
}

std::optional<fs::path> latest_run(const fs::path& runs) {
  return highest_folder(runs, "run_");
}

fs::path new_run(const fs::path& runs) {
  fs::create_directories(runs);
  for (long number = std::max(0, highest_number(runs, "run_")) + 1L;; ++number) {
    fs::path run = runs / fmt::format("run_{}", number);
    if (fs::create_directory(run)) return run;
  }
}

void save_checkpoint(const fs::path& run, const Model& model, const Checkpoint& checkpoint) {
  const ScratchFolder scratch(run);
  const fs::path draft = scratch.path() / "draft";
  fs::create_directory(draft);
  for (const StoredArray& array : stored_arrays(model)) {
    const float* first = (checkpoint.*array.source).data() + array.first;
    write_npy(draft / array.file, {array.shape, {first, first + array.count}});
  }
  nlohmann::json record = checkpoint.record;
  record["format"] = record_format;
  write_file(draft / "run.json", json_text(record));
  fs::rename(draft, run / fmt::format("epoch_{}", checkpoint.record.history.size()));
}

Record read_record(const fs::path& checkpoint) {
  const fs::path file = checkpoint / "run.json";
  try {
    const auto json = parse_json(read_file(file));
    require_known_format(file, json.at("format").get<int>(), record_format);
    auto record = json.get<Record>();
    if (checkpoint.filename() != fmt::format("epoch_{}", record.history.size()))
      throw InputError("{} is the record of epoch {}, and lies in another's folder", display_path(file),
                       record.history.size());
    if (!is_possible(record))
      throw InputError("{} is damaged: no run has those settings", display_path(file));
    return record;
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{} is damaged: {}", display_path(file), error.what());
  }
}

Checkpoint read_checkpoint(const fs::path& checkpoint, const Model& model) {
  const Tensor<float, 1> zeros({model.parameter_count()});
  Checkpoint result{read_record(checkpoint), zeros, zeros};
  for (const StoredArray& array : stored_arrays(model)) {
    const Array stored = read_npy(checkpoint / array.file);
    if (stored.shape != array.shape) {
      throw InputError("{} is {}, and the network needs {}", display_path(checkpoint / array.file),
                       join_numbers(stored.shape), join_numbers(array.shape));
    }
    std::ranges::copy(stored.values, (result.*array.source).data() + array.first);
  }
  return result;
}

}  // namespace convlab::train
