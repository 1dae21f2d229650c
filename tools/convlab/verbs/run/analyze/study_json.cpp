#include "graph/printer.hpp"
#include "tools/convlab/verbs/run/analyze/study_formats.hpp"

namespace convlab::graph {

Json study_json(const Study& study) {
  Json faults = Json::array();
  for (const Diagnostic& diagnostic : study.diagnostics) {
    faults.push_back({{"kind", diagnostic.kind},
                      {"severity", diagnostic.is_error ? "error" : "warning"},
                      {"line", study.listing.lines.at(diagnostic.command)},
                      {"command", study.computation().commands[diagnostic.command].number},
                      {"subjects", diagnostic.subjects},
                      {"message", diagnostic.message}});
  }
  Json json{{"variables", study.names.size()},
            {"errors", study.errors()},
            {"peak_bytes", peak_bytes(study.computation())},
            {"variable_names", study.names},
            {"faults", faults},
            {"notes", study.notes}};
  if (study.improvement) {
    const Optimised& optimised = study.improvement->optimised;
    json["optimized"] = {{"peak_bytes", optimised.peaks.back()},
                         {"arena_bytes", optimised.arena_bytes},
                         {"verified", study.improvement->is_verified()},
                         {"difference", study.improvement->difference},
                         {"offsets", std::vector(optimised.offsets.begin() + 1, optimised.offsets.end())},
                         {"computation", to_text(optimised.computation)}};
  }
  return json;
}

}  // namespace convlab::graph
