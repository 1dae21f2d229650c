#include "tools/convlab/verbs/grade/file_names.hpp"

#include <algorithm>

#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab::grading {
namespace {

// A Pattern recurses on each letter, and no file system has names this long.
constexpr std::size_t longest_name = 1024;

Match match_name(const Pattern& pattern, const std::string& name) {
  return name.size() <= longest_name ? pattern.match(name) : Match{};
}

// The stem, the extension, and the ".txt" that an editor may add. A resubmission's suffix is dropped.
Match split_source_name(const std::string& name) {
  static const Pattern pattern(R"(([^]+?)(?:-\d+| ?\(\d+\))*(\.(?:cpp|cc|cxx|c|cu|cl))(\.txt)?(?:-\d+)?)",
                               Pattern::Case::ignored);
  return match_name(pattern, name);
}

// "My conv2d-final" becomes "_my_conv2d_final_".
std::string as_words(const std::string& stem) {
  std::string words = "_" + lower_case(stem) + "_";
  std::ranges::replace_if(
      words, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return words;
}

}  // namespace

Parts parts_of(std::string path) {
  std::ranges::replace(path, '\\', '/');  // As some of Windows's tools write it.
  Parts parts = split(path, '/');
  if (path.starts_with('/')) parts.front() = "..";
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
  return parts;
}

bool is_litter(const Parts& path) {
  return std::ranges::any_of(path, [](const std::string& part) {
    // Someone with one name may have "." for the other.
    const bool is_hidden =
        part.starts_with("._") || (part.starts_with('.') && part != ".." && !moodle_name(part));
    return is_hidden || part == "__MACOSX" || part == "Thumbs.db" || part == "desktop.ini";
  });
}

std::optional<std::string> archive_stem(const std::string& name) {
  // Canvas puts a resubmission's number before the last dot, even in x.tar.gz.
  static const Pattern pattern(R"(([^]+?)\.(zip|7z|rar|tar|tgz|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz|zst)))",
                               Pattern::Case::ignored);
  const Match groups = match_name(pattern, name);
  return groups ? std::optional(groups[1]) : std::nullopt;
}

bool is_source_name(const std::string& name) {
  return static_cast<bool>(split_source_name(name));
}

std::optional<PlatformName> canvas_name(const std::string& name, const std::set<std::string>& known_ids) {
  static const Pattern anonymous(R"((LATE_)?anon_([^_]+)_(\d+_)?([^]+))");
  // A typed answer or a link has no attachment's number.
  static const Pattern named(R"(([^]*?)_(LATE_|late_)?(\d+)_(?:\d+_([^]+)|((?:text|link)\.html)))");
  if (const Match groups = match_name(anonymous, name))
    return PlatformName{"anon", groups[2], groups.has(1), groups[4], Platform::canvas, groups.has(3)};
  Match groups = match_name(named, name);
  if (!groups) return std::nullopt;
  const PlatformName plain{groups[1],        groups[3],    groups.has(2), groups[4] + groups[5],
                           Platform::canvas, groups.has(4)};
  // In team_1_1041_9001_a.zip the team's name ends in a number. In doe_1041_9001_2027_a.zip the file's starts
  // with one.
  static const Pattern numbered(R"(([^]*?_\d+)_([1-9]\d*)_(?:[1-9]\d*_([^]+)|((?:text|link)\.html)))");
  groups = match_name(numbered, name);
  if (!groups || groups[1] != plain.student + "_" + plain.id) return plain;
  const PlatformName team{groups[1],        groups[2],    false, groups[3] + groups[4],
                          Platform::canvas, groups.has(3)};
  if (known_ids.contains(plain.id) != known_ids.contains(team.id))
    return known_ids.contains(team.id) ? team : plain;
  return plain.id.size() <= 2 && team.id.size() > 2 ? team : plain;
}

std::optional<PlatformName> moodle_name(const std::string& name) {
  static const Pattern pattern(R"(([^]*?)_(\d+)_assignsubmission_[a-z]+(?:_([^]*))?)");
  const Match groups = match_name(pattern, name);
  if (!groups) return std::nullopt;
  return PlatformName{groups[1], groups[2], false, groups[3], Platform::moodle};
}

Recognised recognise(const Course& course, const Parts& path) {
  const Match groups = split_source_name(path.back());
  if (!groups) return {};
  const std::string folder = path.size() > 1 ? lower_case(path[path.size() - 2]) : "";
  const std::string words = as_words(groups[1]);

  // The longest name that is in it and, if two chapters have that name, the one whose folder it is in.
  const auto rank = [&](const Exercise* exercise) {
    const bool is_in_it = contains(words, as_words(exercise->name)) ||
                          contains(words, as_words(replaced(exercise->name, "_", "")));
    return std::pair(is_in_it ? exercise->name.size() : 0, exercise->chapter == folder);
  };
  const Exercise* best = std::ranges::max(course.exercises(), {}, rank);
  if (rank(best).first == 0) return {};
  return {best, lower_case(groups[1] + groups[2] + groups[3]) != best->name + best->extension};
}

}  // namespace convlab::grading
