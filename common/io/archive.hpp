/// @file
/// Archives and folders, read entry by entry. Nothing is unpacked to disk, and no link is followed.
#pragma once

#include <functional>
#include <vector>

#include "system/files.hpp"

namespace convlab {

/// One entry, for as long as it is being visited.
struct Entry {
  enum class Kind {
    file,
    folder,
    link,    ///< Or a device, or a pipe.
    closed,  ///< A folder that cannot be listed.
  };

  std::string path;  ///< As it is stored, so it may be absolute, or not be UTF-8.
  Kind kind = Kind::file;
  std::uintmax_t size = 0;  ///< As it is declared.
  bool is_packed = false;   ///< In an archive, where even passing over it can take time.
  /// Its bytes. Throws InputError if there are more than the limit, or they are damaged.
  std::function<std::string(std::size_t limit)> read;
};

/// Called for each entry. For a folder on disk, it returns whether to go in.
using Visitor = std::function<bool(const Entry&)>;

/// Visits all that is in a folder or in an archive's file: zip, tar, 7z or rar, compressed or not. Throws
/// InputError, with the cause alone, if the archive cannot be read to its end.
void visit_entries(const fs::path& path, const Visitor& visit);

/// The same, for an archive in memory.
void visit_archive(std::string_view bytes, const Visitor& visit);

/// One file to pack. It is executable if it starts with `#!`.
struct PackedFile {
  std::string path;
  std::string bytes;
};

/// The bytes of a zip file.
std::string zip_of(const std::vector<PackedFile>& files);

}  // namespace convlab
