// A verdict, as `check --json` prints it.
#pragma once

#include "course/judge.hpp"
#include "workbook/json_output.hpp"

namespace convlab {

Json verdict_json(const Verdict& verdict);

// Its parts alone.
Json parts_json(const Verdict& verdict);

}  // namespace convlab
