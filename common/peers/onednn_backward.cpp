#include "peers/onednn_backward.hpp"

#include <oneapi/dnnl/dnnl.hpp>

namespace convlab {

LayerGradients onednn_gradients(View<const float, 4> input, View<const float, 4> filter,
                                View<const float, 4> output_gradient, Window window, int groups) {
  using dnnl::memory;
  const auto [K, group_channels, R, S] = filter.extents();
  const auto images = [](Extents<4> extents) {
    return memory::desc({extents.begin(), extents.end()}, memory::data_type::f32, memory::format_tag::nchw);
  };
  const memory::desc inputs = images(input.extents());
  const memory::desc outputs = images(output_gradient.extents());
  const memory::desc filters({groups, K / groups, group_channels, R, S}, memory::data_type::f32,
                             memory::format_tag::goihw);
  const memory::desc biases({K}, memory::data_type::f32, memory::format_tag::x);

  const auto [rows, cols] = window;
  const memory::dims strides{rows.stride, cols.stride};
  const memory::dims gaps{rows.dilation - 1, cols.dilation - 1};  // oneDNN counts the elements between taps.
  const memory::dims before{rows.pad_before, cols.pad_before};
  const memory::dims after{rows.pad_after, cols.pad_after};
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  constexpr auto direct = dnnl::algorithm::convolution_direct;
  constexpr auto training = dnnl::prop_kind::forward_training;
  using Forward = dnnl::convolution_forward;
  using Data = dnnl::convolution_backward_data;
  using Weights = dnnl::convolution_backward_weights;
#if DNNL_VERSION_MAJOR >= 3
  const Forward::primitive_desc forward(engine, training, direct, inputs, filters, biases, outputs, strides,
                                        gaps, before, after);
  const Data::primitive_desc data(engine, direct, inputs, filters, outputs, strides, gaps, before, after,
                                  forward);
  const Weights::primitive_desc weights(engine, direct, inputs, filters, biases, outputs, strides, gaps,
                                        before, after, forward);
#else
  const Forward::primitive_desc forward(
      {training, direct, inputs, filters, biases, outputs, strides, gaps, before, after}, engine);
  const Data::primitive_desc data({direct, inputs, filters, outputs, strides, gaps, before, after}, engine,
                                  forward);
  const Weights::primitive_desc weights(
      {direct, inputs, filters, biases, outputs, strides, gaps, before, after}, engine, forward);
#endif

  LayerGradients gradients{Tensor<float, 4>(input.extents()), Tensor<float, 4>(filter.extents()),
                           Tensor<float, 1>({K})};
  const auto at = [&](const memory::desc& layout, const float* elements) {
    return memory(layout, engine, const_cast<float*>(elements));
  };
  dnnl::stream stream(engine);
  Data(data).execute(stream, {{DNNL_ARG_DIFF_DST, at(outputs, output_gradient.data())},
                              {DNNL_ARG_WEIGHTS, at(filters, filter.data())},
                              {DNNL_ARG_DIFF_SRC, at(inputs, gradients.input.data())}});
  Weights(weights).execute(stream, {{DNNL_ARG_DIFF_DST, at(outputs, output_gradient.data())},
                                    {DNNL_ARG_SRC, at(inputs, input.data())},
                                    {DNNL_ARG_DIFF_WEIGHTS, at(filters, gradients.filter.data())},
                                    {DNNL_ARG_DIFF_BIAS, at(biases, gradients.bias.data())}});
  stream.wait();
  return gradients;
}

}  // namespace convlab
