/// @file
/// Puts a program's arguments together.
#pragma once

#include "system/text.hpp"

/// It has an operator on a standard type, so a file must ask for it.
namespace convlab::command_words {

/// A program's arguments, or some of them.
using Words = std::vector<std::string>;

/// One list after the other.
inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The words between the spaces. It is not for paths, which may have spaces in them.
inline Words words(std::string_view text) {
  Words all = split(text, ' ');
  std::erase(all, "");
  return all;
}

}  // namespace convlab::command_words
