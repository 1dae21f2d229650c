#include "tests/judge/conv_mistakes.hpp"

#include <algorithm>

namespace convlab {
namespace {

using Array = Tensor<float, 5>;
using Position = Extents<5>;

std::array<Axis*, 3> axes_of(Convolution& problem) {
  return {&problem.window.depth, &problem.window.rows, &problem.window.cols};
}

// The mistake on all axes, and then on each alone.
void add_axis_mistake(const std::string& diagnosis, void (*alter)(Axis&), std::vector<Mistake>& mistakes) {
  mistakes.push_back(mistake(diagnosis, [alter](Convolution& problem) {
    for (Axis* axis : axes_of(problem)) alter(*axis);
  }));
  const std::array names{"depth", "rows", "columns"};
  for (std::size_t axis = 0; axis < names.size(); ++axis) {
    mistakes.push_back(mistake(diagnosis + " Look at the " + names[axis] + ".",
                               [alter, axis](Convolution& problem) { alter(*axes_of(problem)[axis]); }));
  }
}

// Writes the padding out, reading each of its elements with `read`, which is given a position outside the
// input.
Mistake filling_padding(std::string diagnosis, float (*read)(const Array& input, Position outside)) {
  return mistake(std::move(diagnosis), [read](Convolution& problem) {
    const std::array<Axis*, 3> axes = axes_of(problem);
    Position extents = problem.input.extents();
    for (int axis = 0; axis < 3; ++axis) extents[2 + axis] += axes[axis]->pad_before + axes[axis]->pad_after;
    Array padded(extents);
    for_each_index(extents, [&](const Position& at) {
      Position source = at;
      for (int axis = 0; axis < 3; ++axis) source[2 + axis] -= axes[axis]->pad_before;
      padded.view().at(at) = read(problem.input, source);
    });
    problem.input = padded;
    for (Axis* axis : axes) axis->pad_before = axis->pad_after = 0;
  });
}

float nearest_element(const Array& input, Position at) {
  for (int axis = 2; axis < 5; ++axis) at[axis] = std::clamp(at[axis], 0, input.extent(axis) - 1);
  return input.view().at(at);
}

float element_by_flat_index(const Array& input, Position at) {
  const View<const float, 3> volume = input[at[0]][at[1]];
  const long index = (long{at[2]} * volume.extent(1) + at[3]) * volume.extent(2) + at[4];
  return index >= 0 && index < volume.size() ? volume.data()[index] : 0;
}

Mistake dropping_elements(std::string diagnosis,
                          bool (*is_dropped)(const Position& element, const Position& extents)) {
  return mistake(std::move(diagnosis), [is_dropped](Convolution& problem) {
    for_each_index(problem.input.extents(), [&](const Position& at) {
      if (is_dropped(at, problem.input.extents())) problem.input.view().at(at) = 0;
    });
  });
}

// Gives filter k the channels that start at `first(k, shape)`, by writing the groups out as one.
Mistake regrouping(std::string diagnosis, int (*first)(int k, const ConvShape& shape)) {
  return mistake(std::move(diagnosis), [first](Convolution& problem) {
    const ConvShape shape = problem.shape();
    Position extents = problem.filter.extents();
    extents[1] = shape.C;
    Array dense(extents);
    for (int k = 0; k < shape.K; ++k) {
      const int begin = std::min(first(k, shape), shape.C - shape.C / shape.groups);
      copy_elements(problem.filter[k], dense[k].slice(0, begin, begin + shape.C / shape.groups));
    }
    problem.filter = dense;
    problem.groups = 1;
  });
}

std::vector<Mistake> filter_mistakes() {
  return {
      mistake(
          "Your filter is flipped. Here, as in every deep-learning library, tap 0 meets the first cell of "
          "the patch.",
          [](Convolution& problem) {
            problem.filter = Array::copy_of(problem.filter.view().reversed(2).reversed(3).reversed(4));
          }),
      mistake("Your result is what the transposed filter would give. Its first index is the row.",
              [](Convolution& problem) {
                if (problem.filter.extent(3) != problem.filter.extent(4)) return;
                problem.filter = Array::copy_of(problem.filter.view().transposed(3, 4));
              }),
      dropping_taps(
          "Only the last tap counts: each product replaces the sum, where it should be added to it.",
          [](const Position& tap, const Position& extents) {
            return tap[2] + tap[3] + tap[4] < extents[2] + extents[3] + extents[4] - 3;
          }),
      dropping_taps("The last tap of each filter row is left out: that loop stops one short.",
                    [](const Position& tap, const Position& extents) { return tap[4] == extents[4] - 1; }),
      dropping_taps("The first tap of each filter row is left out: that loop should start at 0.",
                    [](const Position& tap, const Position& /*extents*/) { return tap[4] == 0; }),
      dropping_taps(
          "Only the filter's last row counts: each row replaces the sum, where it should add to it.",
          [](const Position& tap, const Position& extents) { return tap[3] < extents[3] - 1; }),
      dropping_taps("Only the filter's first plane counts: the sum must run through its depth too.",
                    [](const Position& tap, const Position& /*extents*/) { return tap[2] > 0; }),
      dropping_taps(
          "Only the filter's last plane counts: each plane replaces the sum, where it should add to it.",
          [](const Position& tap, const Position& extents) { return tap[2] < extents[2] - 1; }),
      {"Each output includes all those before it: start the sum again for every output.",
       [](const Convolution& problem, const Position& output) {
         Expected running = oracle(problem, output);
         for (std::size_t i = 1; i < running.values.size(); ++i) {
           running.values[i] += running.values[i - 1];
           running.limits[i] = running.limits[0] + 1e-4 * static_cast<double>(i);
         }
         return running;
       }},
  };
}

std::vector<Mistake> axis_mistakes() {
  std::vector<Mistake> mistakes;
  add_axis_mistake(
      "The patch is not moved by the padding. Its corner starts in the padding, before cell 0.",
      [](Axis& axis) { axis.pad_before = 0; }, mistakes);
  add_axis_mistake(
      "The padding moves the patch the wrong way: subtract it.",
      [](Axis& axis) { axis.pad_before = -axis.pad_before; }, mistakes);
  add_axis_mistake(
      "You move the patch by the padding after the input. Only the padding before it moves anything.",
      [](Axis& axis) { axis.pad_before = axis.pad_after; }, mistakes);
  add_axis_mistake(
      "The stride is ignored: the patch moves one cell for each output.", [](Axis& axis) { axis.stride = 1; },
      mistakes);
  add_axis_mistake(
      "The stride spreads the taps too. It moves only the corner of the patch.",
      [](Axis& axis) { axis.dilation *= axis.stride; }, mistakes);
  add_axis_mistake(
      "The padding is multiplied by the stride. Multiply first, then subtract the padding.",
      [](Axis& axis) { axis.pad_before *= axis.stride; }, mistakes);
  add_axis_mistake(
      "The dilation is ignored: neighbouring taps should lie that many cells apart.",
      [](Axis& axis) { axis.dilation = 1; }, mistakes);
  return mistakes;
}

std::vector<Mistake> padding_mistakes() {
  return {
      filling_padding(
          "Your result is what repeating the edge cell would give. Outside the input, cells count as 0.",
          nearest_element),
      filling_padding(
          "Past the end of a row you read the next row, and before its start the last. Test the row "
          "and the column apart, before making them one index.",
          element_by_flat_index),
      mistake("The columns are padded by the rows' amount. Each axis has its own padding.",
              [](Convolution& problem) { problem.window.cols.pad_before = problem.window.rows.pad_before; }),
      mistake("The paddings of the rows and the columns are exchanged.",
              [](Convolution& problem) {
                std::swap(problem.window.rows.pad_before, problem.window.cols.pad_before);
              }),
      mistake("The depth is padded by the rows' amount. Each axis has its own padding.",
              [](Convolution& problem) { problem.window.depth.pad_before = problem.window.rows.pad_before; }),
      dropping_elements(
          "The input's first row and column are taken for padding: index 0 is inside.",
          [](const Position& at, const Position& /*extents*/) { return at[3] == 0 || at[4] == 0; }),
      dropping_elements("The input's first row is taken for padding: index 0 is inside.",
                        [](const Position& at, const Position& /*extents*/) { return at[3] == 0; }),
      dropping_elements("The input's first column is taken for padding: index 0 is inside.",
                        [](const Position& at, const Position& /*extents*/) { return at[4] == 0; }),
      dropping_elements("Columns are tested against the height, so only square inputs come out right.",
                        [](const Position& at, const Position& extents) { return at[4] >= extents[3]; }),
      dropping_elements("Rows are tested against the width, so only square inputs come out right.",
                        [](const Position& at, const Position& extents) { return at[3] >= extents[4]; }),
  };
}

std::vector<Mistake> step_mistakes() {
  return {
      mistake("The columns move by the rows' stride. Each axis has its own.",
              [](Convolution& problem) { problem.window.cols.stride = problem.window.rows.stride; }),
      mistake(
          "The strides of the rows and the columns are exchanged.",
          [](Convolution& problem) { std::swap(problem.window.rows.stride, problem.window.cols.stride); }),
      mistake("The depth moves by the rows' stride. Each axis has its own.",
              [](Convolution& problem) { problem.window.depth.stride = problem.window.rows.stride; }),
      mistake("The columns are dilated by the rows' amount. Each axis has its own.",
              [](Convolution& problem) { problem.window.cols.dilation = problem.window.rows.dilation; }),
  };
}

std::vector<Mistake> layer_mistakes() {
  return {
      // Each product is below 1, so an int never gets past 0.
      dropping_taps("Every sum comes out as 0. Is it kept in an int, or never added to?",
                    [](const Position& /*tap*/, const Position& /*extents*/) { return true; }),
      mistake("The bias is left out.", [](Convolution& problem) { std::ranges::fill(problem.bias, 0.0F); }),
      mistake("The bias is added once for each channel. Add it once for each output.",
              [](Convolution& problem) {
                for (float& bias : problem.bias) bias *= static_cast<float>(problem.filter.extent(1));
              }),
      mistake("Every filter gets the first filter's bias.",
              [](Convolution& problem) { std::ranges::fill(problem.bias, float{problem.bias(0)}); }),
      dropping_taps("Only the last channel counts: each channel replaces the sum, where it should add to it.",
                    [](const Position& tap, const Position& extents) { return tap[1] < extents[1] - 1; }),
      dropping_taps("Only the first channel counts: the sum must run through them all.",
                    [](const Position& tap, const Position& /*extents*/) { return tap[1] > 0; }),
      mistake("Every image gets the first image's result.",
              [](Convolution& problem) {
                for (int n = 1; n < problem.input.extent(0); ++n)
                  copy_elements(problem.input[0], problem.input[n]);
              }),
      regrouping("Every filter reads the first group's channels. Group g starts at channel g * (C / groups).",
                 [](int /*k*/, const ConvShape& /*shape*/) { return 0; }),
      regrouping(
          "Filters are dealt to the groups in turn. They come in runs: the first K / groups are group 0.",
          [](int k, const ConvShape& shape) { return k % shape.groups * (shape.C / shape.groups); }),
  };
}

}  // namespace

Mistake dropping_taps(std::string diagnosis, bool (*is_dropped)(const Position&, const Position&)) {
  return mistake(std::move(diagnosis), [is_dropped](Convolution& problem) {
    for_each_index(problem.filter.extents(), [&](const Position& tap) {
      if (is_dropped(tap, problem.filter.extents())) problem.filter.view().at(tap) = 0;
    });
  });
}

std::vector<Mistake> common_mistakes(std::vector<Mistake> and_also) {
  for (const auto& group :
       {filter_mistakes(), axis_mistakes(), padding_mistakes(), step_mistakes(), layer_mistakes()}) {
    and_also.insert(and_also.end(), group.begin(), group.end());
  }
  return and_also;
}

}  // namespace convlab
