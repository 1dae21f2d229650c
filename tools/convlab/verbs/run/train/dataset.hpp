// Labelled images for training and for testing, from a folder of four IDX files.
#pragma once

#include "io/array.hpp"
#include "system/files.hpp"
#include "train/batch.hpp"

namespace convlab::train {

// Where Debian's dataset-fashion-mnist puts it.
inline constexpr const char* fashion_mnist = "/usr/share/datasets/fashion-mnist";

struct Examples {
  Array images;  // N×H×W.
  std::vector<int> labels;

  int count() const { return images.shape[0]; }
  View<const float, 2> image(int index) const {
    return View<const float, 3>(images.values.data(), {count(), images.shape[1], images.shape[2]})[index];
  }
  Batch batch(const std::vector<int>& indexes) const;
};

// Both sets are shifted and scaled alike, so that the training images have mean 0 and deviation 1.
struct Dataset {
  fs::path folder;
  Examples training;
  Examples test;
  int classes = 0;
  double mean = 0;
  double deviation = 1;

  std::string class_name(int label) const;

  // Tells one training set from another.
  std::string identity() const;
};

// Keeps the first `limit` training examples. Throws InputError, which names the file and the cause.
Dataset read_dataset(const fs::path& folder, int limit);

}  // namespace convlab::train
