// Data files, good and bad. A bad one is refused before any exercise is looked at.
#include "io/idx.hpp"
#include "system/input_error.hpp"
#include "tensor/random.hpp"
#include "tests/project/support/training.hpp"
#include "train/same_im2col.hpp"

namespace convlab::data_test {

using namespace std::string_literals;

std::vector<float> values_of(const std::string& bytes) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "a", bytes);
  return read_idx(scratch.path() / "a").values;
}

TEST_CASE("every type of IDX is read, gzipped or not") {
  const auto file = [](char type, const std::string& data) { return "\0\0"s + type + "\1\0\0\0\2"s + data; };
  for (const auto& [bytes, values] : std::vector<std::pair<std::string, std::vector<float>>>{
           {file(0x08, "\xff\1"s), {255, 1}},
           {file(0x09, "\xff\1"s), {-1, 1}},
           {file(0x0B, "\xff\xfe\1\0"s), {-2, 256}},
           {file(0x0C, "\xff\xff\xff\xfd\0\1\0\0"s), {-3, 65536}},
           {file(0x0D, "\x3f\x80\0\0\xc0\x20\0\0"s), {1, -2.5}},
           {file(0x0E, "\x3f\xf0\0\0\0\0\0\0\xc0\4\0\0\0\0\0\0"s), {1, -2.5}}}) {
    CHECK(values_of(bytes) == values);
    CHECK(values_of(gzipped(bytes)) == values);
  }
}

TEST_CASE("an IDX file that is cut anywhere is refused") {
  const std::string plain = idx_bytes({{2, 2}, {1, 2, 3, 4}});
  for (const std::string& whole : {plain, gzipped(plain)}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      INFO(size);
      CHECK_THROWS_AS(values_of(whole.substr(0, size)), InputError);
    }
  }
}

TEST_CASE("a bad folder of data is refused, with the file and the cause") {
  const Fixture fixture;
  const fs::path data = fixture.outside("data");
  const auto refusal = [&](const std::string& name, const std::optional<std::string>& bytes) {
    fs::remove_all(data);
    write_stripes(data, 6, 3);
    fs::remove(data / name);
    if (bytes) write_file(data / name, *bytes);
    const ProcessResult result = fixture.run({"run", "train", "--data", data});
    CHECK(result.exit_code == 2);
    REQUIRE_SAYS(result.output, name);
    return result.output;
  };
  const std::string images = "t10k-images-idx3-ubyte";
  const std::string labels = "t10k-labels-idx1-ubyte";
  const std::string good = idx_bytes({{3, 9, 6}, std::vector<float>(162)});
  std::string flipped = gzipped(good);
  flipped[flipped.size() - 6] ^= 1;

  REQUIRE_SAYS(refusal(labels, std::nullopt), "has no test labels");
  REQUIRE_SAYS(refusal(images, ""), "is empty");
  REQUIRE_SAYS(refusal(images, "<!DOCTYPE html>"), "not an IDX file");
  REQUIRE_SAYS(refusal(images, good.substr(0, 100)), "promises 3×9×6 values, and it holds 84");
  REQUIRE_SAYS(refusal(images, gzipped(good).substr(0, 25)), "is truncated");
  REQUIRE_SAYS(refusal(images, flipped), "is damaged");
  REQUIRE_SAYS(refusal(images, gzipped(gzipped(good))), "gzipped twice");
  REQUIRE_SAYS(refusal(images, good + "x"), "is longer");
  REQUIRE_SAYS(refusal(images, idx_bytes({{1 << 20, 28, 28}})), "too large");
  REQUIRE_SAYS(refusal(images, idx_bytes({{3}, {0, 1, 2}})), "images must be");
  REQUIRE_SAYS(refusal(images, idx_bytes({{0, 9, 6}})), "no images");
  REQUIRE_SAYS(refusal(images, idx_bytes({{3, 6, 9}, std::vector<float>(162)})), "has images of 6×9");
  REQUIRE_SAYS(refusal(images, idx_bytes({{3, 2, 9}, std::vector<float>(54)})), "a side must be");
  Array faint{{3, 9, 6}, std::vector<float>(162)};
  faint.values.front() = 1;
  REQUIRE_SAYS(refusal(images, idx_bytes(faint)), "on one scale");
  REQUIRE_SAYS(refusal(labels, good), "labels must be");
  REQUIRE_SAYS(refusal(labels, idx_bytes({{2}, {0, 1}})), "has 2 labels, but");
  REQUIRE_SAYS(refusal(labels, idx_bytes({{3}, {0, 1, 7}})), "has the label 7");
  REQUIRE_SAYS(refusal("emnist-test-images-idx3-ubyte.gz", gzipped(good)),
               "more than one file of test images");
  REQUIRE_SAYS(fixture.run({"run", "train", "--data", data / images}).output, "is not a folder");
  CHECK(!fs::exists(fixture.work() / "training"));
}

TEST_CASE("the quick unrolling is the plain one") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto image = random.tensor<3>({random.integer(1, 2), random.integer(1, 5), random.integer(1, 5)});
    const Extents<2> filter{random.integer(1, 4), random.integer(1, 4)};
    const auto same_size = [&](int taps) {
      const int dilation = random.integer(1, 2);
      const int before = random.integer(0, (taps - 1) * dilation);
      return Axis{1, before, (taps - 1) * dilation - before, dilation};
    };
    const Window window{same_size(filter[0]), same_size(filter[1])};
    const Extents<2> output{image.extent(1), image.extent(2)};
    Tensor<float, 2> plain({image.extent(0) * filter[0] * filter[1], output[0] * output[1]}, NAN);
    Tensor<float, 2> quick = plain;
    reference_im2col(image, filter, window, output, plain);
    train::same_im2col(image, filter, window, output, quick);
    REQUIRE(std::ranges::equal(plain, quick));
  }
}

}  // namespace convlab::data_test
