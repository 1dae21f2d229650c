// The checks are compiled by make, so an edit to one does nothing until the next build.
#pragma once

namespace convlab {

// Throws InputError if a check has changed since then. Only a full checkout keeps the time of its build.
void require_checks_built();

}  // namespace convlab
