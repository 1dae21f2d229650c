/// @file
/// A CUDA exercise as an Algorithm.
#pragma once

#include "conv/algorithm.hpp"
#include "cuda/device_run.hpp"

namespace convlab {

/// The account of a simulated call. Its first error is the failure.
inline Account account_of(const DeviceRun& run) {
  Account account{.device = "the simulator"};
  for (const sim::Finding& finding : run.seen.report.findings) {
    if (!finding.is_error || account.failure) continue;
    account.failure = {.status = Status::faulty,
                       .summary = finding.message,
                       .diagnosis = finding.cause,
                       .location = {finding.place.file, finding.place.line}};
  }
  return account;
}

}  // namespace convlab
