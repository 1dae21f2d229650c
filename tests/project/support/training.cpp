#include "tests/project/support/training.hpp"

#include "tensor/random.hpp"

namespace convlab {

std::string idx_bytes(const Array& array) {
  std::string bytes{0, 0, 8, static_cast<char>(array.shape.size())};
  for (const int extent : array.shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(extent >> shift);
  }
  for (const float value : array.values) bytes += static_cast<char>(static_cast<int>(value));
  return bytes;
}

std::string gzipped(const std::string& bytes) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "a", bytes);
  REQUIRE(run({.arguments = {"gzip", scratch.path() / "a"}}, {}).succeeded());
  return read_file(scratch.path() / "a.gz");
}

void write_stripes(const fs::path& folder, int training, int test) {
  fs::create_directories(folder);
  Random random(3);
  for (const auto& [name, count] : {std::pair<std::string, int>("train", training), {"t10k", test}}) {
    Array images{{count, 9, 6}};
    Array labels{{count}};
    for (int n = 0; n < count; ++n) {
      labels.values.push_back(n % 3);
      for (int element = 0; element < 54; ++element)
        images.values.push_back(random.integer(0, 100) + (element / 6 == n % 3 * 3 ? 150 : 0));
    }
    write_file(folder / (name + "-images-idx3-ubyte"), idx_bytes(images));
    write_file(folder / (name + "-labels-idx1-ubyte"), idx_bytes(labels));
  }
}

TrainingDesk::TrainingDesk() {
  for (const char* exercise : {"conv_simd", "layers", "backward_gemm", "autodiff", "train"}) solve(exercise);
  write_stripes(stripes(), 101, 30);
}

ProcessResult TrainingDesk::train(std::vector<std::string> options) const {
  options.insert(options.begin(), {"run", "train"});
  return run(options);
}

nlohmann::json TrainingDesk::trained(std::vector<std::string> options) const {
  options.emplace_back("--json");
  const ProcessResult result = train(options);
  INFO(result.output);
  REQUIRE(result.succeeded());
  return parse_json(object_in(result.output));
}

const TrainingDesk& shared_training_desk() {
  static const TrainingDesk desk;
  return desk;
}

}  // namespace convlab
