#include "io/idx.hpp"

#include "system/input_error.hpp"

#ifdef CONVLAB_HAS_ZLIB

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include "system/text.hpp"

namespace convlab {
namespace {

// zlib reads a file that is not compressed just as it is.
class IdxStream {
 public:
  explicit IdxStream(const fs::path& path) : name_(display_path(path)) {
    if (regular_file_size(path) == 0) throw InputError("{} is empty", name_);
    file_.reset(gzopen(path.c_str(), "rb"));
    if (!file_) throw InputError("cannot read {}: {}", name_, std::strerror(errno));
  }

  // Fewer than `count` only at the end.
  std::string take(std::size_t count) {
    std::string bytes(count, '\0');
    const int taken = gzread(file_.get(), bytes.data(), static_cast<unsigned>(count));
    int error = Z_OK;
    gzerror(file_.get(), &error);
    if (error == Z_BUF_ERROR) throw InputError("{} is truncated: its gzip data ends early", name_);
    if (error == Z_ERRNO) throw InputError("cannot read {}: {}", name_, std::strerror(errno));
    if (taken < 0) throw InputError("{} is damaged: its gzip data does not unpack", name_);
    bytes.resize(taken);
    return bytes;
  }

  const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_{nullptr, gzclose};
};

template <class T>
T big_endian(const char* first) {
  std::array<char, sizeof(T)> bytes{};
  std::copy_n(first, sizeof(T), bytes.begin());
  if (std::endian::native == std::endian::little) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

// In pieces, so that a header that promises much takes no more memory than the file delivers.
template <class T>
void read_values(IdxStream& stream, std::size_t count, Array& array) {
  constexpr std::size_t piece = 1 << 20;
  array.values.reserve(count);
  while (array.values.size() < count) {
    const std::size_t wanted = std::min(piece, count - array.values.size());
    const std::string bytes = stream.take(wanted * sizeof(T));
    for (std::size_t at = 0; at + sizeof(T) <= bytes.size(); at += sizeof(T))
      array.values.push_back(static_cast<float>(big_endian<T>(&bytes[at])));
    if (bytes.size() < wanted * sizeof(T)) {
      throw InputError("{} is truncated: its header promises {} values, and it holds {}", stream.name(),
                       join_numbers(array.shape), with_commas(std::ssize(array.values)));
    }
  }
}

auto reader_of(char type) -> void (*)(IdxStream&, std::size_t, Array&) {
  constexpr std::array readers{
      read_values<std::uint8_t>, read_values<std::int8_t>,  decltype(&read_values<float>){},
      read_values<std::int16_t>, read_values<std::int32_t>, read_values<float>,
      read_values<double>};
  constexpr int first_type = 0x08;
  return type >= first_type && type < first_type + std::ssize(readers) ? readers.at(type - first_type)
                                                                       : nullptr;
}

}  // namespace

Array read_idx(const fs::path& path) {
  IdxStream stream(path);
  const std::string magic = stream.take(4);
  if (magic.starts_with("\x1f\x8b")) throw InputError("{} is gzipped twice: unpack it once", stream.name());
  if (magic.size() < 4 || magic[0] != 0 || magic[1] != 0 || reader_of(magic[2]) == nullptr || magic[3] <= 0)
    throw InputError("{} is not an IDX file: it does not begin with two zero bytes, a type and a rank",
                     stream.name());

  const std::size_t rank = static_cast<unsigned char>(magic[3]);
  const std::string sizes = stream.take(4 * rank);
  if (sizes.size() < 4 * rank) throw InputError("{} is truncated: it ends within its header", stream.name());
  Array array;
  double count = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const auto extent = big_endian<std::uint32_t>(&sizes[4 * axis]);
    count *= extent;
    if (extent > most_elements || count > most_elements)
      throw InputError(
          "{} is too large: its header, read big-endian, has a size of {}, and the limit is {} values in all",
          stream.name(), with_commas(extent), with_commas(most_elements));
    array.shape.push_back(static_cast<int>(extent));
  }
  reader_of(magic[2])(stream, static_cast<std::size_t>(count), array);
  // This also makes zlib verify its checksum.
  if (!stream.take(1).empty())
    throw InputError("{} is longer than the {} values that its header promises", stream.name(),
                     join_numbers(array.shape));
  return array;
}

}  // namespace convlab

#else

convlab::Array convlab::read_idx(const fs::path& path) {
  throw InputError("cannot read {}: install zlib1g-dev, then run make", display_path(path));
}

#endif
