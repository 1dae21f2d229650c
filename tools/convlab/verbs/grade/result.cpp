#include "tools/convlab/verbs/grade/result.hpp"

#include "curriculum/installation.hpp"
#include "curriculum/stored_format.hpp"
#include "system/input_error.hpp"
#include "tools/convlab/reports/verdict_json.hpp"
#include "tools/convlab/reports/verdict_text.hpp"

namespace convlab::grading {

Result result_of(Verdict verdict) {
  // The reader has the file under its usual name, and gets the speed points apart.
  Exercise untimed = *verdict.exercise;
  untimed.speed.reset();
  verdict.exercise = &untimed;
  verdict.file = untimed.file();
  const std::string message = replaced(verdict_text(verdict, {}), course_root().string() + "/", "");
  const Failure failure = verdict.failure.value_or(Failure{});
  return {.status = verdict.status(),
          .points = verdict.points,
          .diagnosis = valid_utf8(failure.diagnosis),
          .summary = printable(valid_utf8(failure.summary)),
          .message = printable(valid_utf8(message)),
          .parts = parts_json(verdict),
          .seconds = verdict.seconds};
}

Json to_json(const Result& result) {
  return {{"status", status_name(result.status)},
          {"points", result.points},
          {"parts", result.parts},
          {"summary", result.summary},
          {"diagnosis", result.diagnosis},
          {"message", result.message},
          {"figure", result.figure},
          {"seconds", result.seconds},
          {"machine", result.machine}};
}

Result result_from(const Json& json) {
  return {.status = parse_status(json.at("status").get<std::string>()).value_or(Status::internal_error),
          .points = json.at("points"),
          .diagnosis = json.at("diagnosis"),
          .summary = json.at("summary"),
          .message = json.at("message"),
          .parts = json.at("parts"),
          .figure = json.at("figure"),
          .seconds = json.at("seconds"),
          .machine = json.at("machine")};
}

Json read_stored(const fs::path& file) {
  Json json = parse_json<Json>(read_file(file), BadJson::is_discarded);
  if (!json.is_object() || !json["format"].is_number())
    throw InputError("{} is damaged, or was not made by convlab grade", display_path(file));
  require_known_format(file, json["format"], stored_format);
  return json;
}

}  // namespace convlab::grading
