/// @file
/// Regular expressions. std::regex adds seconds to each file that uses it, so it is compiled once, behind
/// this.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace convlab {

/// What a Pattern found. It converts to false if that is nothing.
struct Match {
  std::vector<std::optional<std::string>> groups;  ///< The first is the whole match.
  std::size_t position = 0;

  explicit operator bool() const { return !groups.empty(); }
  /// Whether a group took part in the match.
  bool has(std::size_t group) const { return group < groups.size() && groups[group].has_value(); }
  /// A group's text. It is empty if the group took no part.
  std::string operator[](std::size_t group) const { return has(group) ? *groups[group] : ""; }
  /// `replacement`, with the groups' texts in place of `$0` to `$9`.
  std::string format(const std::string& replacement) const;
};

/// An expression in ECMAScript's grammar. Matching recurses on each letter, so limit the length of a user's
/// text.
class Pattern {
 public:
  /// Whether a capital letter differs from its small letter.
  enum class Case { matters, ignored };

  explicit Pattern(const std::string& expression, Case letters = Case::matters);

  Match match(const std::string& text) const;                    ///< Of the whole text.
  Match search(const std::string& text) const;                   ///< The first in the text.
  std::vector<Match> search_all(const std::string& text) const;  ///< They do not overlap.
  /// The text, with Match::format() of `replacement` in place of each match.
  std::string replace(const std::string& text, const std::string& replacement) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace convlab
