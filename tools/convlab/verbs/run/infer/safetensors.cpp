#include "tools/convlab/verbs/run/infer/safetensors.hpp"

#include <cstring>

#include "system/input_error.hpp"

namespace convlab::inference {

// The file is the length of a header, the header in JSON, and then the numbers.
Safetensors::Safetensors(fs::path file)
    : file_(std::move(file)), bytes_(read_file(file_, most_weight_bytes)) {
  if (bytes_.starts_with("version https://git-lfs"))
    throw InputError("{} is only a Git LFS pointer: run git lfs pull in its folder", display_path(file_));
  std::uint64_t length = 0;
  std::memcpy(&length, bytes_.data(), std::min(sizeof length, bytes_.size()));
  if (bytes_.size() >= sizeof length && length <= bytes_.size() - sizeof length) {
    header_ = parse_json(std::string_view(bytes_).substr(sizeof length, length), BadJson::is_discarded);
    data_ = std::string_view(bytes_).substr(sizeof length + length);
  }
  if (!header_.is_object())
    throw InputError("{} is not a safetensors file, or is cut short", display_path(file_));
}

Tensor<float, 4> Safetensors::array(const std::string& name) const try {
  if (!has(name)) throw InputError("{} has no array {}", display_path(file_), name);
  const nlohmann::json& entry = header_.at(name);
  if (const std::string type = entry.at("dtype"); type != "F32")
    throw InputError("{} holds {} as {}, and only F32 can be read", display_path(file_), name, type);
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  const auto shape = entry.at("shape").get<std::vector<std::uint32_t>>();
  double size = sizeof(float);
  for (const std::uint32_t extent : shape) size *= extent;
  if (shape.size() > 4 || begin >= end || end > data_.size() || size != static_cast<double>(end - begin))
    throw InputError("{} is damaged or cut short, at {}", display_path(file_), name);
  Extents<4> extents{1, 1, 1, 1};
  std::ranges::copy(shape, extents.begin());
  Tensor<float, 4> result(extents);
  std::memcpy(result.data(), data_.data() + begin, end - begin);
  return result;
} catch (const nlohmann::json::exception&) {
  throw InputError("{} has a damaged header, at {}", display_path(file_), name);
}

Tensor<float, 1> Safetensors::vector(const std::string& name) const {
  const Tensor<float, 4> numbers = array(name);
  return Tensor<float, 1>::copy_of(View<const float, 1>(numbers.data(), {static_cast<int>(numbers.size())}));
}

}  // namespace convlab::inference
