#include "tools/convlab/verbs/sim/missing_feature.hpp"

#include <regex>

#include "sim/source_text.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

// The first group of a pattern, or nothing.
std::string captured(const std::string& text, const char* pattern) {
  std::smatch match;
  return std::regex_search(text, match, std::regex(pattern)) ? match.str(1) : "";
}

// With no toolkit such a header is not found, and with one it clashes with ours.
std::string toolkit_header(const sim::Place& place) {
  return captured(
      sim::line_at(place),
      R"(#\s*include\s*[<"]((?:cuda[_/]|cuComplex|cublas|curand|cufft|cudnn|cusparse|cusolver|cooperative_groups/|thrust/|cub/|mma\.h|nv)[^>"]*))");
}

std::string cuda_name(const std::string& message) {
  if (contains(message, "reference to __global__ function")) return "launches from a kernel";
  if (contains(message, "reference to __host__ function"))
    return captured(message, R"('(\w*(?:frexp|scalb|ilogb|remquo|[jy][01n])f?|nanf?|cuda[A-Z]\w*)')");
  const std::string name = captured(
      message, "(?:undeclared identifier|unknown type name|no (?:template|member|type) named) '([^']*)'");
  return captured(
      name,
      R"(^((?:__|cu[A-Z]|cuda[A-Z]|CU[a-z_]|nv[A-Z_]|tex[123]D|surf[123]D|atomic[A-Z]|make_cuda|a tile).*)"
      R"(|half2?|texture|nvcuda|this_grid|grid_group|memcpy_async|\w+_scan|\w+_partition|r?norm[34]df?|erfc?invf?|rcbrtf?|rhypotf?)$)");
}

}  // namespace

std::optional<sim::Finding> missing_feature(const std::string& compiler_output) {
  static const std::regex error(R"(^(.+):(\d+):\d+: (?:fatal )?error: (.*))");
  static const std::regex inclusion(R"(^In file included from ([^<].*):(\d+):$)");
  std::optional<sim::Place> included_at;
  for (const std::string& line : split(compiler_output)) {
    std::smatch match;
    const bool is_error = contains(line, "error: ") && std::regex_search(line, match, error);
    if (!is_error && !std::regex_search(line, match, inclusion)) continue;
    const sim::Place here{match[1], std::stoi(match[2])};
    const bool is_own = !sim::is_library_file(here.file);
    if (!is_error) {
      if (is_own) included_at = here;
      continue;
    }
    const sim::Place place = is_own ? here : included_at.value_or(here);
    const std::string header = toolkit_header(place);
    const std::string what = header.empty() ? cuda_name(match[3]) : header;
    if (what.empty()) break;
    return sim::Finding{
        .kind = "unsupported",
        .place = place,
        .message = "The simulator does not have " + what + ".",
        .cause = "If the name is not misspelt, the program needs a real GPU and the CUDA Toolkit."};
  }
  return std::nullopt;
}

}  // namespace convlab
