/// @file
/// An array that owns its elements.
#pragma once

#include <new>
#include <vector>

#include "tensor/view.hpp"

namespace convlab {

/// Starts every allocation on a cache line, which suits the widest vectors too.
template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  CacheLineAllocator() = default;
  template <class Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* data, std::size_t /*count*/) { ::operator delete(data, alignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// A row-major array with no gaps. It indexes like a View, and converts to one.
/// @code
/// Tensor<float, 2> scratch({6, 6});  // filled with zeros
/// scratch(2, 3) = 1;
/// @endcode
template <class T, std::size_t Rank>
class Tensor {
 public:
  Tensor() = default;

  /// Makes an array with `fill` in every element.
  explicit Tensor(const Extents<Rank>& extents, const T& fill = T{})
      : elements_(checked_count(extents), fill), view_(elements_.data(), extents) {}

  /// Makes a dense copy of any view, converting its elements.
  template <class From>
  static Tensor copy_of(View<From, Rank> source) {
    Tensor copy(source.extents());
    copy_elements(source, copy.view());
    return copy;
  }

  Tensor(const Tensor& other) : elements_(other.elements_), view_(elements_.data(), other.extents()) {}
  Tensor(Tensor&& other) noexcept { swap(other); }
  Tensor& operator=(Tensor other) noexcept {
    swap(other);
    return *this;
  }
  ~Tensor() = default;

  View<T, Rank> view() { return view_; }              ///< The whole array, writable.
  View<const T, Rank> view() const { return view_; }  ///< The whole array, read-only.
  operator View<T, Rank>() { return view_; }
  operator View<const T, Rank>() const { return view_; }

  Extents<Rank> extents() const { return view_.extents(); }  ///< The size of every axis.
  int extent(int axis) const { return view_.extent(axis); }  ///< The size of one axis.
  std::ptrdiff_t size() const { return view_.size(); }       ///< The number of elements.

  /// One element. An index outside the array is a fault.
  template <std::integral... Index>
  T& operator()(Index... index) {
    return view_(index...);
  }
  template <std::integral... Index>
  const T& operator()(Index... index) const {
    return view_(index...);
  }

  /// Fixes the first axis, as View::operator[] does.
  decltype(auto) operator[](int index) { return view_[index]; }
  decltype(auto) operator[](int index) const { return view()[index]; }

  T* data() { return elements_.data(); }
  const T* data() const { return elements_.data(); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + elements_.size(); }
  const T* end() const { return data() + elements_.size(); }

 private:
  static std::size_t checked_count(const Extents<Rank>& extents) {
    std::size_t count = 1;
    for (const int extent : extents) {
      if (extent < 0) raise_fault(FaultKind::misuse, "A tensor cannot have an axis of negative size.");
      if (__builtin_mul_overflow(count, extent, &count)) throw std::bad_array_new_length();
    }
    return count;
  }

  void swap(Tensor& other) noexcept {
    elements_.swap(other.elements_);
    std::swap(view_, other.view_);
  }

  std::vector<T, CacheLineAllocator<T>> elements_;
  View<T, Rank> view_;
};

}  // namespace convlab
