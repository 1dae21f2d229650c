#include "tests/project/support/skips.hpp"

#include <algorithm>

#include "compiler/gpu.hpp"
#include "curriculum/installation.hpp"
#include "sandbox/sandbox.hpp"
#include "system/text.hpp"
#include "tests/judge/catch.hpp"

namespace convlab {
namespace {

std::string skip_lines;

bool or_skip(bool is_met, const std::string& reason) {
  if (!is_met) skip(reason);
  return is_met;
}

}  // namespace

void skip(const std::string& reason) {
  const std::string line =
      replaced(reason + " (" + Catch::getResultCapture().getCurrentTestName() + ")", "\n", " ") + "\n";
  if (!contains(skip_lines, line)) skip_lines += line;
  // Catch2 2 has no skips, and would fail the case for having no assertion. main() reports it.
  SUCCEED();
}

const std::string& skipped_so_far() {
  return skip_lines;
}

// One that is there and broken is no reason to skip.
bool has_program(const std::string& name) {
  return or_skip(run({.arguments = {"sh", "-c", R"(command -v "$0")", name}}, {}).succeeded(),
                 name + " is not in PATH");
}

bool has_opencl_device() {
  const ProcessResult listed = run({.arguments = {helper_path("opencl-devices")}}, {.cpu_seconds = 20});
  return or_skip(listed.succeeded() && !listed.output.empty(), "there is no OpenCL device");
}

bool has_gpu() {
  try {
    return !require_gpu().empty();
  } catch (const Rejection&) {
    return or_skip(false, "there is no NVIDIA GPU");
  }
}

bool has_landlock() {
  return or_skip(Isolation::means().starts_with("Landlock"), "the kernel has no Landlock");
}

bool has_libraries(const std::vector<Library>& libraries) {
  return std::ranges::all_of(libraries, [](const Library& library) {
    return or_skip(is_installed(library), library.package + " is not installed");
  });
}

bool has_file(const fs::path& path) {
  return or_skip(fs::exists(path), "there is no " + path.string());
}

bool is_available(const Verdict& verdict) {
  if (verdict.status() != Status::unavailable) return true;
  return or_skip(false, verdict.exercise->id() + " is unavailable: " + verdict.failure->summary);
}

}  // namespace convlab
