#include "tools/convlab/verbs/grade/history.hpp"

#include "curriculum/stored_format.hpp"
#include "tools/convlab/verbs/grade/result.hpp"

namespace convlab::grading {

History::History(const fs::path& out) : file_(out / "history.json"), parts_({{"format", stored_format}}) {
  if (!fs::exists(file_)) return;
  parts_ = parse_json(read_file(file_), BadJson::is_discarded);
  if (!parts_.is_object() || !parts_["format"].is_number_integer())
    throw InputError(
        "{} is damaged: delete it, and every entry in the gradebook will be kept as if it were yours",
        display_path(file_));
  require_known_format(file_, parts_["format"], stored_format);
}

void History::save() const {
  write_file(file_, parts_.dump(1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace convlab::grading
