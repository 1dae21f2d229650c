// What the programs that put several exercises together have in common.
#pragma once

#include "tools/convlab/terminal/terminal.hpp"
#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

// Text for people. With --json it goes to standard error.
class Voice {
 public:
  explicit Voice(bool as_json)
      : style(as_json ? Style::of_stderr() : Style::of_stdout()), as_json_(as_json) {}

  void print(const std::string& text) const;
  void paragraph(const std::string& text) const { print(style.wrap(printable(text), 0)); }

  const Style style;

 private:
  bool as_json_;
};

// A program that could not run has never done well, even if the code is not at fault.
Exit exit_when_stopped_by(Status status);

// The fast build checks nothing, so only code that passes may run in it. Names the exercises that do not.
Exit require_passing(const Workbook& workbook, const std::vector<const Exercise*>& needed,
                     const Voice& voice);

// Shows a failure of the fast build, under the exercise whose file or function it names, or else `otherwise`.
Exit report_failure(const Workbook& workbook, const Exercise& otherwise, const Failure& failure,
                    const Voice& voice);

}  // namespace convlab
