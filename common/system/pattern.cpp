#include "system/pattern.hpp"

#include <regex>

namespace convlab {
namespace {

Match copy_of(const std::smatch& found) {
  Match match{.position = static_cast<std::size_t>(found.position())};
  for (const std::ssub_match& group : found)
    match.groups.push_back(group.matched ? std::optional(group.str()) : std::nullopt);
  return match;
}

}  // namespace

std::string Match::format(const std::string& replacement) const {
  std::string text;
  for (const char* at = replacement.c_str(); *at != '\0'; ++at) {
    if (at[0] == '$' && at[1] >= '0' && at[1] <= '9') {
      text += (*this)[*++at - '0'];
    } else {
      text += *at;
    }
  }
  return text;
}

struct Pattern::Compiled {
  std::regex regex;
};

Pattern::Pattern(const std::string& expression, Case letters)
    : compiled_(new Compiled{
          std::regex(expression, letters == Case::ignored ? std::regex::icase : std::regex::ECMAScript)}) {}

Match Pattern::match(const std::string& text) const {
  std::smatch found;
  return std::regex_match(text, found, compiled_->regex) ? copy_of(found) : Match{};
}

Match Pattern::search(const std::string& text) const {
  std::smatch found;
  return std::regex_search(text, found, compiled_->regex) ? copy_of(found) : Match{};
}

std::vector<Match> Pattern::search_all(const std::string& text) const {
  std::vector<Match> matches;
  for (std::sregex_iterator each(text.begin(), text.end(), compiled_->regex), end; each != end; ++each)
    matches.push_back(copy_of(*each));
  return matches;
}

std::string Pattern::replace(const std::string& text, const std::string& replacement) const {
  std::string result;
  std::size_t copied = 0;
  for (const Match& match : search_all(text)) {
    result.append(text, copied, match.position - copied).append(match.format(replacement));
    copied = match.position + match[0].size();
  }
  return result.append(text, copied);
}

}  // namespace convlab
