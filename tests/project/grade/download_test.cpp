#include "tools/convlab/verbs/grade/download.hpp"

#include <sys/stat.h>

#include "system/input_error.hpp"
#include "tests/project/grade/classroom.hpp"
#include "tools/convlab/verbs/grade/corrections.hpp"

namespace convlab::download_test {

using namespace grading;
using Names = std::vector<std::string>;

const std::string first_id = "01_naive/conv1d";

std::string answer() {
  return solution_of("conv1d");
}

std::string skeleton() {
  return read_file(the_course().select_one("conv1d").skeleton());
}

// A download, read for conv1d and conv2d.
struct Reading : Classroom {
  Assignment assignment = read_assignment(the_course(), {}, {"conv1d", "conv2d"});
  Download download;

  void read(const std::string& path = "class") {
    const Wanted wanted{the_course(), assignment, at("pool")};
    download = read_download(at(path), wanted, at("class/out"));
    apply_corrections(at("corrections"), wanted, download);
  }

  Names labels() const {
    Names all;
    for (const Submission& submission : download.submissions) all.push_back(submission.student.label);
    return all;
  }

  const Submission& of(const std::string& label) const {
    const Names all = labels();
    return download.submissions.at(std::ranges::find(all, label) - all.begin());
  }

  std::string taken(const std::string& label) const {
    const auto file = of(label).files.find(first_id);
    return file == of(label).files.end() ? "" : read_source(file->second.work_folder, first_id + ".cpp").text;
  }

  std::string notices(const std::string& label) const {
    std::string text;
    for (const Notice& notice : of(label).notices)
      text.append(name_of(notice.kind)).append(": ").append(notice.text);
    return text;
  }

