#include "compiler/cache.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "curriculum/installation.hpp"
#include "system/input_error.hpp"

namespace convlab {
namespace {

constexpr std::chrono::hours safe_while_in_use{1};

// Another process may be dropping the same entries, so errors are expected.
void drop_oldest(const fs::path& root, std::size_t entries_kept) {
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const auto& entry : fs::directory_iterator(root))
    by_age.emplace(entry.last_write_time(ignored), entry);
  const auto cutoff = fs::file_time_type::clock::now() - safe_while_in_use;
  while (by_age.size() > entries_kept && by_age.begin()->first < cutoff) {
    fs::remove_all(by_age.extract(by_age.begin()).mapped(), ignored);
  }
}

// Against accidents only, so the hash is a fast one. A precompiled header may have 90 MB, so it is read in
// pieces.
std::size_t checksum(const fs::path& file) {
  std::size_t sum = regular_file_size(file);
  std::ifstream stream(file, std::ios::binary);
  std::string piece(64 * 1024, '\0');
  while (const std::size_t size = stream.read(piece.data(), std::ssize(piece)).gcount())
    sum = 31 * sum + std::hash<std::string_view>{}({piece.data(), size});
  return sum;
}

std::string checksums(const fs::path& entry, const std::vector<std::string>& products) {
  std::string sums;
  for (const std::string& name : products) sums += fmt::format("{:x} {}\n", checksum(entry / name), name);
  return sums;
}

}  // namespace

bool is_intact(const fs::path& entry, const std::vector<std::string>& products) try {
  return read_file(entry / "checksums") == checksums(entry, products);
} catch (const InputError&) {
  return false;
}

fs::path cached(std::string_view key, const std::vector<std::string>& products,
                const std::function<void(const fs::path& folder)>& make, CacheArea area) {
  const fs::path root = cache_folder() / area.name;
  fs::path entry = root / digest(key);
  std::error_code ignored;
  if (fs::exists(entry)) {
    fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
    if (is_intact(entry, products)) return entry;
    fs::remove_all(entry, ignored);
  }
  const ScratchFolder draft(root);
  make(draft.path());
  write_file(draft.path() / "checksums", checksums(draft.path(), products));
  fs::rename(draft.path(), entry, ignored);  // It fails if another process was quicker, with the same result.
  drop_oldest(root, area.entries_kept);
  return entry;
}

void memorise(const fs::path& file, const std::string& text) try {
  write_file(file, digest(text) + text);
} catch (const std::exception&) {
  return;
}

std::optional<std::string> recall(const fs::path& file) try {
  const std::string stored = read_file(file);
  std::string text = stored.substr(digest("").size());
  return stored.starts_with(digest(text)) ? std::optional(text) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace convlab
