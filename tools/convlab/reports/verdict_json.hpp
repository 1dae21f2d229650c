// A verdict, as `check --json` prints it.
#pragma once

#include "tools/convlab/terminal/json_output.hpp"
#include "verdict/judge.hpp"

namespace convlab {

Json verdict_json(const Verdict& verdict);

// Its parts alone.
Json parts_json(const Verdict& verdict);

}  // namespace convlab
