#include "inference/built_in.hpp"
#include "io/npy.hpp"
#include "remote/wire.hpp"
#include "tensor/random.hpp"
#include "tests/project/support/fixture.hpp"
#include "tools/convlab/terminal/json_output.hpp"
#include "tools/convlab/verbs/run/infer/timm.hpp"

namespace convlab::run_infer_test {

// A made-up ResNet in timm's files, with a depthwise, a pointwise, a strided and a plain 3×3 layer.
class TinyResNet {
 public:
  explicit TinyResNet(const fs::path& folder) {
    layer("conv1", "bn1", {20, 3, 5, 5});
    layer("layer1.0.conv1", "layer1.0.bn1", {20, 1, 3, 3});
    layer("layer1.0.conv2", "layer1.0.bn2", {20, 20, 3, 3});
    layer("layer2.0.conv1", "layer2.0.bn1", {64, 20, 3, 3});
    layer("layer2.0.conv2", "layer2.0.bn2", {64, 64, 3, 3});
    layer("layer2.0.downsample.0", "layer2.0.downsample.1", {64, 20, 1, 1});
    array("fc.weight", {3, 64}, 0);
    array("fc.bias", {3}, 0);
    fs::create_directories(folder);
    write_file(folder / "model.safetensors", wire::encode(header_.dump()) + data_);
    write_file(folder / "config.json",
               R"({"architecture": "resnet6", "label_names": ["ant", "bee", "cat, small"], "pretrained_cfg": {
      "input_size": [3, 32, 32], "interpolation": "bicubic", "crop_pct": 0.9, "mean": [0.5, 0.5, 0.5], "std": [0.2, 0.2, 0.2]}})");
  }

 private:
  void array(const std::string& name, const std::vector<int>& shape, float middle) {
    const std::size_t begin = data_.size();
    int count = 1;
    for (const int extent : shape) count *= extent;
    for (int i = 0; i < count; ++i) data_ += wire::encode(middle + random_.uniform() / 8);
    header_[name] = {{"dtype", "F32"}, {"shape", shape}, {"data_offsets", {begin, data_.size()}}};
  }

  void layer(const std::string& convolution, const std::string& norm, const std::vector<int>& shape) {
    array(convolution + ".weight", shape, 0);
    for (const char* name : {".weight", ".running_var"}) array(norm + name, {shape[0]}, 1);
    for (const char* name : {".bias", ".running_mean"}) array(norm + name, {shape[0]}, 0);
  }

  Random random_{1};
  Json header_;
  std::string data_;
};

struct InferFixture : Fixture {
  InferFixture() {
    const TinyResNet written(model);
    write_npy(input, {{2, 3, 37, 45}, {images.begin(), images.end()}});
  }

  // Runs the model, compares its outputs with the plain loops', and returns the JSON.
  Json verified(const fs::path& work_folder, const char* threads) const {
    const ProcessResult result =
        convlab_command({"run", "infer", "--work", work_folder, "--model", model, "--input", input,
                         "--output", outside("y.npy"), "--threads", threads, "--repeat", "2", "--json"});
    INFO(result.output);
    REQUIRE(result.succeeded());
    const inference::Network network = inference::read_timm(model, images.extents()).network;
    const Tensor<float, 4> expected = evaluate(network, images)[network.output()];
    const Array actual = read_npy(outside("y.npy"));
    REQUIRE(actual.shape == std::vector{2, 3});
    for (long i = 0; i < expected.size(); ++i)
      CHECK(actual.values[i] == Approx(expected.data()[i]).margin(1e-4));
    Json object = parse_json<Json>(object_in(result.output));
    CHECK(object["top"][0]["index"] ==
          std::max_element(expected.begin(), expected.begin() + 3) - expected.begin());
    return object;
  }

  std::string refusal(const std::string& name, const std::vector<std::string>& environment = {}) const {
    const ProcessResult result = run({"run", "infer", "--model", name, "--input", input}, environment);
    CHECK(result.exit_code == 2);
    return result.output;
  }

  fs::path model = outside("tiny");
  fs::path input = outside("x.npy");
  Tensor<float, 4> images = Random(2).tensor<4>({2, 3, 37, 45});
};

std::set<std::string> methods_in(const Json& object) {
  std::set<std::string> methods;
  for (const Json& step : object["steps"]) methods.insert(step["method"].get<std::string>());
  return methods;
}

