// The weights' names and sizes give the depth and the widths, so one function serves a whole family.
#include "tools/convlab/verbs/run/infer/timm.hpp"

#include "inference/builder.hpp"
#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "system/process.hpp"
#include "tools/convlab/verbs/run/infer/safetensors.hpp"

namespace convlab::inference {
namespace {

constexpr float timm_epsilon = 1e-5F;
constexpr Clip relu6{0, 6};

class TimmBuilder {
 public:
  TimmBuilder(const fs::path& weights, const Extents<4>& input) : weights_(weights), builder_(input) {}

  Network resnet() {
    int x = layer("", "conv1", "bn1", 0, 2, relu);
    x = builder_.pool("maxpool", x, {.R = 3, .S = 3, .window = square_window(2, 1)});
    for (int stage = 1; stage <= 4; ++stage) {
      for (int i = 0; weights_.has(fmt::format("layer{}.{}.conv1.weight", stage, i)); ++i)
        x = residual_block(fmt::format("layer{}.{}.", stage, i), x, stage > 1 && i == 0 ? 2 : 1);
    }
    return classifier("fc", x);
  }

  Network mobilenet_v2() {
    constexpr std::array strides{1, 2, 2, 2, 1, 2, 1};
    int x = layer("", "conv_stem", "bn1", 0, 2, relu6);
    for (std::size_t stage = 0; stage < strides.size(); ++stage) {
      for (int i = 0; weights_.has(fmt::format("blocks.{}.{}.conv_dw.weight", stage, i)); ++i)
        x = inverted_block(fmt::format("blocks.{}.{}.", stage, i), x, i == 0 ? strides[stage] : 1);
    }
    return classifier("classifier", layer("", "conv_head", "bn2", x, 1, relu6));
  }

 private:
  // A convolution, its batch normalisation, and an activation if there is one.
  int layer(const std::string& block, const char* convolution, const char* norm, int x, int stride,
            Clip clip = {}) {
    Tensor<float, 4> filter = weights_.array(block + convolution + ".weight");
    const Window window = square_window(stride, filter.extent(2) / 2);
    const int groups = builder_.extents_of(x)[1] / filter.extent(1);
    x = builder_.convolution(block + convolution, x, std::move(filter), {}, window, groups);
    const auto numbers = [&](const char* name) { return weights_.vector(block + norm + name); };
    x = builder_.batch_norm(block + norm, x,
                            {numbers(".running_mean"), numbers(".running_var"), numbers(".weight"),
                             numbers(".bias"), timm_epsilon});
    return clip == Clip{} ? x : builder_.clip(block + norm + ".act", x, clip);
  }

  int residual_block(const std::string& block, int input, int stride) {
    int x = 0;
    if (weights_.has(block + "conv3.weight")) {
      x = layer(block, "conv2", "bn2", layer(block, "conv1", "bn1", input, 1, relu), stride, relu);
      x = layer(block, "conv3", "bn3", x, 1);
    } else {
      x = layer(block, "conv2", "bn2", layer(block, "conv1", "bn1", input, stride, relu), 1);
    }
    const int shortcut = weights_.has(block + "downsample.0.weight")
                             ? layer(block, "downsample.0", "downsample.1", input, stride)
                             : input;
    return builder_.clip(block + "act", builder_.add(block + "add", x, shortcut), relu);
  }

  int inverted_block(const std::string& block, int input, int stride) {
    int x = 0;
    if (weights_.has(block + "conv_pwl.weight")) {
      x = layer(block, "conv_dw", "bn2", layer(block, "conv_pw", "bn1", input, 1, relu6), stride, relu6);
      x = layer(block, "conv_pwl", "bn3", x, 1);
    } else {
      x = layer(block, "conv_pw", "bn2", layer(block, "conv_dw", "bn1", input, stride, relu6), 1);
    }
    return stride == 1 && builder_.extents_of(x) == builder_.extents_of(input)
               ? builder_.add(block + "add", x, input)
               : x;
  }

  Network classifier(const std::string& name, int x) {
    x = builder_.global_pool("global_pool", x, Pool::Reduction::average);
    return builder_.finish(
        builder_.convolution(name, x, weights_.array(name + ".weight"), weights_.vector(name + ".bias")));
  }

  Safetensors weights_;
  Builder builder_;
};

Preprocessing preprocessing_of(const nlohmann::json& settings, const fs::path& file) {
  const std::string interpolation = settings.at("interpolation");
  const Preprocessing how{settings.at("crop_pct"), interpolation == "bicubic", settings.at("mean"),
                          settings.at("std")};
  if (!how.is_bicubic && interpolation != "bilinear")
    throw InputError("{} asks for {} interpolation, and only bicubic and bilinear are known",
                     display_path(file), interpolation);
  if (settings.value("crop_mode", "center") != "center" || how.crop_share < 0.1 || how.crop_share > 1 ||
      std::ranges::min(how.deviation) <= 0)
    throw InputError("{} must have crop_mode center, a crop_pct from 0.1 to 1, and a positive std",
                     display_path(file));
  return how;
}

}  // namespace

TimmModel read_timm(const fs::path& folder, const std::optional<Extents<4>>& input) {
  const fs::path file = folder / "config.json";
  try {
    const auto config = parse_json(read_file(file, 16 * mebibyte));
    const std::string architecture = config.at("architecture");
    const bool is_resnet = Pattern(R"(resnet\d+|wide_resnet\d+_2|resnext\d+_\d+x\d+d)")
                               .match(architecture.substr(0, 100))
                               .has(0);
    if (!is_resnet && !architecture.starts_with("mobilenetv2_"))
      throw InputError(
          "{} is for {}. A folder may hold a ResNet, a ResNeXt or a MobileNetV2: export any other network to "
          "ONNX",
          display_path(file), architecture);
    const nlohmann::json& settings = config.at("pretrained_cfg");
    const Preprocessing how = preprocessing_of(settings, file);
    const auto [C, H, W] = settings.at("input_size").get<Extents<3>>();
    if (input && (*input)[1] != C)
      throw InputError("the input has {} channels, and the network reads {}", (*input)[1], C);
    TimmBuilder builder(folder / "model.safetensors", input.value_or(Extents<4>{1, C, H, W}));
    return {is_resnet ? builder.resnet() : builder.mobilenet_v2(), how,
            config.value("label_names", std::vector<std::string>{})};
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{} is not a timm config: {}", display_path(file), error.what());
  }
}

}  // namespace convlab::inference
