#include "curriculum/installation.hpp"

#include <cstdlib>
#include <set>

#include "system/input_error.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

const fs::path& prefix() {
  static const fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  return path;
}

fs::path course_folder(const std::string& name) {
  return fs::weakly_canonical(prefix() / "share/convlab" / name);
}

fs::path course_root() {
  return course_folder("chapters").parent_path();
}

bool runs_from_checkout() {
  return fs::is_symlink(prefix() / "share/convlab/chapters");
}

fs::path helper_path(const std::string& name) {
  return prefix() / "libexec/convlab" / name;
}

fs::path check_program(const std::string& chapter) {
  return helper_path("check-" + chapter);
}

std::string compiler() {
  return CONVLAB_COMPILER;
}

fs::path cache_folder() {
  if (const std::string own = variable("CONVLAB_CACHE"); !own.empty()) return fs::absolute(own);
  if (const std::string xdg = variable("XDG_CACHE_HOME"); !xdg.empty()) return fs::absolute(xdg) / "convlab";
  if (const std::string home = variable("HOME"); !home.empty()) return fs::absolute(home) / ".cache/convlab";
  throw InputError("HOME is not set: set CONVLAB_CACHE to a folder for compiled exercises");
}

bool is_header(const fs::path& file) {
  // CUDA's own C++ headers, such as <cuda/barrier>, have no extension.
  if (!file.has_extension()) return contains(file.string(), "/sim/include/cuda/") && !fs::is_directory(file);
  return file.extension() == ".hpp" || file.extension() == ".h" || file.extension() == ".inc";
}

const std::string& headers_digest() {
  static const std::string value = [] {
    const fs::path root = course_root();
    const fs::path project_tests = root / "tests/project";
    std::set<fs::path> headers;
    for (const char* folder : {"common", "chapters", "tests", "tools/convlab/verbs/run"}) {
      for (fs::recursive_directory_iterator entry(root / folder), end; entry != end; ++entry) {
        if (entry->path() == project_tests) entry.disable_recursion_pending();
        if (is_header(entry->path()) && !entry->is_symlink()) headers.insert(entry->path());
      }
    }
    std::string all;
    for (const fs::path& header : headers) all += read_file(header);
    return digest(all);
  }();
  return value;
}

}  // namespace convlab
