#include "work_folder/progress.hpp"

#include "curriculum/stored_format.hpp"
#include "io/json.hpp"
#include "system/input_error.hpp"

namespace convlab {
namespace {

constexpr int progress_format = 1;

Record parse_record(const nlohmann::json& entry) {
  return {.hints_shown = std::max(0, entry.at("hints_shown").get<int>()),
          .check_fingerprint = entry.at("check_fingerprint"),
          .status = parse_status(entry.at("status").get<std::string>()).value_or(Status::todo),
          .points = entry.at("points"),
          .speed_fingerprint = entry.at("speed_fingerprint"),
          .speed_points = entry.at("speed_points")};
}

nlohmann::json format_record(const Record& record) {
  return {{"hints_shown", record.hints_shown},
          {"check_fingerprint", record.check_fingerprint},
          {"status", status_name(record.status)},
          {"points", record.points},
          {"speed_fingerprint", record.speed_fingerprint},
          {"speed_points", record.speed_points}};
}

}  // namespace

Record Progress::record(const std::string& id) const {
  return load()[id];
}

void Progress::change(const std::string& id, const std::function<void(Record&)>& edit) const {
  fs::create_directories(file_.parent_path());
  const FolderLock one_change_at_a_time(file_.parent_path());
  std::map<std::string, Record> records = load();
  edit(records[id]);
  nlohmann::json saved{{"format", progress_format}};
  for (const auto& [name, record] : records) saved["exercises"][name] = format_record(record);
  write_file(file_, saved.dump(2) + "\n");
}

std::map<std::string, Record> Progress::load() const {
  std::map<std::string, Record> records;
  if (!fs::exists(file_)) return records;
  try {
    const nlohmann::json saved = parse_json(read_file(file_));
    require_known_format(file_, saved.at("format").get<int>(), progress_format);
    for (const auto& [id, entry] : saved.at("exercises").items()) records[id] = parse_record(entry);
  } catch (const nlohmann::json::exception&) {
    // Results can be worked out again from the files, so damage, such as a merge conflict, need not stop
    // anyone.
    std::error_code ignored;
    fs::rename(file_, file_.string() + ".damaged", ignored);
  }
  return records;
}

}  // namespace convlab
