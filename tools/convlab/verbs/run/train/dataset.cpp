#include "tools/convlab/verbs/run/train/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "io/idx.hpp"
#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab::train {
namespace {

constexpr int longest_side = 128;
constexpr int most_classes = 1000;
constexpr int deepest_folder = 2;

// The matches that lie least deep. torchvision keeps its files in FashionMNIST/raw.
std::set<fs::path> files_matching(const fs::path& folder, const Pattern& pattern) {
  std::set<fs::path> found;
  std::vector<fs::path> level{folder};
  for (int depth = 0; depth <= deepest_folder && found.empty(); ++depth) {
    for (const fs::path& parent : std::exchange(level, {})) {
      for (const auto& entry :
           fs::directory_iterator(parent, fs::directory_options::skip_permission_denied)) {
        if (std::error_code unknown; entry.is_directory(unknown)) {
          level.push_back(entry.path());
        } else if (pattern.match(entry.path().filename())) {
          found.insert(entry.path());
        }
      }
    }
  }
  return found;
}

// Downloads differ in their names: emnist-digits-test-images-idx3-ubyte, t10k-images.idx3-ubyte (1).gz.
fs::path find_file(const fs::path& folder, bool is_training, const std::string& content) {
  const Pattern pattern(
      fmt::format(R"(([^.].*)?({})[-_. ]{}([-_. ]idx\d([-_. ][a-z]+)?|\.idx)?( ?\(\d+\))?(\.gz)?)",
                  is_training ? "train" : "t10k|test", content),
      Pattern::Case::ignored);
  std::set<fs::path> found = files_matching(folder, pattern);
  // An archive is often left beside what was unpacked from it.
  for (const fs::path& path : std::set(found)) found.erase(path.string() + ".gz");
  if (found.size() == 1) return *found.begin();
  const char* set = is_training ? "training" : "test";
  if (found.empty()) {
    throw InputError("{} has no {} {}: expected {}-{}-idx{}-ubyte, with or without .gz", display_path(folder),
                     set, content, is_training ? "train" : "t10k", content, content == "images" ? 3 : 1);
  }
  throw InputError("{} has more than one file of {} {}, {} and {}: name a folder with just one set",
                   display_path(folder), set, content, found.begin()->lexically_relative(folder).string(),
                   found.rbegin()->lexically_relative(folder).string());
}

Array read_images(const fs::path& path) {
  Array images = read_idx(path);
  const std::vector<int>& shape = images.shape;
  if (shape.size() != 3)
    throw InputError("{} holds {} values, and images must be count×height×width", display_path(path),
                     join_numbers(shape));
  if (shape[0] == 0) throw InputError("{} holds no images", display_path(path));
  if (std::min(shape[1], shape[2]) < shortest_side || std::max(shape[1], shape[2]) > longest_side) {
    throw InputError("{} holds images of {}×{}, and a side must be from {} to {}", display_path(path),
                     shape[1], shape[2], shortest_side, longest_side);
  }
  const auto bad = std::ranges::find_if(images.values, [](float value) { return !std::isfinite(value); });
  if (bad != images.values.end())
    throw InputError("{} has a pixel of {}, in image {}", display_path(path), *bad,
                     (bad - images.values.begin()) / shape[1] / shape[2]);
  return images;
}

struct Files {
  fs::path images;
  fs::path labels;
};

Examples read_examples(const Files& files) {
  Examples examples{read_images(files.images)};
  const Array labels = read_idx(files.labels);
  const std::string name = display_path(files.labels);
  if (labels.shape.size() != 1)
    throw InputError("{} holds {} values, and labels must be one number for each image", name,
                     join_numbers(labels.shape));
  if (labels.shape[0] != examples.count()) {
    throw InputError("{} has {}, but {} has {}", name, counted(labels.shape[0], "label"),
                     display_path(files.images), counted(examples.count(), "image"));
  }
  for (const float label : labels.values) {
    if (!(label >= 0 && label < most_classes && label == std::floor(label)))
      throw InputError("{} has the label {}, and labels are whole numbers from 0 to {}", name, label,
                       most_classes - 1);
    examples.labels.push_back(static_cast<int>(label));
  }
  return examples;
}

std::pair<double, double> mean_and_deviation(const std::vector<float>& pixels) {
  const auto count = static_cast<double>(pixels.size());
  double mean = 0;
  for (const float pixel : pixels) mean += pixel;
  mean /= count;
  double squares = 0;
  for (const float pixel : pixels) squares += (pixel - mean) * (pixel - mean);
  return {mean, std::sqrt(squares / count)};
}

void normalise(Dataset& data, const fs::path& training_file, const fs::path& test_file) {
  const auto [mean, deviation] = mean_and_deviation(data.training.images.values);
  if (deviation == 0)
    throw InputError("every pixel of {} is {}, so there is nothing to learn", display_path(training_file),
                     mean);
  // As when one set runs from 0 to 1, and the other to 255.
  const double test_deviation = mean_and_deviation(data.test.images.values).second;
  if (test_deviation > 30 * deviation || (test_deviation > 0 && test_deviation < deviation / 30)) {
    throw InputError("the pixels of {} vary by {:.3g}, and those of {} by {:.3g}: they must be on one scale",
                     display_path(test_file), test_deviation, display_path(training_file), deviation);
  }
  data.mean = mean;
  data.deviation = deviation;
  const double scale = 1 / deviation;
  for (Examples* examples : {&data.training, &data.test}) {
    for (float& pixel : examples->images.values) pixel = static_cast<float>((pixel - mean) * scale);
  }
}

}  // namespace

