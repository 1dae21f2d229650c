#include "tools/convlab/verbs/run/conv/fast_module.hpp"

#include "tools/convlab/terminal/activity.hpp"

namespace convlab {

std::vector<const Exercise*> passing_uses(const Workbook& workbook, const Exercise& exercise) {
  std::vector<const Exercise*> passing;
  for (const std::string& name : exercise.uses) {
    if (const Exercise* used = workbook.passing(name)) passing.push_back(used);
  }
  return passing;
}

Module build_fast(const Workbook& workbook, const Exercise& exercise) {
  std::vector<const Exercise*> members = passing_uses(workbook, exercise);
  members.insert(members.begin(), &exercise);
  const Activity activity("optimising " + exercise.id());
  return build_module(fast_recipe(members, workbook.folder().root()));
}

Account call_algorithm(Child& child, const std::string& function, const ConvCall& call) {
  Account account = Remote<Algorithm>(child, function)(call.input, call.filter, call.bias, call.window,
                                                       call.groups, call.output, call.team);
  if (account.failure) throw Rejection(*account.failure);
  if (account.device.empty()) account.seconds = child.last_seconds();
  return account;
}

}  // namespace convlab
