#include "curriculum/source.hpp"

#include "check/failure.hpp"
#include "system/input_error.hpp"

namespace convlab {

Source read_source(const fs::path& folder, const std::string& name) {
  const fs::path path = folder / name;
  if (!fs::exists(path)) {
    throw Rejection({.status = Status::missing,
                     .summary = fmt::format("There is no file {}.", display_path(path)),
                     .diagnosis = "convlab update brings back its skeleton."});
  }
  std::string bytes;
  try {
    bytes = read_file(path, largest_source);
  } catch (const InputError& error) {
    throw Rejection({.status = Status::compile_error, .summary = error.what()});
  }
  if (bytes.find('\0') != std::string::npos) {
    throw Rejection({.status = Status::compile_error,
                     .summary = "The file holds zero bytes, so it is UTF-16 or not text. Save it as UTF-8."});
  }
  return {name, normalised(bytes)};
}

void write_source(const fs::path& folder, const Source& source) {
  write_if_changed(folder / source.name, source.text);
}

}  // namespace convlab
