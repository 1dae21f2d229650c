/// @file
/// Turns a child's death into a sentence and a line of the student's file.
#pragma once

#include "remote/child.hpp"

namespace convlab {

/// Explains why a child ended in mid-call. `report` is its own account, if it lived to give one.
/// Output that the explanation replaces is taken out of `ending`.
Failure post_mortem(const ChildSetup& setup, const std::optional<StopReport>& report, ProcessResult& result);

}  // namespace convlab