TEST_CASE("run infer needs only conv_layer, and says so") {
  const InferFixture fixture;
  REQUIRE_SAYS(fixture.run({"run", "infer", "--model", fixture.model, "--input", fixture.input}).output,
               "must pass first: conv_layer");
  fixture.solve("conv_layer");
  CHECK(methods_in(fixture.verified(fixture.work(), "1")) ==
        std::set<std::string>{"add", "batch_norm", "clip", "conv_layer", "pool"});

  write_image(fixture.outside("grey.png"), {Tensor<float, 3>({1, 50, 70}, 0.5F)});
  const std::string text =
      fixture.run({"run", "infer", "--model", fixture.model, "--input", fixture.outside("grey.png")}).output;
  for (const char* part :
       {"  cat\n", "of peak", "tiny.layers.svg", "once they pass: memory_plan, cpu_winograd"})
    REQUIRE_SAYS(text, part);
}

TEST_CASE("the solutions use every method, allocate nothing, and keep the arena near the live peak") {
  const InferFixture fixture;
  for (const char* name : {"memory_plan", "cpu_winograd", "fold_batch_norm", "fuse", "pooling", "pointwise",
                           "strided", "depthwise", "schedule"})
    fixture.solve(name);
  for (const char* threads : {"1", "3"}) {
    const Json object = fixture.verified(fixture.work(), threads);
    CHECK(methods_in(object) ==
          std::set<std::string>{"depthwise", "pointwise", "pooling", "reorder", "strided", "winograd"});
    CHECK(object["allocations"] == 0);
    CHECK(object["arena_bytes"].get<double>() <= 1.1 * object["peak_bytes"].get<double>());
  }
}

TEST_CASE("a damaged model is refused with its cause") {
  const InferFixture fixture;
  REQUIRE_SAYS(fixture.refusal("resnet19"), "mobilenetv2, resnet18, resnet50");
  const fs::path weights = fixture.model / "model.safetensors";
  const std::string bytes = read_file(weights);
  for (const std::size_t size : {0UL, 100UL, bytes.size() - 1}) {
    write_file(weights, bytes.substr(0, size));
    REQUIRE_SAYS(fixture.refusal(fixture.model), "cut short");
  }
  write_file(weights, "version https://git-lfs.github.com/spec/v1\n");
  REQUIRE_SAYS(fixture.refusal(fixture.model), "git lfs pull");
  write_file(fixture.model / "config.json", R"({"architecture": "vit_small"})");
  REQUIRE_SAYS(fixture.refusal(fixture.model), "export any other network to ONNX");
}

TEST_CASE("a download is kept only if it has the right hash") {
  const InferFixture fixture;
  const ScratchFolder mirror;
  const std::vector<std::string> environment{"HF_ENDPOINT=file://" + mirror.path().string(),
                                             "CONVLAB_CACHE=" + fixture.outside("cache").string()};
  REQUIRE_SAYS(fixture.refusal("resnet18", environment), "cannot download");
  write_if_changed(
      mirror.path() / "timm/resnet18.a1_in1k/resolve/491b427b45c94c7fb0e78b5474cc919aff584bbf/config.json",
      std::string(755, ' '));
  REQUIRE_SAYS(fixture.refusal("resnet18", environment), "does not have the expected SHA-256");
  CHECK(fs::is_empty(fixture.outside("cache") / "models/timm/resnet18.a1_in1k"));
}

TEST_CASE("a picture is shrunk to its shorter side, and its middle is kept") {
  // The left and right quarters are black, and the middle half is white.
  Image image{Tensor<float, 3>({3, 40, 160})};
  for_each_index(image.colour.extents(), [&](const Extents<3>& at) {
    image.colour.view().at(at) = at[2] >= 40 && at[2] < 120 ? 1 : 0;
  });
  const Tensor<float, 4> input =
      inference::prepare_picture(image, {1, true, {0, 0.5, 1}, {1, 0.25, 1}}, {1, 3, 10, 10});
  for_each_index(input.extents(), [&](const Extents<4>& at) {
    CHECK(input.view().at(at) == std::array{1.0F, 2.0F, 0.0F}[at[1]]);
  });
}

}  // namespace convlab::run_infer_test
