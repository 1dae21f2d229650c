#include "tools/convlab/code/mutants.hpp"

#include <map>

#include "curriculum/toml_values.hpp"
#include "system/pattern.hpp"

namespace convlab {
namespace {

struct Rule {
  const char* kind;
  Pattern pattern;
  const char* replacement;
};

const std::vector<Rule>& rules() {
  const auto rule = [](const char* kind, const std::string& pattern, const char* replacement) {
    return Rule{kind, Pattern(pattern), replacement};
  };
  const std::string index = R"((\w{1,3}))";
  const std::string condition = R"(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))";
  // Only a binary operator has a space on each side, so no parser is needed.
  static const std::vector<Rule> all{
      rule("bound", " ([<>]) ", " $1= "),
      rule("bound", " ([<>])= ", " $1 "),
      rule("bound", R"((for \(\w+ \w+ =) 0;)", "$1 1;"),
      rule("bound", R"( [-+] 1\b(?!\.))", ""),
      rule("operator", R"( \+ )", " - "),
      rule("operator", " - ", " + "),
      rule("operator", R"( \* )", " + "),
      rule("operator", " / ", " % "),
      rule("operator", " % ", " / "),
      rule("operator", R"( [-+*]= )", " = "),
      rule("operator", " && ", " || "),
      rule("operator", R"( \|\| )", " && "),
      rule("operator", " == ", " != "),
      rule("operator", " != ", " == "),
      rule("operator", R"(\bmin\()", "max("),
      rule("operator", R"(\bmax\()", "min("),
      rule("indices", "([(,] ?)" + index + ", " + index + "([,)])", "$1$3, $2$4"),
      rule("indices", R"(\[([^\[\]]+)\]\[([^\[\]]+)\])", "[$2][$1]"),
      rule("indices", R"(\.x\b)", ".y"),
      rule("indices", R"(\.[yz]\b)", ".x"),
      rule("guard", R"(\bif )" + condition + R"((?= (return|continue|break|throw)\b))", "if (false)"),
      rule("guard", R"(\bif )" + condition + R"((?! (return|continue|break|throw)\b))", "if (true)"),
      rule("barrier", R"((__syncthreads|__syncwarp|barrier)\(.*\);|#pragma omp barrier)", "/* no barrier */"),
  };
  return all;
}

// The line's code, with each character of a string hidden and any comment cut off.
std::string code_of(std::string line) {
  static const Pattern not_code(R"(^\s*#\s*include|static_assert)");
  if (not_code.search(line)) return "";
  bool is_in_string = false;
  for (char& letter : line) {
    is_in_string ^= letter == '"';
    if (is_in_string) letter = '"';
  }
  return line.substr(0, line.find("//"));
}

std::string trimmed(const std::string& line) {
  const std::size_t begin = line.find_first_not_of(' ');
  return line.substr(begin, line.find_last_not_of(' ') + 1 - begin);
}

}  // namespace

std::vector<Mutant> mutants_of(const std::string& text) {
  const std::vector<std::string> lines = split(text);
  std::vector<Mutant> mutants;
  std::map<std::string, int> uses_of_name;
  for (std::size_t number = 0; number < lines.size(); ++number) {
    const std::string code = code_of(lines[number]);
    for (const Rule& rule : rules()) {
      for (const Match& match : rule.pattern.search_all(code)) {
        std::vector<std::string> changed = lines;
        changed[number].resize(code.size());
        changed[number].replace(match.position, match[0].size(), match.format(rule.replacement));
        if (lines[number].starts_with(changed[number])) continue;
        std::string name = trimmed(changed[number]);
        if (const int uses = ++uses_of_name[name]; uses > 1) name += fmt::format(" #{}", uses);
        mutants.push_back({rule.kind, static_cast<int>(number) + 1, name, join(changed, "\n") + "\n"});
      }
    }
  }
  return mutants;
}

std::set<std::string> harmless_mutants(const Exercise& exercise) {
  const fs::path path = exercise.solution().parent_path() / "harmless.toml";
  if (!fs::exists(path)) return {};
  const toml::table file = toml_values::parse(path);
  std::set<std::string> names;
  if (const toml::table* reasons = file[exercise.name].as_table()) {
    for (const auto& [reason, list] : *reasons) {
      for (const std::string& name :
           toml_values::list_of(toml_values::Node(list), toml_values::value_of<std::string>))
        names.insert(name);
    }
  }
  return names;
}

}  // namespace convlab
