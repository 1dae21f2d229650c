// A file of named arrays, as Hugging Face keeps weights.
#pragma once

#include "io/json.hpp"
#include "system/files.hpp"
#include "tensor/tensor.hpp"

namespace convlab::inference {

inline constexpr std::uintmax_t most_weight_bytes = std::uintmax_t{1} << 30;

// Every function throws InputError for a file that is damaged.
class Safetensors {
 public:
  explicit Safetensors(fs::path file);

  bool has(const std::string& name) const { return header_.contains(name); }

  // An array of fewer axes gets more, of size 1, at the end.
  Tensor<float, 4> array(const std::string& name) const;
  Tensor<float, 1> vector(const std::string& name) const;

 private:
  fs::path file_;
  std::string bytes_;
  nlohmann::json header_;
  std::string_view data_;
};

}  // namespace convlab::inference
