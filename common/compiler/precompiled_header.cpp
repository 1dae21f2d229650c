#include "compiler/precompiled_header.hpp"

#include "compiler/cache.hpp"
#include "compiler/toolchain.hpp"
#include "curriculum/student_headers.hpp"
#include "sandbox/sandbox.hpp"
#include "system/command_words.hpp"

namespace convlab {
namespace {

using namespace command_words;

// Making one takes longer than a compile, so it waits for a second request.
bool is_first_request(const std::string& key) {
  bool is_first = false;
  cached("request for " + key, {}, [&](const fs::path& /*folder*/) { is_first = true; });
  return is_first;
}

void precompile_by(const Words& arguments, const fs::path& folder) {
  if (!run({.arguments = arguments, .folder = folder}, {.cpu_seconds = 60, .wall_seconds = 240}).succeeded())
    throw std::runtime_error("the header does not compile");
}

}  // namespace

std::string opening_header(const std::string& text) {
  const fs::path chapters = course_folder("chapters");
  for (const std::string& line : split(text)) {
    if (line.ends_with('\\') || contains(line, "/*")) break;
    if (line.empty() || line.starts_with("//") || line.starts_with("#include <")) continue;
    const std::vector<std::string> parts = split(line, '"');
    if (parts.size() < 2 || parts[0] != "#include ") break;
    const fs::path header = chapters / parts[1];
    if (is_within(header, chapters) && student_headers().contains(header)) return parts[1];
  }
  return {};
}

std::vector<std::string> precompiled_header_flags(const std::string& header,
                                                  const std::vector<std::string>& flags,
                                                  const Sandbox* sandbox) try {
  const std::string key = join(Words{headers_digest(), toolchain_digest(), header} + flags, "\n");
  if (is_first_request(key)) return {};
  const auto precompile = [&](const fs::path& folder) {
    write_file(folder / "header.hpp", "#include \"" + header + "\"\n");
    precompile_by(Words{compiler()} + flags + words("header.hpp -o header.hpp.gch"), folder);
  };
  // Each takes about 40 MB.
  constexpr CacheArea area{.name = "headers", .entries_kept = 8};
  const Words products{"header.hpp", "header.hpp.gch"};
  fs::path folder = cached(key, products, precompile, area);
  if (sandbox != nullptr) {
    const fs::path copy = sandbox->new_folder();
    // The kernel does this copy, so the grader never holds the file in its memory.
    for (const std::string& name : products) fs::copy_file(folder / name, copy / name);
    folder = copy;
  }
  // g++ takes the .gch in place of the file beside it.
  return {"-include", folder / "header.hpp"};
} catch (const std::exception&) {
  return {};  // It only saves time.
}

std::vector<std::string> precompiled_cuda_flags(Words command, const std::string& version,
                                                const Sandbox* sandbox) try {
  if (sandbox != nullptr)
    std::ranges::transform(command, command.begin(),
                           [&](const std::string& word) { return sandbox->translated(word); });
  const std::string key = join(Words{headers_digest(), version} + command, "\n");
  if (is_first_request(key)) return {};
  const auto precompile = [&](const fs::path& folder) {
    // clang notes where its input was, so that must be a file that stays.
    const fs::path header = course_folder("common") / "sim/include/precompiled.h";
    precompile_by(
        command + Words{sandbox != nullptr ? sandbox->translated(header) : header.string()} +
            words("-Xclang -emit-pch -Xclang -fno-pch-timestamp -fpch-instantiate-templates -o header.pch"),
        folder);
  };
  // Each takes about 7 MB.
  const fs::path folder = sandbox != nullptr ? sandbox->made_once(digest(key), precompile)
                                             : cached(key, {"header.pch"}, precompile,
                                                      {.name = "cuda-headers", .entries_kept = 8});
  return {"-Xclang", "-include-pch", "-Xclang", folder / "header.pch"};
} catch (const std::exception&) {
  return {};
}

}  // namespace convlab
