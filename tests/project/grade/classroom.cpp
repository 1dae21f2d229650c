#include "tests/project/grade/classroom.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "sandbox/sandbox.hpp"
#include "tools/convlab/verbs/grade/sheet.hpp"

namespace convlab {

std::string tar_gz_of(const std::vector<PackedFile>& files) {
  const ScratchFolder scratch;
  archive* writer = archive_write_new();
  archive_write_set_format_gnutar(writer);
  archive_write_add_filter_gzip(writer);
  archive_write_open_filename(writer, (scratch.path() / "made").c_str());
  for (const auto& [path, bytes] : files) {
    const bool is_link = bytes.starts_with("-> ");
    archive_entry* header = archive_entry_new();
    archive_entry_set_pathname(header, path.c_str());
    archive_entry_set_mode(header, (is_link ? AE_IFLNK : AE_IFREG) | 0644);
    if (is_link) archive_entry_set_symlink(header, bytes.c_str() + 3);
    archive_entry_set_size(header, is_link ? 0 : std::ssize(bytes));
    archive_write_header(writer, header);
    if (!is_link) archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(header);
  }
  archive_write_free(writer);
  return read_file(scratch.path() / "made");
}

std::map<std::string, std::string> unpacked(const fs::path& archive) {
  std::map<std::string, std::string> files;
  visit_entries(archive, [&](const Entry& entry) {
    if (entry.kind == Entry::Kind::file) files[entry.path] = entry.read(64 * mebibyte);
    return true;
  });
  return files;
}

fs::path Classroom::put(const std::string& path, const std::string& bytes) const {
  write_if_changed(at(path), bytes);
  return at(path);
}

void Classroom::hand_in(const std::string& student, const std::string& exercise,
                        const std::string& text) const {
  put("class/" + student + "/" + the_course().select_one(exercise).file(), text);
}

std::vector<std::string> Classroom::command(const std::vector<std::string>& options) const {
  std::vector<std::string> arguments{"grade", at("class"), "--out", at("out")};
  if (!has_landlock()) arguments.emplace_back("--allow-unconfined");
  arguments.insert(arguments.end(), options.begin(), options.end());
  return arguments;
}

std::string Classroom::grade(const std::vector<std::string>& options) const {
  const ProcessResult result = convlab_command(command(options));
  INFO(result.output);
  REQUIRE(result.succeeded());
  return result.output;
}

std::string Classroom::total(const std::string& student) const {
  for (const grading::SheetRow& row : grading::parse_sheet(output("grades.csv"), ',')) {
    if (row.front().text == student) return row.at(1).text;
  }
  return "no such student";
}

Json Classroom::record(const std::string& student) const {
  return parse_json<Json>(output("students/" + student + "/record.json"));
}

}  // namespace convlab
