#include "tools/convlab/verbs/sim/stepper_section.hpp"

#include <resolv.h>

#include <set>

#include "tools/convlab/reports/page.hpp"
#include "tools/convlab/terminal/json_output.hpp"

namespace convlab {
namespace {

constexpr int lines_around_a_step = 10;
constexpr std::size_t longest_line = 300;

std::string in_base64(const std::vector<std::uint32_t>& words) {
  std::string text(6 * words.size() + 8, '\0');
  text.resize(b64_ntop(reinterpret_cast<const unsigned char*>(words.data()), 4 * words.size(), text.data(),
                       text.size()));
  return text;
}

// The lines that are shown, in order. A place is then its index among these.
std::vector<sim::Place> lines_near(const std::vector<sim::Place>& places) {
  std::set<sim::Place> lines(places.begin(), places.end());
  for (const sim::Place& place : places) {
    for (int line = std::max(place.line - lines_around_a_step, 1);
         place.line > 0 && line <= place.line + lines_around_a_step; ++line)
      lines.insert({place.file, line});
  }
  return {lines.begin(), lines.end()};
}

Json description_in(const std::string& text) {
  return text.empty() ? Json() : parse_json<Json>(valid_utf8(text));
}

// The modules become one, so that the page needs no other file. Each comes after those that it imports.
std::string joined_scripts() {
  std::string joined;
  for (const char* name : {"elements.js", "recording.js", "values.js", "panels.js", "request_picture.js",
                           "fragment_picture.js", "shared_memory.js", "stepper.js"}) {
    for (const std::string& line : split(page_part(name), '\n'))
      joined += line.starts_with("import ") ? "" : line + "\n";
  }
  return joined;
}

}  // namespace

std::string stepper_section(const sim::Recording& recording, const Listing& listing, bool is_opencl) {
  Json data{{"kernel", recording.kernel},
            {"launch", recording.launch},
            {"grid", recording.grid},
            {"blockSize", recording.block_size},
            {"block", recording.block},
            {"thread", recording.thread},
            {"isThreadChosen", recording.is_thread_chosen},
            {"moment", recording.moment},
            {"stepsBefore", recording.steps_before},
            {"isCutShort", recording.is_cut_short},
            {"isOpencl", is_opencl},
            {"events", in_base64(recording.events)}};
  for (const char* list : {"lines", "places", "variables", "arrays", "matrices"}) data[list] = Json::array();
  const std::vector<sim::Place> lines = lines_near(recording.places);
  const auto index_of = [&](const sim::Place& place) {
    return std::ranges::find(lines, place) - lines.begin();
  };
  for (const sim::Place& line : lines) {
    data["lines"].push_back({{"file", fs::path(line.file).filename().string()},
                             {"number", line.line},
                             {"text", listing[line].substr(0, longest_line)}});
  }
  for (const sim::Place& place : recording.places) data["places"].push_back(index_of(place));
  for (const sim::Recording::Variable& variable : recording.variables) {
    data["variables"].push_back(description_in(variable.description));
    data["variables"].back()["firstWord"] = variable.first_word;
  }
  for (const sim::Recording::Array& array : recording.arrays) {
    data["arrays"].push_back({{"name", array.name},
                              {"type", description_in(array.description)["type"]},
                              {"memory", array.memory},
                              {"bytes", array.bytes}});
  }
  for (const auto& [name, fragment] : recording.matrices) {
    // For each lane and element, its place in the matrix, row by row.
    std::vector<std::vector<int>> places(sim::warp_size);
    for (int at = 0; at < fragment.rows * fragment.columns; ++at) {
      const auto [row, column] = fragment.position(at / fragment.count(), at % fragment.count());
      places[at / fragment.count()].push_back(row * fragment.columns + column);
    }
    data["matrices"].push_back(
        {{"name", name}, {"rows", fragment.rows}, {"columns", fragment.columns}, {"places", places}});
  }
  if (const auto& finding = recording.finding) {
    data["finding"] = {{"kind", finding->kind},
                       {"message", finding->message},
                       {"otherLine", index_of(finding->other_place)},
                       {"otherBlock", finding->other_block},
                       {"otherThread", finding->other_thread}};
  }
  // No text in a script element may look like a tag.
  const std::string json =
      replaced(data.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
  return page_part("stepper.html") + "<script type='application/json' id='recording'>" + json +
         "</script>\n<script type='module'>\n" + joined_scripts() + "</script>\n";
}

}  // namespace convlab
