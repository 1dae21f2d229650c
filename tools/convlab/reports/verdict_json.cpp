#include "tools/convlab/reports/verdict_json.hpp"

#include "tools/convlab/reports/verdict_text.hpp"

namespace convlab {

Json parts_json(const Verdict& verdict) {
  Json parts = Json::array();
  for (std::size_t i = 0; i < verdict.parts.size(); ++i) {
    const auto& failure = verdict.parts[i].failure;
    const int worth = verdict.exercise->parts[i].points;
    parts.push_back({{"name", verdict.parts[i].name},
                     {"status", status_name(failure ? failure->status : Status::passed)},
                     {"points", failure ? 0 : worth},
                     {"max_points", worth}});
  }
  return parts;
}

Json verdict_json(const Verdict& verdict) {
  const Failure failure = verdict.failure.value_or(Failure{});
  return {{"id", verdict.exercise->id()},
          {"status", status_name(verdict.status())},
          {"points", verdict.points},
          {"max_points", verdict.exercise->max_points()},
          {"seconds", verdict.seconds},
          {"message", verdict_text(verdict, {})},
          {"file", verdict.file.string()},
          {"line", failure.location.line > 0 ? Json(failure.location.line) : Json()},
          {"diagnosis", failure.diagnosis},
          {"seed", verdict.seed},
          {"parts", parts_json(verdict)}};
}

}  // namespace convlab
