#include "tools/convlab/verbs/run/infer/hub.hpp"

#include <map>

#include "curriculum/digest.hpp"
#include "curriculum/installation.hpp"
#include "io/json.hpp"
#include "system/input_error.hpp"
#include "system/process.hpp"
#include "tools/convlab/terminal/terminal.hpp"

namespace convlab::inference {
namespace {

struct HubModel {
  const char* repository;
  const char* revision;
  long config_bytes;
  const char* config_sha256;
  long weight_bytes;
  const char* weight_sha256;
};

const std::map<std::string, HubModel> hub_models{
    {"resnet18",
     {"timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf", 755,
      "a15887d36094642dbffa237f2c7b66101d7f8ab704c45981b9fafb107cd99d28", 46807446,
      "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"}},
    {"resnet50",
     {"timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef", 756,
      "ff00d936f02c3b5f9f80a169d651ed28f9b6dc9cb1fd0464f92da4761caaac50", 102469840,
      "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb"}},
    {"mobilenetv2",
     {"timm/mobilenetv2_100.ra_in1k", "5afa12513b048c79b9147a5d210e9bdc50035481", 578,
      "df40a97c90f2881b16661552086a37f68922cc138d1d0aa36c3138200128df08", 14184144,
      "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e"}}};

// timm keeps the classes' names in its code, and this model keeps them in its config.
const HubFile labels_file{"microsoft/resnet-50", "34c2154c194f829b11125337b98c8f5f9965ff19", "config.json",
                          69556, "a1be0f56d516d0b55f9844ce0fbfe5fb359195cba6c6c102d41ae6c202c84d5e"};

fs::path place_of(const HubFile& file) {
  return cache_folder() / "models" / file.repository / file.name;
}

bool holds(const fs::path& path, const HubFile& file) {
  std::error_code ignored;
  return fs::file_size(path, ignored) == static_cast<std::uintmax_t>(file.bytes) &&
         sha256_of(read_file(path)) == file.sha256;
}

}  // namespace

fs::path fetched(const HubFile& file) {
  fs::path place = place_of(file);
  if (holds(place, file)) return place;
  const char* const endpoint = std::getenv("HF_ENDPOINT");
  const std::string address =
      fmt::format("{}/{}/resolve/{}/{}", endpoint != nullptr ? endpoint : "https://huggingface.co",
                  file.repository, file.revision, file.name);
  const bool is_large = file.bytes > 1'000'000;
  if (is_large)
    print_aside(fmt::format("Downloading {} ({:.0f} MB), once.\n", file.repository,
                            static_cast<double>(file.bytes) / 1e6));
  fs::create_directories(place.parent_path());
  const ScratchFolder scratch(place.parent_path());
  const fs::path partial = scratch.path() / file.name;
  const int status =
      run_interactively({{"curl", "--fail", "--location", "--connect-timeout", "20", "--speed-time", "60",
                          "--max-filesize", std::to_string(file.bytes), "--show-error",
                          is_large && Style::of_stderr().columns > 0 ? "--progress-bar" : "--silent",
                          "--output", partial, "--url", address}});
  if (status == not_started) throw InputError("a download needs the program curl: install the package curl");
  if (status != 0)
    throw InputError(
        "cannot download {}. With no network, copy the model's config.json and model.safetensors to a "
        "folder, and give --model that folder",
        address);
  if (!holds(partial, file))
    throw InputError("what came from {} does not have the expected SHA-256, so it is not used", address);
  fs::rename(partial, place);
  return place;
}

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  names.reserve(hub_models.size());
  for (const auto& entry : hub_models) names.push_back(entry.first);
  return names;
}

fs::path fetched_model(const std::string& name) {
  const HubModel& model = hub_models.at(name);
  fetched({model.repository, model.revision, "config.json", model.config_bytes, model.config_sha256});
  return fetched(
             {model.repository, model.revision, "model.safetensors", model.weight_bytes, model.weight_sha256})
      .parent_path();
}

std::vector<std::string> imagenet_labels(bool may_download) {
  if (!may_download && !holds(place_of(labels_file), labels_file)) return {};
  const nlohmann::json names = parse_json(read_file(fetched(labels_file))).at("id2label");
  std::vector<std::string> labels(names.size());
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = names.at(std::to_string(i));
  return labels;
}

}  // namespace convlab::inference
