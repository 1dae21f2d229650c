// Times one exercise beside its peers and the machine's limits, taking turns, so that all meet the same load.
#pragma once

#include <cmath>

#include "conv/convolution.hpp"
#include "workbook/workbook.hpp"

namespace convlab {

// The best time of each runner on one case.
struct Heat {
  std::string name;
  ConvShape shape;
  bool is_marked = true;
  double seconds = HUGE_VAL;
  std::map<std::string, double> peer_seconds;
  double peak = 0;  // Operations a second, on the race's threads.
  double one_thread_peak = 0;
};

// The peer that a threaded exercise is marked against: its own kernel, alone.
inline const std::string one_thread = "one thread";

struct Race {
  const Exercise* exercise = nullptr;
  std::vector<std::string> sources;  // The student's files that ran.
  int threads = 1;
  std::string vectors;   // As "AVX2, 8 lanes".
  double bandwidth = 0;  // Bytes a second.
  std::vector<std::string> peers;
  std::vector<Heat> heats;

  // The geometric mean of a figure over the marked heats.
  double mean(const std::function<double(const Heat&)>& figure) const;

  // The best peak of any heat.
  double peak() const;
};

// The layer set, or for an exercise with only 1×1 filters, its matrix products.
std::vector<Heat> heats_for(const Exercise& exercise);

// Who runs in a race.
struct Field {
  Module module;  // The student's.
  int threads = 1;
  std::optional<Module> plain;         // The student's conv_layer, as a peer.
  bool has_library = false;            // Whether oneDNN or OpenBLAS is a peer. No points depend on either.
  std::function<void(Child&)> set_up;  // For the student's child, if it needs anything.
  std::uint64_t seed = fresh_seed();
  std::string label = "timing";  // For the line of progress.
};

// The threads that an exercise gets unless it is told otherwise.
int usual_threads(const Exercise& exercise);

// Every timed output is verified. Throws Rejection if one is wrong, or if the code does not return.
Race run_race(const Exercise& exercise, const Field& field);

}  // namespace convlab
