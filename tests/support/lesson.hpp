// Compares a lesson's words with what a test has worked out.
#pragma once

#include <fmt/core.h>

#include "support/sandbox.hpp"

namespace convlab {

class Lesson {
 public:
  explicit Lesson(const std::string& chapter)
      : text_(join(split(read_file(the_course().select(chapter).front()->lesson())), " ")) {}

  template <class... Values>
  void says(fmt::format_string<Values...> format, Values&&... values) const {
    const std::string claim = fmt::format(format, std::forward<Values>(values)...);
    INFO(claim);
    CHECK(contains(text_, claim));
  }

 private:
  std::string text_;
};

}  // namespace convlab