Batch Examples::batch(const std::vector<int>& indexes) const {
  const int size = static_cast<int>(indexes.size());
  const int pixels = images.shape[1] * images.shape[2];
  Batch result{Tensor<float, 2>({size, pixels}), Tensor<int, 1>({size})};
  for (int i = 0; i < size; ++i) {
    result.labels(i) = labels.at(indexes[i]);
    std::copy_n(image(indexes[i]).data(), pixels, result.images[i].data());
  }
  return result;
}

std::string Dataset::class_name(int label) const {
  constexpr std::array clothes{"T-shirt", "trouser", "pullover", "dress", "coat",
                               "sandal",  "shirt",   "sneaker",  "bag",   "ankle boot"};
  return folder == fashion_mnist ? clothes.at(label) : std::to_string(label);
}

std::string Dataset::identity() const {
  return fmt::format("{} {:.9g} {:.9g} {}", join_numbers(training.images.shape), mean, deviation,
                     join_numbers(training.labels));
}

Dataset read_dataset(const fs::path& folder, int limit) {
  if (!fs::is_directory(folder)) {
    if (folder == fashion_mnist)
      throw InputError(
          "Fashion-MNIST is not in {}: install dataset-fashion-mnist, or name a folder with --data",
          fashion_mnist);
    throw InputError("{} {}: --data takes a folder of four IDX files", display_path(folder),
                     fs::exists(folder) ? "is not a folder" : "does not exist");
  }
  const Files training{find_file(folder, true, "images"), find_file(folder, true, "labels")};
  const Files test{find_file(folder, false, "images"), find_file(folder, false, "labels")};
  Dataset data{fs::canonical(folder), read_examples(training), read_examples(test)};

  const Extents<2> size = data.training.image(0).extents();
  if (data.test.image(0).extents() != size) {
    throw InputError("{} has images of {}, but those of {} are {}", display_path(test.images),
                     join_numbers(data.test.image(0).extents()), display_path(training.images),
                     join_numbers(size));
  }
  data.classes = std::ranges::max(data.training.labels) + 1;
  if (data.classes == 1)
    throw InputError("every label of {} is 0, so there is nothing to learn", display_path(training.labels));
  if (const int last = std::ranges::max(data.test.labels); last >= data.classes) {
    throw InputError("{} has the label {}, but those of {} end at {}", display_path(test.labels), last,
                     display_path(training.labels), data.classes - 1);
  }
  if (limit < data.training.count()) {
    data.training.images.shape[0] = limit;
    data.training.images.values.resize(limit * element_count(size));
    data.training.labels.resize(limit);
  }
  normalise(data, training.images, test.images);
  return data;
}

}  // namespace convlab::train
