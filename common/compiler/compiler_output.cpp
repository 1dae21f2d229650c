#include "compiler/compiler_output.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstdlib>

#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

constexpr std::size_t warnings_shown = 3;
constexpr std::size_t longest_message = 500;

// The line number that follows `file:` in a line of output, or 0.
int line_in(const std::string& text, const std::string& file) {
  const std::size_t found = text.find(file + ":");
  return found == std::string::npos ? 0 : std::atoi(text.c_str() + found + file.size() + 1);
}

std::string text_after(const std::string& text, const std::string& marker) {
  const std::string rest = text.substr(text.find(marker) + marker.size());
  return rest.size() > longest_message ? rest.substr(0, longest_message) + " ..." : rest;
}

std::string diagnose(const std::string& message) {
  const bool to_float = contains(message, "to 'float'") || contains(message, "to 'double'") ||
                        contains(message, "to 'const float'") || contains(message, "types are 'float' and");
  if (contains(message, "Counted") && to_float) {
    return "Keep values that come from the input or the filter in a Real, not a float, so that they can be "
           "counted.";
  }
  if (contains(message, "call to __host__ function") || contains(message, "reference to __host__")) {
    return "A kernel can use only what is marked __device__. For std::min and std::max, it has min and max.";
  }
  if (contains(message, "variable-length array")) {
    return "In a kernel, an array's size must be known when it is compiled. Make it large enough for every "
           "case. Or use dynamic shared memory: declare `extern __shared__ float tile[];`, and give its size "
           "in bytes as the third argument in <<< >>>.";
  }
  const bool names_counts =
      contains(message, "'counts'") && !contains(message, "redecl") && !contains(message, "conflicting");
  if (names_counts || (contains(message, "convlab::Counted::") && contains(message, "is private"))) {
    return "The check's counters, and the origin that it marks each value with, are closed to an exercise. "
           "It may not read or change the counts that it is marked on.";
  }
  return {};
}

// The compiler's tools pass on these words of the system's.
std::optional<Failure> machine_fault(const std::string& output) {
  for (const char* cause :
       {"No space left on device", "Disk quota exceeded", "Input/output error", "Read-only file system"}) {
    if (!contains(output, cause)) continue;
    return Failure{.status = Status::internal_error,
                   .summary = fmt::format("The compiler cannot write its files: {}.", cause),
                   .diagnosis =
                       "This says nothing about your code. Make room on the disk, or set CONVLAB_CACHE and "
                       "TMPDIR to folders on another."};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Failure> compiler_overrun(const ProcessResult& result, const Limits& limits) {
  if (std::optional<Failure> failure = machine_fault(result.output)) return failure;
  // The compiler proper is a process of the driver's, which the kernel's limits stop.
  constexpr std::array signs{"out of memory", "std::bad_alloc", "virtual memory exhausted",
                             "CPU time limit exceeded"};
  const bool was_stopped = std::ranges::any_of(signs, [&](const char* sign) {
    return std::ranges::any_of(split(result.output), [&](const std::string& line) {
      return contains(line, sign) && !contains(line, "\"");  // Not in a quotation of the file.
    });
  });
  if (!was_stopped && (!result.overrun || result.overrun == Overrun::output)) return std::nullopt;
  return Failure{
      .status = Status::compile_error,
      .summary = fmt::format("The compiler ran out of time or memory. Its limits are {:g} s and {} MiB.",
                             limits.cpu_seconds, limits.memory_bytes / mebibyte),
      .diagnosis = "Look for a macro, a template or a constant array that expands to a great deal of code."};
}

Failure first_error(const std::string& output, const std::string& file) {
  if (std::optional<Failure> failure = machine_fault(output)) return *failure;
  const std::vector<std::string> lines = split(output);
  const auto error = std::ranges::find_if(
      lines, [](const std::string& line) { return contains(line, "error: ") && !line.starts_with(' '); });
  if (error == lines.end()) {
    return {.status = Status::compile_error, .summary = "The compiler gave up.", .picture = output};
  }

  Failure failure{.status = Status::compile_error, .summary = text_after(*error, "error: ")};
  failure.diagnosis = diagnose(failure.summary);
  if (const int line = line_in(*error, file); line > 0 && error->starts_with(file)) {
    failure.location = {file, line};
    // The compiler quotes the line, marks the place, and often suggests a fix.
    const auto is_quotation = [](const std::string& text) {
      return text.starts_with(' ') && contains(text, " |");
    };
    failure.picture = join({error + 1, std::find_if_not(error + 1, lines.end(), is_quotation)}, "\n");
    return failure;
  }

  // g++ names the student's line before an error in a header, and clang after it.
  const auto names_line = [&](const std::string& text) { return line_in(text, file) > 0; };
  const auto before = std::find_if(std::make_reverse_iterator(error), lines.rend(), names_line);
  const auto after = std::find_if(error, lines.end(), names_line);
  if (before != lines.rend()) {
    failure.location = {file, line_in(*before, file)};
  } else if (after != lines.end()) {
    failure.location = {file, line_in(*after, file)};
  }
  return failure;
}

std::string in_gcc_form(const std::string& output) {
  return Pattern(R"(\((\d+)\): (error|warning)( #[\w-]+)?:)").replace(output, ":$1: $2:");
}

Failure link_error(const std::string& output) {
  const std::string marker = "multiple definition of `";
  if (!contains(output, marker))
    return {.status = Status::internal_error, .summary = "The linker failed.", .picture = output};
  const std::string rest = text_after(output, marker);
  return {
      .status = Status::compile_error,
      .summary = rest.substr(0, rest.find('\'')) + " is defined in two files that are built together.",
      .diagnosis =
          "Put your helpers in an unnamed namespace, `namespace { ... }`, so that each file keeps its own."};
}

std::string first_warnings(const std::string& output, const std::string& file) {
  std::vector<std::string> warnings;
  for (const std::string& line : split(output)) {
    if (line.starts_with("ptxas warning") && warnings.empty()) warnings.push_back(text_after(line, ": "));
    if (!line.starts_with(file) || !contains(line, "warning: ") || warnings.size() == warnings_shown)
      continue;
    // A template's warning comes once for each instantiation.
    const std::string warning =
        "line " + std::to_string(line_in(line, file)) + ": " + text_after(line, "warning: ");
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  return join(warnings, "\n");
}

}  // namespace convlab
