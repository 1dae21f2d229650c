// The host's side of opencl_winograd.
#pragma once

#include "08_libraries/kernel_sizes.hpp"
#include "conv/convolution.hpp"
#include "opencl/job.hpp"
#include "tests/08_libraries/hosts.hpp"

namespace convlab::libraries {

template <class T, std::size_t Rank>
std::string dense_bytes(View<T, Rank> array) {
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T)};
}

// One layer, as one build of the file.
struct WinogradJob {
  WinogradJob(const ConvShape& layer, KernelSizes chosen, bool has_relu)
      : shape(layer),
        sizes(chosen),
        output(outputs_of_3x3(shape)),
        tiles(tiles_in(output)),
        padded_tiles(rounded_up(tiles, sizes.tiles)),
        padded_filters(rounded_up(shape.K, sizes.vectors * sizes.width)) {
    const std::initializer_list<std::pair<const char*, int>> options{
        {"IMAGES", shape.N},
        {"CHANNELS", shape.C},
        {"FILTERS", shape.K},
        {"PADDED_FILTERS", padded_filters},
        {"TILES", tiles},
        {"PADDED_TILES", padded_tiles},
        {"INPUT_HEIGHT", shape.input[1]},
        {"INPUT_WIDTH", shape.input[2]},
        {"OUTPUT_HEIGHT", output[2]},
        {"OUTPUT_WIDTH", output[3]},
        {"PAD_TOP", shape.window.rows.pad_before},
        {"PAD_LEFT", shape.window.cols.pad_before},
        {"ITEM_TILES", sizes.tiles},
        {"ITEM_VECTORS", sizes.vectors},
        {"VEC_SIZE", sizes.width}};
    for (const auto& [name, value] : options)
      job.options.append(" -D").append(name).append("=").append(std::to_string(value));
    if (has_relu) job.options += " -DHAS_RELU";
    job.output_element_bytes = sizeof(float);
  }

  Extents<3> transformed_extents() const { return {36, padded_tiles, shape.C}; }
  Extents<3> products_extents() const { return {36, padded_tiles, padded_filters}; }

  // Each adds its result as the last buffer, full of `fill`, and returns that.
  opencl::KernelArgument transform_input(const opencl::KernelArgument& input, float fill) {
    return launch("transform_input", {input}, "transformed", element_count(transformed_extents()), fill,
                  {shape.C, padded_tiles});
  }

  opencl::KernelArgument multiply(const opencl::KernelArgument& transformed,
                                  const opencl::KernelArgument& weights, float fill) {
    return launch("multiply", {transformed, weights}, "products", element_count(products_extents()), fill,
                  {padded_filters / (sizes.vectors * sizes.width), padded_tiles / sizes.tiles, 36});
  }

  opencl::KernelArgument transform_output(const opencl::KernelArgument& products,
                                          const opencl::KernelArgument& bias, float fill) {
    return launch("transform_output", {products, bias}, "output", element_count(output), fill,
                  {shape.K, tiles});
  }

  // All three.
  void whole_layer(View<const float, 5> input, View<const float, 5> filter, View<const float, 1> bias,
                   float fill) {
    const opencl::KernelArgument weights =
        job.add("weights", dense_bytes(device_filters(as_layer(filter), padded_filters).view()));
    const opencl::KernelArgument added = job.add("bias", dense_bytes(bias));
    transform_output(multiply(transform_input(job.add("input", dense_bytes(input)), fill), weights, fill),
                     added, fill);
  }

  opencl::KernelArgument launch(const char* kernel, std::vector<opencl::KernelArgument> arguments,
                                const char* result, long elements, float fill,
                                const std::vector<int>& range) {
    arguments.push_back(job.add(result, opencl::bytes_of(std::vector(elements, fill))));
    job.launches.push_back({kernel, arguments, {range.begin(), range.end()}});
    return arguments.back();
  }

  ConvShape shape;
  KernelSizes sizes;
  Extents<4> output;
  int tiles;
  int padded_tiles;
  int padded_filters;
  opencl::Job job;
};

}  // namespace convlab::libraries
