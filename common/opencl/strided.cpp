#include "opencl/strided.hpp"

#include <cmath>
#include <cstring>

#include "opencl/bindings.hpp"
// It must follow the bindings, which choose OpenCL's version.
#include <CL/cl_half.h>

namespace convlab::opencl {
namespace {

struct Half {
  Half() = default;
  explicit Half(float value) : bits(cl_half_from_float(value, CL_HALF_RTE)) {}
  explicit operator float() const { return cl_half_to_float(bits); }
  cl_half bits;
};

// Calls `use` with a value of the element's type.
template <class Use>
auto with_type(Element element, Use use) {
  if (element == Element::f16) return use(Half{});
  if (element == Element::i32) return use(cl_int{});
  if (element == Element::i16) return use(cl_short{});
  if (element == Element::u8) return use(cl_uchar{});
  if (element == Element::i8) return use(cl_char{});
  return use(float{});
}

}  // namespace

unsigned size_of(Element element) {
  return with_type(element, [](auto value) { return sizeof value; });
}

Placement::Placement(Element type, const Extents<4>& extents, Gaps gaps) : element(type) {
  const unsigned entry = size_of(element);
  const auto [volumes, depth, height, width] = extents;
  auto& [x, y, z, w] = stride;
  x = gaps.has_channels_last ? depth * entry : entry;
  y = width * x + gaps.after_row * entry;
  const unsigned plane = height * y + gaps.after_plane * entry;
  z = gaps.has_channels_last ? entry : plane;
  w = (gaps.has_channels_last ? plane : depth * plane) + gaps.after_volume * entry;
  first = gaps.around * entry;
  size = byte_of({volumes - 1, depth - 1, height - 1, width - 1}) + entry + first;
}

std::size_t Placement::byte_of(const Extents<4>& index) const {
  std::size_t byte = first;
  for (int axis = 0; axis < 4; ++axis) byte += std::size_t{stride[3 - axis]} * index[axis];
  return byte;
}

std::string Placement::pack(View<const float, 4> values) const {
  const char filler = element == Element::f32 || element == Element::f16 ? '\xFF' : '\xA5';
  std::string bytes(size, filler);
  with_type(element, [&]<class T>(T /*value*/) {
    for_each_index(values.extents(), [&](const Extents<4>& at) {
      if (std::is_integral_v<T> && std::isnan(values.at(at))) return;
      const auto stored = static_cast<T>(values.at(at));
      std::memcpy(&bytes[byte_of(at)], &stored, sizeof stored);
    });
  });
  return bytes;
}

void Placement::unpack(const std::string& bytes, View<float, 4> values) const {
  with_type(element, [&](auto stored) {
    for_each_index(values.extents(), [&](const Extents<4>& at) {
      std::memcpy(&stored, &bytes[byte_of(at)], sizeof stored);
      values.at(at) = static_cast<float>(stored);
    });
  });
}

}  // namespace convlab::opencl
