/// @file
/// How a filter slides over its input.
#pragma once

namespace convlab {

/// How the filter slides along one axis.
struct Axis {
  int stride = 1;      ///< The filter moves this many elements from one output to the next.
  int pad_before = 0;  ///< Zeros imagined before the first element: above it, or to its left.
  int pad_after = 0;   ///< Zeros imagined after the last element.
  int dilation = 1;    ///< Neighbouring taps of the filter lie this many elements apart.
};

/// How the filter slides over a plane.
struct Window {
  Axis rows;  ///< Down the plane: H, R and P.
  Axis cols;  ///< Across it: W, S and Q.
};

/// How the filter slides through a volume.
struct Window3 {
  Axis depth;  ///< From plane to plane: D, T and O.
  Axis rows;   ///< Down a plane: H, R and P.
  Axis cols;   ///< Across it: W, S and Q.
};

/// The size of a volume, or of a block of one. Element (z, y, x) is at `(z * H + y) * W + x`.
struct Volume {
  int D = 1;  ///< Planes, along z.
  int H = 1;  ///< Rows, along y.
  int W = 1;  ///< Columns, along x.
};

/// Zeros imagined around a plane, for algorithms whose stride and dilation are always 1.
struct Padding {
  int top = 0;
  int bottom = 0;
  int left = 0;
  int right = 0;
};

/// The padding of a window's rows and columns.
inline Padding padding_of(const Window3& window) {
  return {window.rows.pad_before, window.rows.pad_after, window.cols.pad_before, window.cols.pad_after};
}

}  // namespace convlab
