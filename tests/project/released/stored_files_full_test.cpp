// What users stored with a release opens whole.
#include <cmath>

#include "curriculum/assignment.hpp"
#include "tests/project/released/release.hpp"

namespace convlab::stored_files_full_test {

std::string output_of(const std::vector<std::string>& arguments) {
  const ProcessResult result = convlab_command(arguments);
  INFO(result.output);
  REQUIRE(result.succeeded());
  return result.output;
}

void check_keeps_keys(const Json& then, const Json& now) {
  for (const auto& [key, value] : then.items()) {
    INFO(key);
    CHECK(now.contains(key));
  }
}

TEST_CASE("a work folder keeps its edits, backups, hints, points and speed points") {
  if (!has_program("clang++") || !has_opencl_device()) return;
  for_each_release([](const Release& release) {
    const std::string work = release.at("work");
    output_of({"update", "--work", work});
    for (const std::string& file : release.files_below("work")) {
      if (!file.starts_with('0')) continue;
      INFO(file);
      const std::string& then = release.original("work/" + file);
      const bool was_skeleton = fs::exists(release.at("work/.convlab/skeletons/" + file)) &&
                                then == release.original("work/.convlab/skeletons/" + file);
      CHECK(read_file(release.at("work/" + file)) ==
            (was_skeleton ? read_file(course_folder("chapters") / file) : then));
    }

    std::map<std::string, Json> rows;
    for (const Json& row : parse_json<Json>(output_of({"list", "--json", "--work", work})))
      rows[row["id"]] = row;
    for (const Json& then : release.original_json("list.json")) {
      INFO(then.dump());
      const Json& now = rows.at(then["id"]);
      check_keeps_keys(then, now);
      for (const char* key : {"file", "points", "status", "earned"}) CHECK(now[key] == then[key]);
    }
    CHECK(rows.at("01_naive/conv_simd")["earned"] > the_course().select_one("conv_simd").check_points());
    check_keeps_keys(release.original_json("check.json")[0],
                     parse_json<Json>(output_of({"check", "conv1d", "--json", "--work", work}))[0]);
    REQUIRE_SAYS(output_of({"hint", "conv3d", "--work", work}), "Hint 3");

    // The sizes are kept under the name of the device, which is another here.
    Json tuning = release.original_json("work/.convlab/tuning.json");
    const Json sizes = tuning["devices"].front();
    const std::string device =
        split(run({{helper_path("opencl-devices")}}, {.cpu_seconds = 20}).output).front();
    tuning["devices"] = {{device, sizes}};
    release.put("work/.convlab/tuning.json", tuning.dump());
    const Json tuned = parse_json<Json>(object_in(output_of({"run", "tune", "--json", "--work", work})));
    CHECK(tuned["remembered"] == true);
    CHECK(Json{tuned["item_tiles"], tuned["item_vectors"], tuned["vec_size"]} == sizes);
  });
}

TEST_CASE("progress that was kept in the cache, for a folder that init did not make, is still found") {
  for_each_release([](const Release& release) {
    const std::string folder = fs::canonical(release.at("class/second"));
    release.put("cache/folders/" + former_digest(folder) + "/.convlab/progress.json",
                release.original("work/.convlab/progress.json"));
    const std::string cache = "CONVLAB_CACHE=" + release.at("cache").string();
    REQUIRE_SAYS(convlab_command({"hint", "conv3d", "--work", folder}, {cache}).output, "Hint 3");
  });
}

TEST_CASE("manifests are read, and each exercise keeps its id, its file and its points") {
  for_each_release([](const Release& release) {
    const Course released(release.at("chapters"));
    REQUIRE(released.exercises().size() == release.files_below("solutions").size());
    for (const Exercise* then : released.exercises()) {
      const Exercise& now = the_course().select_one(then->id());
      CHECK(now.file() == then->file());
      CHECK(now.max_points() == then->max_points());
    }
  });
}

TEST_CASE("an assignment keeps its settings") {
  for_each_release([](const Release& release) {
    const Assignment assignment = read_assignment(the_course(), release.at("assignment.toml"), {});
    const Json record = release.original_json("marks/students/second/record.json");
    CHECK(assignment.title == record["assignment"].get<std::string>());
    CHECK(assignment.seed.value() == record["seed"]);
    CHECK(assignment.worth() == record["max_total"]);
    REQUIRE(assignment.tasks.size() == record["exercises"].size());
    for (std::size_t i = 0; i < assignment.tasks.size(); ++i) {
      const Task& task = assignment.tasks[i];
      CHECK(task.weight == record["exercises"][i]["weight"]);
      CHECK(task.exercise.cpu_seconds == record["exercises"][i]["cpu_seconds"]);
      CHECK(task.exercise.memory_mib == record["exercises"][i]["memory_mib"]);
    }
  });
}

TEST_CASE("a marked class replays, and gets the same marks when it is marked again") {
  if (!has_landlock()) return;
  for_each_release([](const Release& release) {
    for (const fs::path& student : fs::directory_iterator(release.at("marks/students")))
      REQUIRE_SAYS(output_of({"replay", student}), "Every verdict is as recorded.");

    output_of({"grade", release.at("class"), "--out", release.at("marks"), "--assignment",
               release.at("assignment.toml")});
    CHECK(read_file(release.at("marks/grades.csv")) == release.original("marks/grades.csv"));
    for (const std::string& file : release.files_below("marks")) {
      INFO(file);
      REQUIRE(fs::exists(release.at("marks/" + file)));
      if (!file.ends_with("record.json")) continue;
      const Json then = release.original_json("marks/" + file);
      const Json now = parse_json<Json>(read_file(release.at("marks/" + file)));
      check_keeps_keys(then, now);
      check_keeps_keys(then["exercises"][0], now["exercises"][0]);
    }
  });
}

TEST_CASE("a training run goes on from its weights, as it did in the release") {
  if (!has_libraries(the_course().select_one("conv_simd").needs) || !has_libraries(openblas_recipe().needs))
    return;
  for_each_release([](const Release& release) {
    output_of({"run", "train", "--resume", "--out", release.at("training"), "--data", release.at("images"),
               "--threads", "1", "--work", course_folder("solutions")});
    const Json then = release.original_json("second_epoch.json");
    const Json now = parse_json<Json>(read_file(release.at("training/epoch_2/run.json")));
    CHECK(now["history"][0] == then["history"][0]);
    // Another processor rounds in another order.
    for (const char* set : {"training", "test"}) {
      const double loss = then["history"][1][set]["loss"];
      CHECK(std::abs(now["history"][1][set]["loss"].get<double>() - loss) < 1e-3 * loss);
    }
  });
}

}  // namespace convlab::stored_files_full_test