  void require_undecided(const std::string& label, const std::string& cause) const {
    INFO(label);
    REQUIRE_SAYS(notices(label), cause);
    CHECK(taken(label).empty());
    CHECK(of(label).undecided.contains(first_id));
  }
};

TEST_CASE("however a student packs the file, it is the one that is taken") {
  Reading room;
  const std::string zip = zip_of({{"01_naive/conv1d.cpp", answer()}});
  const std::string twin("\0\5\26\7Mac OS X", 12);
  room.put("class/flat/conv1d.cpp", answer());
  room.put("class/deep/hw 1/final/work/01_naive/conv1d.cpp", answer());
  room.put("class/zipped.zip", zip);
  room.put("class/nested.ZIP", zip_of({{"a/b.tar-1.gz", tar_gz_of({{"./c.zip", zip}})}}));
  room.put("class/tarred.tar.gz", tar_gz_of({{"./work/01_naive/conv1d.cpp", answer()}}));
  room.put("class/mac.zip", zip_of({{"w/conv1d.cpp", answer()}, {"__MACOSX/w/._conv1d.cpp", twin}}));
  room.put("class/again/conv1d-1.cpp", answer());
  room.put("class/downloaded/conv1d (2).cpp", answer());
  room.put("class/capitals/01_NAIVE/Conv1D.CPP", answer());
  room.put("class/windows.zip",
           zip_of({{"work\\01_naive\\conv1d.cpp", "\xEF\xBB\xBF" + replaced(answer(), "\n", "\r\n")}}));
  room.put("class/张伟 & O'Neil+محمد.zip", zip_of({{"作业/conv1d.cpp", answer()}}));
  room.put("class/latin.tgz", tar_gz_of({{"caf\xE9/conv1d.cpp", answer()}}));
  room.put("class/twice/conv1d.cpp", answer());
  room.put("class/twice.zip", zip_of({{"conv1d.cpp", replaced(answer(), "\n", "\r\n")}}));
  for (const char* other :
       {"01_naive/conv1d.solution.cpp", "01_naive/conv1d.cpp.backup-1", ".convlab/skeletons/conv1d.cpp"})
    room.put(std::string("class/whole work/") + other,
             contains(other, "solution") ? answer() : "// Not this one.\n");
  room.put("class/whole work/01_naive/conv1d.cpp", answer());
  room.put("class/checkout.tar.gz", tar_gz_of({{"c/build/share/convlab/tests", "-> /tests"},
                                               {"c/chapters/01_naive/chapter.toml", ""},
                                               {"c/chapters/01_naive/conv1d.cpp", skeleton()},
                                               {"c/tests/01_naive/conv1d.cpp", "// A check.\n"},
                                               {"c/work/01_naive/conv1d.cpp", answer()}}));
  room.put("class/.DS_Store", twin);
  room.put("class/out/students/flat/files/01_naive/conv1d.cpp", answer());
  room.read();
  CHECK(room.labels().size() == 15);
  CHECK(room.download.notices.empty());
  for (const std::string& label : room.labels()) {
    INFO(label);
    CHECK(room.taken(label) == answer());
    CHECK(room.notices(label).empty());
  }
}

TEST_CASE("a renamed file is marked, and the instructor is told") {
  Reading room;
  room.put("class/a/My conv1d FINAL.cc", "// Mine.\n");
  room.put("class/b/conv1d.cpp.txt", answer());
  room.put("class/c/homework.cpp", answer());
  room.put("class/d/conv1d.cpp", skeleton());
  room.put("class/d/conv1d_v2.cpp", answer());
  room.read();
  for (const std::string& label : room.labels()) {
    REQUIRE_SAYS(room.notices(label), "renamed");
    CHECK(room.taken(label) == (label == "a" ? "// Mine.\n" : answer()));
  }
}

TEST_CASE("a name is known without its underscores") {
  const Recognised known = recognise(the_course(), {"ConvLayer.cpp"});
  REQUIRE(known.exercise != nullptr);
  CHECK(known.exercise->name == "conv_layer");
  CHECK(known.is_renamed);
}

TEST_CASE("work that is passed over for a skeleton is pointed out") {
  Reading room;
  for (const char* student : {"a", "b", "c", "d"}) room.hand_in(student, "conv1d", skeleton());
  room.put("class/a/ex3.cpp", "// Mine.\n");
  room.put("class/b/conv1d.solution.cpp", "// Mine.\n");
  room.put("class/c/chapters/01_naive/chapter.toml", "");
  room.put("class/c/solutions/conv1d.cpp", "// Mine.\n");
  room.read();
  REQUIRE_SAYS(room.notices("a"), "not marked: ex3.cpp");
  REQUIRE_SAYS(room.notices("b"), "not marked: conv1d.solution.cpp");
  REQUIRE_SAYS(room.notices("c"), "not marked: solutions/conv1d.cpp");
  REQUIRE_SAYS(room.notices("d"), "untouched skeleton");
}

TEST_CASE("what cannot be told or read is undecided, with its cause, and harms no one else") {
  Reading room;
  const std::string zip = zip_of({{"conv1d.cpp", answer()}});
  room.put("class/two/old/conv1d.cpp", answer() + "// Old.\n");
  room.put("class/two/new/conv1d.cpp", answer());
  room.put("class/two/conv2d.cpp", solution_of("conv2d"));
  room.put("class/wide/conv1d.cpp", std::string("\xFF\xFE/\0/\0", 6));
  room.put("class/huge/conv1d.cpp", std::string(largest_source + 1, ' '));
  room.put("class/cut.zip", zip.substr(0, zip.size() / 3));
  room.put("class/junk.zip", "This is no archive.");
  room.put("class/up.tar.gz", tar_gz_of({{"../../conv1d.cpp", answer()}}));
  room.put("class/root.tar.gz", tar_gz_of({{room.at("escaped/conv1d.cpp"), answer()}}));
  room.put("class/link.tar.gz", tar_gz_of({{"conv1d.cpp", "-> ../sound/conv1d.cpp"}}));
  room.put("class/sound/conv1d.cpp", answer());
  fs::create_directories(room.at("class/pipe"));
  mkfifo(room.at("class/pipe/conv1d.cpp").c_str(), 0600);
  fs::create_directories(room.at("class/shortcut"));
  fs::create_directory_symlink("../sound", room.at("class/shortcut/01_naive"));
  room.put("class/notes.txt", "");
  room.read();

  room.require_undecided("two", "new/conv1d.cpp or old/conv1d.cpp, which differ");
  CHECK(room.of("two").files.contains("01_naive/conv2d"));
  room.require_undecided("wide", "UTF-16");
  room.require_undecided("huge", "limit of 1 MiB");
  room.require_undecided("cut", "unreadable");
  room.require_undecided("junk", "junk.zip: Unrecognized archive format");
  for (const char* label : {"up", "root"}) room.require_undecided(label, "leaves the folder");
  for (const char* label : {"link", "pipe", "shortcut"}) room.require_undecided(label, "it is a link");
  CHECK(room.taken("sound") == answer());
  CHECK(!fs::exists(room.at("escaped")));
  REQUIRE_SAYS(room.download.notices.at(0).text, "notes.txt is in no student's folder");

  room.put("corrections/two/conv1d.cpp", answer());
  room.put("corrections/cut/conv2d.cpp", "");
  fs::create_directories(room.at("corrections/junk"));
  fs::create_directories(room.at("corrections/nobody"));
  room.read();
  CHECK(room.taken("two") == answer());
  CHECK(room.of("two").files.size() == 2);
  CHECK(room.of("junk").undecided.empty());
  room.require_undecided("cut", "unreadable");
  REQUIRE_SAYS(room.download.notices.at(1).text, "corrections/nobody");
}

TEST_CASE("a submission past a limit is refused") {
  Reading room;
  std::string nested = zip_of({{"conv1d.cpp", answer()}});
  for (int level = 0; level < 4; ++level) nested = zip_of({{"inner.zip", nested}});
  room.put("class/nested.zip", nested);
  room.put("class/many.tar.gz", tar_gz_of(std::vector<PackedFile>(10'001, {"note.txt", ""})));
  room.put("class/deep.zip", zip_of({{join(Names(40, "folder"), "/") + "/conv1d.cpp", answer()}}));
  const std::string layer = zip_of({{"zeros", std::string(20 * mebibyte, '\0')}});
  room.put("class/bomb.zip", zip_of(std::vector<PackedFile>(1000, {"layer.zip", layer})));
  room.read();
  room.require_undecided("nested", "archives over 4 deep");
  room.require_undecided("many", "over 10,000 files");
  room.require_undecided("deep", "over 32 folders deep");
  room.require_undecided("bomb", "over 256 MiB");
}

TEST_CASE("Canvas's names give the student, the id and the lateness") {
  Reading room;
  const std::string zip = zip_of({{"conv1d.cpp", answer()}});
  const std::vector<PackedFile> files{
      {"doejane_101_9001_01_naive-1.zip", zip},
      {"doejane_102_9002_conv1d-2.cpp", answer()},
      {"doejane_102_9003_a_555_assignsubmission_file_.pdf", "%PDF"},
      {"müller_LATE_103_9004_x.tar-1.gz", tar_gz_of({{"conv1d.cpp", answer()}})},
      {"LATE_anon_a1B2c_9005_conv1d.cpp", answer()},
      {"typist_104_text.html", "<p>See my email."}};
  room.put("submissions.zip", zip_of(files));
  for (const PackedFile& file : files) room.put("unzipped/submissions/" + file.path, file.bytes);
  for (const char* path : {"submissions.zip", "unzipped", "unzipped/submissions"}) {
    room.read(path);
    REQUIRE(room.labels() == Names{"anon_a1B2c", "doejane_101", "doejane_102", "müller_103", "typist_104"});
    for (const std::string& label : room.labels()) {
      CHECK(room.taken(label) == (label == "typist_104" ? "" : answer()));
      CHECK(contains(room.notices(label), "late") == (label == "anon_a1B2c" || label == "müller_103"));
    }
    CHECK(room.of("müller_103").student.id == "103");
  }
}

TEST_CASE("Moodle's names do too, in folders or flat") {
  Reading room;
  room.put("moodle.zip",
           zip_of({{"Jane Doe_7_assignsubmission_file_/conv1d.cpp", answer()},
                   {"Jane Doe_7_assignsubmission_onlinetext_/onlinetext.html", "Done."},
                   {"Иван Петров_8_assignsubmission_file/w.zip", zip_of({{"conv1d.cpp", answer()}})},
                   {". Kumar_6_assignsubmission_file_1_2_a.zip", zip_of({{"conv1d.cpp", answer()}})},
                   {"Ann_Lee_9_assignsubmission_file_conv1d.cpp", answer()}}));
  room.read("moodle.zip");
  REQUIRE(room.labels() == Names{". Kumar_6", "Ann_Lee_9", "Jane Doe_7", "Иван Петров_8"});
  for (const std::string& label : room.labels()) CHECK(room.taken(label) == answer());
  CHECK(room.of("Ann_Lee_9").student.id == "9");
}

TEST_CASE("a zipped class folder, a lone student and a lone work folder are told apart") {
  Reading room;
  room.put("hw.zip",
           zip_of({{"hw/a/conv1d.cpp", answer()}, {"hw/b_1_2_3.zip", zip_of({{"conv1d.cpp", answer()}})}}));
  room.read("hw.zip");
  CHECK(room.labels() == Names{"a", "b_1_2_3"});
  room.put("class/only/work/01_naive/conv1d.cpp", answer());
  room.read();
  CHECK(room.labels() == Names{"only"});
  room.read("class/only/work");
  CHECK(room.taken("work") == answer());

  room.put("empty/.keep", "");
  CHECK_THROWS_AS(room.read("empty"), InputError);
  CHECK_THROWS_AS(room.read("nowhere"), InputError);
  CHECK_THROWS_AS(room.read("class/only/work/01_naive/conv1d.cpp"), InputError);
}

TEST_CASE("names that are not text stay apart, and become text") {
  Reading room;
  for (const std::string& name : Names{"Jos\xE9", "Jos\xE8", "line\nbreak\x1b[2J", std::string(200, '\xE9')})
    room.hand_in(name, "conv1d", answer());
  room.read();
  REQUIRE(room.labels().size() == 4);
  for (const std::string& label : room.labels()) CHECK((legible(label) == label && label.size() < 140));
}

}  // namespace convlab::download_test
