#include "peers/onednn.hpp"

#include <omp.h>

#include <oneapi/dnnl/dnnl.hpp>

namespace convlab {
namespace {

using Layout = dnnl::memory::format_tag;

dnnl::memory::desc describe(const Extents<5>& extents, Layout layout) {
  return {{extents[0], extents[1], extents[3], extents[4]}, dnnl::memory::data_type::f32, layout};
}

dnnl::convolution_forward::primitive_desc choose_kernel(const dnnl::engine& engine, const ConvShape& shape,
                                                        OneDnnMethod method) {
  const Extents<5> input = shape.input_extents();
  const Extents<5> filter{shape.K, shape.C, 1, shape.filter[1], shape.filter[2]};
  const Axis rows = shape.window.rows;
  const Axis cols = shape.window.cols;
  const auto make = [&](const auto&... arguments) -> dnnl::convolution_forward::primitive_desc {
#if DNNL_VERSION_MAJOR >= 3
    return {engine, arguments...};
#else
    return {dnnl::convolution_forward::desc(arguments...), engine};
#endif
  };
  return make(method == OneDnnMethod::winograd_for_training ? dnnl::prop_kind::forward_training
                                                            : dnnl::prop_kind::forward_inference,
              method == OneDnnMethod::direct ? dnnl::algorithm::convolution_direct
                                             : dnnl::algorithm::convolution_winograd,
              describe(input, Layout::any), describe(filter, Layout::any),
              dnnl::memory::desc({shape.K}, dnnl::memory::data_type::f32, Layout::x),
              describe(shape.output_extents(), Layout::any), dnnl::memory::dims{rows.stride, cols.stride},
              dnnl::memory::dims{rows.pad_before, cols.pad_before},
              dnnl::memory::dims{rows.pad_after, cols.pad_after});
}

}  // namespace

std::vector<OneDnnMethod> onednn_methods(const ConvShape& shape, int threads) {
  omp_set_num_threads(threads);
  std::vector<OneDnnMethod> methods{OneDnnMethod::direct};
  for (const auto method : {OneDnnMethod::winograd_for_inference, OneDnnMethod::winograd_for_training}) {
    try {
      choose_kernel({dnnl::engine::kind::cpu, 0}, shape, method);
      methods.push_back(method);
    } catch (const dnnl::error& error) {
      if (error.status != dnnl_unimplemented) throw;
    }
  }
  return methods;
}

struct OneDnnConvolution::State {
  int threads = 1;
  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  dnnl::memory plain_input, input, filter, bias, output, plain_output;
  dnnl::reorder reorder_input, reorder_output;
  dnnl::convolution_forward convolution;

  void fill(dnnl::memory& to, const dnnl::memory::desc& layout, const float* data) {
    dnnl::memory from(layout, engine, const_cast<float*>(data));
    dnnl::reorder(from, to).execute(stream, from, to);
    stream.wait();
  }
};

OneDnnConvolution::OneDnnConvolution(const ConvShape& shape, View<const float, 5> filter,
                                     View<const float, 1> bias, int threads, OneDnnMethod method)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.threads = threads;
  omp_set_num_threads(threads);
  const Extents<5> input{shape.N, shape.C, 1, shape.input[1], shape.input[2]};
  const auto kernel = choose_kernel(state.engine, shape, method);
  state.convolution = dnnl::convolution_forward(kernel);

  state.input = {kernel.src_desc(), state.engine};
  state.filter = {kernel.weights_desc(), state.engine};
  state.bias = {kernel.bias_desc(), state.engine};
  state.output = {kernel.dst_desc(), state.engine};
  state.fill(state.filter, describe(filter.extents(), Layout::oihw), filter.data());
  state.fill(state.bias, kernel.bias_desc(), bias.data());

  state.plain_input = {describe(input, Layout::nchw), state.engine, DNNL_MEMORY_NONE};
  state.plain_output = {describe(shape.output_extents(), Layout::nchw), state.engine, DNNL_MEMORY_NONE};
  state.reorder_input = {state.plain_input, state.input};
  state.reorder_output = {state.output, state.plain_output};
}

OneDnnConvolution::~OneDnnConvolution() = default;

void OneDnnConvolution::run(View<const float, 5> input, View<float, 5> output) {
  State& state = *state_;
  omp_set_num_threads(state.threads);
  state.plain_input.set_data_handle(const_cast<float*>(input.data()));
  state.plain_output.set_data_handle(output.data());
  state.reorder_input.execute(state.stream, state.plain_input, state.input);
  repeat();
  state.reorder_output.execute(state.stream, state.output, state.plain_output);
  state.stream.wait();
}

void OneDnnConvolution::repeat() {
  State& state = *state_;
  omp_set_num_threads(state.threads);
  state.convolution.execute(state.stream, {{DNNL_ARG_SRC, state.input},
                                           {DNNL_ARG_WEIGHTS, state.filter},
                                           {DNNL_ARG_BIAS, state.bias},
                                           {DNNL_ARG_DST, state.output}});
  state.stream.wait();
}

}  // namespace convlab
