#include "tools/convlab/verbs/sim/missing_feature.hpp"

#include "sim/source_text.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

// The first group of a pattern, or nothing.
std::string captured(const std::string& text, const char* pattern) {
  return Pattern(pattern).search(text)[1];
}

// With no toolkit such a header is not found, and with one it clashes with ours.
std::string toolkit_header(const sim::Place& place) {
  return captured(
      sim::line_at(place),
      R"(#\s*include\s*[<"]((?:cuda[_/]|cuComplex|cublas|curand|cufft|cudnn|cusparse|cusolver|cooperative_groups/|thrust/|cub/|cudaTypedefs|nv)[^>"]*))");
}

std::string cuda_name(const std::string& message) {
  if (contains(message, "reference to __global__ function")) return "launches from a kernel";
  if (contains(message, "reference to __host__ function"))
    return captured(message, R"('(\w*(?:frexp|scalb|ilogb|remquo|[jy][01n])f?|nanf?|cuda[A-Z]\w*)')");
  std::string name = captured(
      message, "(?:undeclared identifier|unknown type name|no (?:template|member|type) named) '([^']*)'");
  if (!captured(message, "' in (?:namespace )?'(cuda|cooperative_groups|nvcuda|__half|__nv_)").empty())
    return name;
  return captured(
      name,
      R"(^((?:__|cu[A-Z]|cuda[A-Z]|cublas|curand|CU[a-z_]|CUBLAS_|CUDA_[RC]_|nv[A-Z_]|nvtx|tex[123]D|texCube|surf[123]D|atomic[A-Z]|make_cuda|a tile|cuda::).*)"
      R"(|texture|r?norm[34]df?|erfc?invf?|rcbrtf?|rhypotf?)$)");
}

sim::Finding lacking(std::string what, const sim::Place& place) {
  if (contains(what, "ensorMap") || contains(what, "async_bulk"))
    what += ", which is for Hopper's Tensor Memory Accelerator (TMA)";
  return {.kind = "unsupported",
          .place = place,
          .message = "The simulator does not have " + what + ".",
          .cause = "If the name is not misspelt, the program needs a real GPU and the CUDA Toolkit."};
}

// One of the compiler's lines.
struct Diagnostic {
  sim::Place place;
  bool is_error = false;
  std::string message;
};

// The first error, after the inclusions that lead to it and before its notes.
std::vector<Diagnostic> around_first_error(const std::string& output) {
  static const Pattern diagnostic(R"(^(.+):(\d+):\d+: (?:fatal )?(error|note|warning): (.*))");
  static const Pattern inclusion(R"(^In file included from ([^<].*):(\d+):$)");
  std::vector<Diagnostic> found;
  bool has_error = false;
  for (const std::string& whole : split(output)) {
    const std::string line = whole.substr(0, 2000);
    Match match = diagnostic.search(line);
    if (!match) match = inclusion.search(line);
    if (!match) continue;
    if (has_error && match[3] != "note") break;
    if (match[3] == "warning") found.clear();
    has_error |= match[3] == "error";
    found.push_back({{match[1], std::stoi(match[2])}, match[3] == "error", match[4]});
  }
  return has_error ? found : std::vector<Diagnostic>{};
}

}  // namespace

std::optional<sim::Finding> missing_feature(const std::string& compiler_output) {
  const std::string start = compiler_output.substr(0, 2000);
  if (const std::string name =
          captured(start, "undefined reference to `((?:cuda|cublas|cu|__cuda)[A-Z]\\w*)");
      !name.empty())
    return lacking(name, {});
  if (const std::string problem = captured(start, "LLVM ERROR: (.{1,80})"); !problem.empty())
    return lacking("something that a kernel uses. Its compiler says: " + problem, {});

  const std::vector<Diagnostic> lines = around_first_error(compiler_output);
  const auto error = std::ranges::find_if(lines, &Diagnostic::is_error);
  if (error == lines.end()) return std::nullopt;
  const auto is_own = [](const Diagnostic& line) { return !sim::is_library_file(line.place.file); };
  // The program's own line is the error's, or that of a call that led to it, or the last that includes a
  // file.
  auto own = std::find_if(error, lines.end(), is_own);
  for (auto line = lines.begin(); line != error && (own == lines.end() || own < error); ++line)
    own = is_own(*line) ? line : own;
  const sim::Place place = own != lines.end() ? own->place : error->place;
  for (const std::string& what : {toolkit_header(place), cuda_name(error->message)}) {
    if (!what.empty()) return lacking(what, place);
  }
  if (!contains(error->place.file, "/sim/include/")) return std::nullopt;
  const std::string name = own != lines.end() ? captured(own->message, "'([^']*)'") : "";
  return lacking(name.empty() ? "what this line needs" : "this form of " + name, place);
}

}  // namespace convlab
