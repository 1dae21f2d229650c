#include "support/known_mistakes.hpp"

#include <toml++/toml.h>

#include "support/sandbox.hpp"

namespace convlab {

std::vector<KnownMistake> known_mistakes(const Chapter& chapter, const fs::path& solutions) {
  const toml::table file = toml::parse_file((solutions / chapter.name / "mistakes.toml").string());
  std::vector<KnownMistake> mistakes;
  for (const toml::node& node : *file["mistake"].as_array()) {
    const toml::node_view entry(node);
    KnownMistake mistake{.exercise = chapter.name + "/" + entry["exercise"].value_or(""),
                         .name = entry["name"].value_or(""),
                         .status = entry["status"].value_or(""),
                         .says = entry["says"].value_or("")};
    INFO(mistake.exercise << ": " << mistake.name);
    REQUIRE(!mistake.says.empty());
    const auto exercise = std::ranges::find(chapter.exercises, mistake.exercise, &Exercise::id);
    REQUIRE(exercise != chapter.exercises.end());
    mistake.text = read_file(solutions / exercise->file());
    for (const toml::node& pair : *entry["edits"].as_array()) {
      const toml::node_view edit(pair);
      mistake.text = edited(mistake.text, edit[0].value_or(""), edit[1].value_or(""));
    }
    mistakes.push_back(mistake);
  }
  return mistakes;
}

}  // namespace convlab
