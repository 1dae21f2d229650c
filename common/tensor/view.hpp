/// @file
/// A window onto somebody else's numbers: a pointer, a size for each axis, and a stride for each axis.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include "tensor/fault.hpp"

namespace convlab {

/// The size of each axis, outermost first. Also used for a position.
template <std::size_t Rank>
using Extents = std::array<int, Rank>;

/// How many elements apart two neighbours along each axis lie in memory.
template <std::size_t Rank>
using Strides = std::array<std::ptrdiff_t, Rank>;

/// Whether indexing is bounds-checked. It is, except in the fast build.
#ifdef CONVLAB_FAST_BUILD
inline constexpr bool checks_bounds = false;
#else
inline constexpr bool checks_bounds = true;
#endif

/// The strides of a row-major array with no gaps.
template <std::size_t Rank>
Strides<Rank> dense_strides(const Extents<Rank>& extents) {
  Strides<Rank> strides{};
  std::ptrdiff_t stride = 1;
  for (std::size_t axis = Rank; axis-- > 0; stride *= extents[axis]) strides[axis] = stride;
  return strides;
}

/// The product of the extents.
template <std::size_t Rank>
std::ptrdiff_t element_count(const Extents<Rank>& extents) {
  std::ptrdiff_t count = 1;
  for (const int extent : extents) count *= extent;
  return count;
}

/// An array of `Rank` axes that does not own its elements. Pass it by value.
///
/// Like a pointer, a const view can still write: `View<const float, 2>` is the read-only kind.
/// @code
/// const auto [H, W] = image.extents();
/// float corner = image(H - 1, W - 1);
/// View<const float, 1> top_row = image[0];
/// View<const float, 2> left_half = image.slice(1, 0, W / 2);
/// @endcode
template <class T, std::size_t Rank>
class View {
 public:
  View() = default;

  /// Views a row-major array with no gaps.
  View(T* data, const Extents<Rank>& extents) : View(data, extents, dense_strides(extents)) {}

  /// Views an array whose element (i, j, ...) is at `data[i * strides[0] + j * strides[1] + ...]`.
  View(T* data, const Extents<Rank>& extents, const Strides<Rank>& strides)
      : data_(data), extents_(extents), strides_(strides) {}

  /// A writable view converts to a read-only one.
  template <class Writable>
  requires std::is_same_v<const Writable, T> View(const View<Writable, Rank>& other)
      : View(other.data(), other.extents(), other.strides()) {}

  T* data() const { return data_; }                                ///< The address of element (0, 0, ...).
  Extents<Rank> extents() const { return extents_; }               ///< The size of every axis.
  Strides<Rank> strides() const { return strides_; }               ///< The stride of every axis.
  std::ptrdiff_t size() const { return element_count(extents_); }  ///< The number of elements.

  /// The size of one axis.
  int extent(int axis) const {
    if (checks_bounds && static_cast<std::size_t>(axis) >= Rank)
      raise_fault(FaultKind::misuse, "The array has no such axis. The first is axis 0.");
    return extents_[axis];
  }

  /// One element. An index outside the array is a fault.
  template <std::integral... Index>
  T& operator()(Index... index) const {
    static_assert(sizeof...(Index) == Rank, "give one index for each axis of the array");
    const std::ptrdiff_t position[] = {static_cast<std::ptrdiff_t>(index)...};
    return element(position);
  }

  /// One element, by a position such as for_each_index() gives.
  T& at(const Extents<Rank>& index) const {
    std::ptrdiff_t position[Rank];
    for (std::size_t axis = 0; axis < Rank; ++axis) position[axis] = index[axis];
    return element(position);
  }

  /// Fixes the first axis: `images[n]` is image n, and `row[i]` is an element.
  decltype(auto) operator[](int index) const {
    if constexpr (Rank == 1) {
      return (*this)(index);
    } else {
      return pick(0, index);
    }
  }

