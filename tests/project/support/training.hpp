// IDX files, and a work folder that can train on them.
#pragma once

#include "io/array.hpp"
#include "io/json.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab {

inline constexpr const char* fashion_folder = "/usr/share/datasets/fashion-mnist";

// An IDX file of unsigned bytes.
std::string idx_bytes(const Array& array);

// The same bytes, as gzip writes them.
std::string gzipped(const std::string& bytes);

// Writes the four files of a small set: 9×6 images, in which each of three classes has its own bright row.
void write_stripes(const fs::path& folder, int training, int test);

// Has solved all that `run train` needs, and a small set beside it.
class TrainingDesk : public Fixture {
 public:
  TrainingDesk();

  fs::path stripes() const { return outside("données"); }

  ProcessResult train(std::vector<std::string> options) const;

  // Requires success.
  nlohmann::json trained(std::vector<std::string> options) const;
};

// Checking the exercises is most of the time, so the tests that do not edit them share one.
const TrainingDesk& shared_training_desk();

}  // namespace convlab
