#include <fmt/format.h>

#include <algorithm>

#include "tests/judge/kernel_check.hpp"

namespace convlab::tensor_cores::streams_check {

using Kind = sim::StreamWork::Kind;

constexpr Student<DeviceRun(View<const float, 5>, View<const float, 5>, int, View<float, 5>, RunOptions)>
    student_streams{"streams"};

ConvShape batch(int images, int rows, int columns) {
  return layer_shape({images, 1, 1}, {rows, columns}, {3, 3}, {1, 1, 1, 1});
}

std::string explain(const sim::Finding& error, const DeviceRun& /*run*/, const ConvShape& /*shape*/) {
  if (error.kind == "bad-copy")
    return "A copy counts bytes. The last piece may have fewer images than batch.piece.";
  if (error.kind != "race") return {};
  if (error.array == "room.filter")
    return "Every kernel reads the filter. Record an event after its copy, and let the other streams wait "
           "for that event.";
  if (error.array == "output")
    return "The function returns before this copy has ended. Wait for every stream first.";
  return "A slot is used in two streams, and nothing orders them. Keep all the work on one slot in one "
         "stream, or put an event between its uses.";
}

KernelCheck check_with(int piece) {
  return {
      .student =
          [=](const Convolution& problem, View<float, 5> output, RunOptions options) {
            return student_streams(problem.input, problem.filter, piece, output, options);
          },
      .values =
          {.is_layer = true,
           .label =
               [=](const ConvShape& shape) {
                 return fmt::format("N {}, H {}, W {}, piece {}", shape.N, shape.input[1], shape.input[2],
                                    piece);
               },
           .mistakes =
               {leaving_unwritten("The last piece, which is shorter than the others, is left out.",
                                  [=](const Extents<5>& at, const Extents<5>& all) {
                                    return at[0] >= all[0] / piece * piece;
                                  }),
                mistake(
                    "Every piece is made of the first images. Add the piece's offset to the input's address.",
                    [=](Convolution& problem) {
                      const long floats = piece * problem.input[0].size();
                      for (long i = floats; i < problem.input.size(); ++i)
                        problem.input.data()[i] = problem.input.data()[i - floats];
                    })}},
      .explain = explain};
}

bool must_wait(const std::vector<sim::StreamWork>& works, std::size_t later, std::size_t earlier) {
  return std::ranges::any_of(works[later].after, [&](std::size_t awaited) {
    return works[awaited].stream == works[earlier].stream && awaited >= earlier;
  });
}

bool may_overlap(const std::vector<sim::StreamWork>& works, std::size_t kernel, Kind kind) {
  constexpr std::size_t filter_bytes = 9 * sizeof(float);
  for (std::size_t copy = 0; copy < works.size(); ++copy) {
    const bool is_piece =
        works[copy].kind == kind && works[copy].amount > filter_bytes && !works[copy].is_pageable;
    if (is_piece && !must_wait(works, std::max(copy, kernel), std::min(copy, kernel))) return true;
  }
  return false;
}

std::optional<Failure> overlap(const DeviceRun& run, Work /*work*/) {
  if (run.seen.allocations > 0)
    return over_budget("memory is allocated to compute them.", "Use only the slots of `room`.");
  const std::vector<sim::StreamWork>& works = run.seen.works;
  int kernels = 0;
  int overlapped = 0;
  for (std::size_t i = 0; i < works.size(); ++i) {
    if (works[i].kind != Kind::kernel) continue;
    ++kernels;
    overlapped += may_overlap(works, i, Kind::to_device) && may_overlap(works, i, Kind::to_host) ? 1 : 0;
  }
  if (overlapped > 0 && overlapped + 2 >= kernels) return std::nullopt;
  const auto is_default = [](const sim::StreamWork& work) { return work.stream == 0; };
  const auto is_in_first = [&](const sim::StreamWork& work) { return work.stream == works.back().stream; };
  return over_budget(fmt::format("only {} of the {} kernels may run at the same time as a copy in each "
                                 "direction. The budget is all but two.",
                                 overlapped, kernels),
                     std::ranges::count_if(works, is_default) >= kernels
                         ? "Each piece has work in the default stream, which waits for all the other "
                           "streams. Use cudaMemcpyAsync, and give every copy and launch a stream."
                     : std::ranges::count_if(works, is_in_first) + 1 >= std::ssize(works)
                         ? "All the work is in one stream, which runs it in order. Give neighbouring pieces "
                           "different streams."
                         : "Each piece waits for the one before it. Do not synchronise inside the loop, and "
                           "let a piece wait only for the last use of its own slot.");
}

TEST_CASE("streams: one piece") {
  REQUIRE(accept(check_with(1).run({batch(1, 3, 4)})));
  REQUIRE(accept(check_with(3).run({batch(3, 5, 6)})));
}

TEST_CASE("streams: many pieces") {
  REQUIRE(accept(check_with(2).run(
      {batch(4, 3, 4), batch(1, 4, 3), batch(5, 4, 5), batch(9, 2, 7), batch(15, 12, 13)})));
  REQUIRE(accept(check_with(1).run({batch(7, 4, 4), batch(17, 2, 3)})));
}

TEST_CASE("streams: overlap") {
  REQUIRE(accept(check_with(2).run({batch(16, 24, 32)}, {overlap})));
}

}  // namespace convlab::tensor_cores::streams_check
