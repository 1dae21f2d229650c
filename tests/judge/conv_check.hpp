// Checks any convolution against the oracle, and names the mistake where a known one explains the result.
#pragma once

#include <functional>

#include "conv/oracle.hpp"
#include "tests/judge/student.hpp"

namespace convlab {

// A known mistake, as a variant of the oracle.
struct Mistake {
  std::string diagnosis;
  std::function<Expected(Convolution problem, const Extents<5>& output)> result;
  // In place of that, for a mistake that has a size: each result that it could give.
  std::function<std::vector<Expected>(const Convolution& problem, const Extents<5>& output)> results;
};

// The mistake of solving a different problem: the one that `alter` makes of the right one.
Mistake mistake(std::string diagnosis, const std::function<void(Convolution&)>& alter);

// The gradient that a backward pass makes, in place of the outputs.
struct GradientArray {
  std::string name;
  Extents<5> (*extents)(const ConvShape& shape);
  std::vector<std::string> leading_axes;
};

// How to check one exercise.
struct ConvCheck {
  int dimensions = 2;     // The spatial axes that the student sees.
  bool is_layer = false;  // Whether they see images and channels too.
  bool has_bias = false;
  std::optional<GradientArray> gradient;  // With this, each problem has a random output_gradient.
  // For a problem that the student knows in another form: its description, and the sizes of its result.
  std::function<std::string(const ConvShape& shape)> label;
  std::function<std::vector<int>(const ConvShape& shape)> result_extents;
  // Changes the random data, as for a type that cannot hold every float.
  std::function<void(Convolution& problem)> prepare;
  // The right outputs.
  decltype(Mistake::result) answer = oracle;
  // Calls the student's code. It may throw Rejection, for a budget.
  std::function<void(const Convolution& problem, View<float, 5> output)> convolve;
  // Judges the call just made, once its values are known to be right.
  std::function<std::optional<Failure>(const ConvShape& shape)> technique;
  // The error that the algorithm may add to each output, beyond the direct sum's.
  std::function<double(const Convolution& problem)> extra_error;
  std::vector<Mistake> mistakes;
  // Explains the smallest failure from its circumstances, if nothing else has. Every smaller case passed.
  std::function<std::string(const Failure& failure, const ConvShape& shape)> explain;

  // Adds to the failure of the call just made, whose values are wrong.
  std::function<void(Failure& failure, const std::vector<float>& actual, const Expected& expected)> annotate;

  // Runs every shape on fresh random data, and returns the smallest failure. A wrong value comes before a
  // budget.
  std::optional<Failure> run(std::vector<ConvShape> shapes) const;

  // As "input 4×5, filter 3×3, padding 1".
  std::string describe(const ConvShape& shape) const;
};

// Changes a sum, and its limit, into the output that is made of it.
using Finish = std::function<void(const Convolution& problem, double& value, double& limit)>;

// The same check, with every right and mistaken result passed through `finish`.
ConvCheck finished_by(ConvCheck check, const Finish& finish);

// The largest values that random_shapes() may choose.
struct ShapeRange {
  int dimensions = 2;
  int input = 8;
  int filter = 4;
  int stride = 1;
  int padding = 0;
  int dilation = 1;
  int images = 1;
  int channels = 1;  // Both channels and filters, in a group.
  int groups = 1;
};

// The shapes in the range that tell kinds of mistake apart, and `count` more, whose axes are drawn apart from
// each other. All have at least one output. They are the same for every --seed.
std::vector<ConvShape> random_shapes(int count, const ShapeRange& range);

// A 2D shape with stride 1.
ConvShape layer_shape(Extents<3> images_channels_filters, Extents<2> input, Extents<2> filter,
                      Padding padding);

}  // namespace convlab
