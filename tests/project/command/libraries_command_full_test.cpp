// Chapter 8's programs: run tune, and run conv --algo choose.

#include "io/json.hpp"
#include "tests/project/support/conv_files.hpp"
#include "tests/project/support/kernel_file.hpp"

namespace convlab::libraries_command_full_test {

using nlohmann::json;

constexpr Axis padded{.pad_before = 1, .pad_after = 1};

TEST_CASE("run tune remembers a device's sizes, and run conv is right with them") {
  if (!has_opencl_device()) return;
  const Fixture fixture;
  const fs::path file = fixture.work() / ".convlab/tuning.json";
  const auto tune = [&](const char* option) {
    // The trials are reported first, on standard error.
    const std::string output = fixture.run({"run", "tune", "--json", option}).output;
    return parse_json(output.substr(output.find('{')));
  };
  fixture.solve("opencl_winograd");
  REQUIRE_SAYS(fixture.run({"run", "tune"}).output, "tuner");
  CHECK(!fs::exists(file));

  fixture.solve("tuner");
  write_file(file, R"({"format": 1, "devices": {"another card": [8, 4, 16]}})");
  json found = tune("--trials=2");
  CHECK(found["remembered"] == false);
  found["remembered"] = true;
  CHECK(tune("--trials=2") == found);
  const json devices = parse_json(read_file(file))["devices"];
  CHECK(devices["another card"] == json{8, 4, 16});
  CHECK(devices[found["device"].get<std::string>()] ==
        json{found["item_tiles"], found["item_vectors"], found["vec_size"]});
  require_runs_right(fixture, "opencl_winograd", {2, 3, 5, {1, 9, 14}, {1, 3, 3}, {.rows = padded}}, 2);

  write_file(file, "{\"format\": 1, \"dev");
  CHECK(tune("--trials=1")["remembered"] == false);
  const std::string newer = R"({"format": 2})";
  write_file(file, newer);
  CHECK(fixture.run({"run", "tune", "--again"}).exit_code == 2);
  CHECK(read_file(file) == newer);
}

TEST_CASE("choose picks among the methods that pass and can do the layer") {
  if (!has_libraries(the_course().select_one("cpu_winograd").needs)) return;
  const Fixture fixture;
  const auto picked = [&](const ConvShape& shape) {
    write_npy(fixture.outside("x.npy"), {{1, shape.C, 40, 40}, std::vector<float>(shape.C * 1600)});
    const int taps = shape.filter[1];
    write_npy(fixture.outside("w.npy"),
              {{shape.K, shape.C, taps, taps}, std::vector<float>(shape.K * shape.C * taps * taps)});
    return fixture
        .run({"run", "conv", "--algo=choose", "--input", fixture.outside("x.npy"), "--weights",
              fixture.outside("w.npy"), "--output", fixture.outside("y.npy")})
        .output;
  };
  const ConvShape wide{1, 64, 64, {1, 40, 40}, {1, 3, 3}, {.rows = padded, .cols = padded}};
  fixture.solve("choose");
  REQUIRE_SAYS(picked(wide), "nothing to choose from");
  fixture.solve("conv_simd");
  REQUIRE_SAYS(picked(wide), "choose picks conv_simd");
  fixture.solve("cpu_winograd");
  REQUIRE_SAYS(picked(wide), "choose picks cpu_winograd");
  REQUIRE_SAYS(picked({.C = 64, .K = 64, .filter = {1, 5, 5}}), "choose picks conv_simd");
  REQUIRE_SAYS(picked({.C = 1, .K = 1, .filter = {1, 3, 3}}), "choose picks conv_simd");
}

}  // namespace convlab::libraries_command_full_test