  /// Fixes any one axis: `matrix.pick(1, j)` is column j.
  View<T, Rank - 1> pick(int axis, int index) const {
    Extents<Rank - 1> extents{};
    Strides<Rank - 1> strides{};
    for (int to = 0; to < static_cast<int>(Rank) - 1; ++to) {
      extents[to] = extents_[to < axis ? to : to + 1];
      strides[to] = strides_[to < axis ? to : to + 1];
    }
    if constexpr (checks_bounds) {
      if (index < 0 || index >= extent(axis)) raise_bad_pick(index, extent(axis));
    }
    return {data_ + index * strides_[axis], extents, strides};
  }

  /// Inserts an axis of size 1: the opposite of pick().
  View<T, Rank + 1> with_axis(int axis) const {
    Extents<Rank + 1> extents{};
    Strides<Rank + 1> strides{};
    extents.at(axis) = 1;
    for (int from = 0; from < static_cast<int>(Rank); ++from) {
      extents[from < axis ? from : from + 1] = extents_[from];
      strides[from < axis ? from : from + 1] = strides_[from];
    }
    return {data_, extents, strides};
  }

  /// Keeps the elements from `begin` up to, but not including, `end` along one axis.
  View slice(int axis, int begin, int end) const {
    if constexpr (checks_bounds) {
      if (begin < 0 || end < begin || end > extent(axis)) raise_bad_slice(axis, begin, end, extent(axis));
    }
    View part = *this;
    part.data_ += begin * strides_[axis];
    part.extents_[axis] = end - begin;
    return part;
  }

  /// Exchanges two axes, by default the first two.
  View transposed(int first = 0, int second = 1) const {
    View turned = *this;
    std::swap(turned.extents_.at(first), turned.extents_.at(second));
    std::swap(turned.strides_[first], turned.strides_[second]);
    return turned;
  }

  /// Runs one axis backwards.
  View reversed(int axis) const {
    View mirrored = *this;
    if (extent(axis) > 0) mirrored.data_ += (extent(axis) - 1) * strides_[axis];
    mirrored.strides_[axis] = -strides_[axis];
    return mirrored;
  }

 private:
  T& element(const std::ptrdiff_t* position) const {
    // The checked build is not optimised, and there each std::array subscript would be a call.
    const int* extents = extents_.data();
    const std::ptrdiff_t* strides = strides_.data();
    std::ptrdiff_t offset = 0;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      if constexpr (checks_bounds) {
        if (position[axis] < 0 || position[axis] >= extents[axis]) raise_bad_index(position, extents, Rank);
      }
      offset += position[axis] * strides[axis];
    }
    return data_[offset];
  }

  T* data_ = nullptr;
  Extents<Rank> extents_{};
  Strides<Rank> strides_{};
};

/// Calls `visit(position)` for every position of an array, in row-major order.
template <std::size_t Rank, class Visit>
void for_each_index(const Extents<Rank>& extents, Visit visit) {
  Extents<Rank> index{};
  for (std::ptrdiff_t left = element_count(extents); left > 0; --left) {
    visit(index);
    for (std::size_t axis = Rank; axis-- > 0 && ++index[axis] == extents[axis];) index[axis] = 0;
  }
}

/// Copies one array to another of the same extents, whatever their strides.
template <class From, class To, std::size_t Rank>
void copy_elements(View<From, Rank> from, View<To, Rank> to) {
  if (from.extents() != to.extents()) raise_fault(FaultKind::misuse, "The two arrays differ in shape.");
  const int count = from.extent(0);
  if constexpr (Rank == 1) {
    const std::ptrdiff_t from_stride = from.strides()[0];
    const std::ptrdiff_t to_stride = to.strides()[0];
    for (int i = 0; i < count; ++i) to.data()[i * to_stride] = static_cast<To>(from.data()[i * from_stride]);
  } else {
    for (int i = 0; i < count; ++i) copy_elements(from[i], to[i]);
  }
}

}  // namespace convlab
