#include "io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <ctime>
#include <memory>
#include <optional>
#include <set>

#include "system/input_error.hpp"

namespace convlab {
namespace {

using Handle = std::unique_ptr<archive, int (*)(archive*)>;

// libarchive gives names in the thread's locale, and gives none that do not fit in it.
class Utf8Names {
 public:
  Utf8Names() : ours_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(ours_)) {}
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() {
    uselocale(before_);
    if (ours_ != nullptr) freelocale(ours_);
  }

 private:
  locale_t ours_;
  locale_t before_;
};

[[noreturn]] void give_up(archive* handle) {
  const char* cause = archive_error_string(handle);
  throw InputError("{}", cause != nullptr ? cause : "it is damaged");
}

// Not "all": some formats would open other files, and some filters would start programs.
Handle new_reader() {
  Handle reader(archive_read_new(), archive_read_free);
  for (const auto support :
       {archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_7zip,
        archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
        archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_filter_zstd}) {
    support(reader.get());
  }
  return reader;
}

void require_size(std::uintmax_t size, std::size_t limit) {
  if (size > limit) throw InputError("it is larger than the limit of {} MiB", limit >> 20);
}

std::string read_member(archive* reader, archive_entry* header, std::size_t limit) {
  if (archive_entry_is_encrypted(header) != 0) throw InputError("it needs a password");
  require_size(archive_entry_size(header), limit);
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  for (la_ssize_t count = 0; (count = archive_read_data(reader, buffer.data(), buffer.size())) != 0;) {
    if (count < 0) give_up(reader);
    bytes.append(buffer.data(), count);
    require_size(bytes.size(), limit);
  }
  return bytes;
}

void visit_members(archive* reader, const Visitor& visit) {
  archive_entry* header = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader, &header)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN) give_up(reader);
    const char* name = archive_entry_pathname(header);
    if (name == nullptr) throw InputError("a name in it is damaged");
    const bool is_file =
        archive_entry_filetype(header) == AE_IFREG && archive_entry_hardlink(header) == nullptr;
    visit({.path = name,
           .kind = is_file                                      ? Entry::Kind::file
                   : archive_entry_filetype(header) == AE_IFDIR ? Entry::Kind::folder
                                                                : Entry::Kind::link,
           .size = static_cast<std::uintmax_t>(archive_entry_size(header)),
           .is_packed = true,
           .read = [&](std::size_t limit) { return read_member(reader, header, limit); }});
  }
}

// Empty if it cannot be listed.
std::optional<std::set<fs::path>> names_in(const fs::path& folder) {
  std::set<fs::path> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error))
    names.insert(entry->path().filename());
  return error ? std::nullopt : std::optional(names);
}

void visit_folder(const fs::path& root, const fs::path& inner, const Visitor& visit) {
  const std::optional<std::set<fs::path>> names = names_in(root / inner);
  if (!names) {
    visit({.path = inner, .kind = Entry::Kind::closed});
    return;
  }
  for (const fs::path& name : *names) {
    const fs::path path = root / inner / name;
    std::error_code closed;
    const fs::file_status status = fs::symlink_status(path, closed);
    const auto read = [&](std::size_t limit) {
      require_size(regular_file_size(path), limit);
      return read_file(path, limit);
    };
    const Entry::Kind kind = closed                        ? Entry::Kind::closed
                             : fs::is_directory(status)    ? Entry::Kind::folder
                             : fs::is_regular_file(status) ? Entry::Kind::file
                                                           : Entry::Kind::link;
    if (visit({.path = inner / name, .kind = kind, .read = read}) && kind == Entry::Kind::folder)
      visit_folder(root, inner / name, visit);
  }
}

}  // namespace

void visit_entries(const fs::path& path, const Visitor& visit) {
  if (fs::is_directory(path)) return visit_folder(path, {}, visit);
  const Utf8Names names;
  const Handle reader = new_reader();
  if (archive_read_open_filename(reader.get(), path.c_str(), 1 << 16) != ARCHIVE_OK) give_up(reader.get());
  visit_members(reader.get(), visit);
}

void visit_archive(std::string_view bytes, const Visitor& visit) {
  const Utf8Names names;
  const Handle reader = new_reader();
  if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) give_up(reader.get());
  visit_members(reader.get(), visit);
}

std::string zip_of(const std::vector<PackedFile>& files) {
  const Utf8Names names;
  std::string bytes;
  const auto append = [](archive* /*writer*/, void* target, const void* data, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  const Handle writer(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(writer.get());
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  archive_write_open(writer.get(), &bytes, nullptr, append, nullptr);
  for (const auto& [path, content] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_set_pathname(header.get(), path.c_str());
    archive_entry_set_mode(header.get(), AE_IFREG | (content.starts_with("#!") ? 0755 : 0644));
    archive_entry_set_size(header.get(), std::ssize(content));
    archive_entry_set_mtime(header.get(), std::time(nullptr), 0);
    if (archive_write_header(writer.get(), header.get()) < ARCHIVE_WARN ||
        archive_write_data(writer.get(), content.data(), content.size()) < 0) {
      give_up(writer.get());
    }
  }
  if (archive_write_close(writer.get()) != ARCHIVE_OK) give_up(writer.get());
  return bytes;
}

}  // namespace convlab
