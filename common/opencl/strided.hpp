/// @file
/// An array as production kernels take it: bytes, the first element's offset, and a stride for each axis.
#pragma once

#include <string>

#include "tensor/view.hpp"

namespace convlab::opencl {

/// The types in which an array can be stored.
enum class Element { f32, f16, i32, i16, u8, i8 };

/// OpenCL C's name for it, as "uchar".
inline const char* name_of(Element element) {
  return std::array{"float", "half", "int", "short", "uchar", "char"}.at(static_cast<int>(element));
}

/// The bytes of one.
unsigned size_of(Element element);

/// How an array departs from being dense. The gaps are counted in elements.
struct Gaps {
  unsigned around = 0;  ///< Before the first element and after the last, as in a view of a larger array.
  unsigned after_row = 0;
  unsigned after_plane = 0;
  unsigned after_volume = 0;
  bool has_channels_last = false;  ///< Neighbours along z are neighbours in memory.
};

/// Where each element of a four-axis array lies in its buffer.
struct Placement {
  Placement(Element type, const Extents<4>& extents, Gaps gaps);

  /// The byte at which an element starts. Its index is (w, z, y, x).
  std::size_t byte_of(const Extents<4>& index) const;

  /// A buffer that holds the values, with NaN or another filler in the gaps. They must fit the element's
  /// type.
  std::string pack(View<const float, 4> values) const;

  /// Takes the values out of such a buffer.
  void unpack(const std::string& bytes, View<float, 4> values) const;

  Element element;
  unsigned first = 0;
  std::array<unsigned, 4> stride{};  ///< Along x, y, z and w, in bytes.
  std::size_t size = 0;              ///< The buffer's bytes.
};

}  // namespace convlab::opencl
