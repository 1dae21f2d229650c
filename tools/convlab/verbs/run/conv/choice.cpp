#include "tools/convlab/verbs/run/conv/choice.hpp"

#include "08_libraries/choices.hpp"
#include "conv/recorded_timings.hpp"
#include "system/input_error.hpp"
#include "tools/convlab/verbs/run/conv/abilities.hpp"
#include "tools/convlab/verbs/run/conv/fast_module.hpp"

namespace convlab {

const Exercise& chosen_algorithm(const Workbook& workbook, const ConvRequest& request) {
  using namespace libraries;
  const ConvShape& shape = request.shape;
  std::vector<Method> candidates;
  for (const Method method : {direct, Method::gemm, Method::winograd, fft}) {
    const Exercise* exercise = workbook.course().find(timed_exercises.at(method));
    if (exercise != nullptr && why_unable(*exercise, shape, request.dimensions).empty() &&
        workbook.passing(exercise->id()) != nullptr)
      candidates.push_back(method);
  }
  if (candidates.empty()) {
    throw InputError("choose has nothing to choose from: none of {} both passes and can do this convolution",
                     join({timed_exercises.begin(), timed_exercises.end()}, ", "));
  }
  Child child(build_fast(workbook, workbook.choose(chooser_id)).child_setup({.cpu_seconds = 60}));
  const CostModel model = Remote<decltype(fit)>(child, "fit")(timing_rows<Timing>());
  const auto [N, K, O, P, Q] = shape.output_extents();
  const LayerSize layer{N, shape.C / shape.groups, K, P, Q, shape.filter[1], shape.filter[2]};
  const Method chosen = Remote<decltype(choose)>(child, "choose")(model, layer, candidates);
  if (std::ranges::count(candidates, chosen) == 0)
    child.reject(Status::wrong, "You choose a method that is not among the candidates.");
  return workbook.choose(timed_exercises.at(chosen));
}

}  // namespace convlab
