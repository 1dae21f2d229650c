#include "conv/algorithm.hpp"
#include "remote/two_callers.hpp"
#include "tests/08_libraries/blocked_layout.hpp"
#include "tests/08_libraries/hosts.hpp"

namespace convlab::libraries {
namespace {

// A layer that has been prepared, with its arrays in the blocked layout.
struct ReadyLayer {
  ReadyLayer(const ConvShape& shape, View<const float, 5> filter, View<const float, 1> plain_bias)
      : input(blocked_extents({shape.N, shape.C, shape.input[1], shape.input[2]})),
        output(blocked_extents(outputs_of_3x3(shape)), __builtin_nanf("")),
        bias(padded_bias(plain_bias)),
        padding(padding_of(shape.window)),
        prepared(prepare(as_layer(filter), {shape.N, output.extent(2), output.extent(3)})) {}

  void run(int threads) { cpu_winograd(input, prepared, bias, padding, threads, output); }

  void run(const ConvCall& call) {
    to_blocks(as_layer(call.input), input, call.team.threads);
    run(call.team.threads);
    from_blocks(output, as_layer(call.output), call.team.threads);
  }

  Tensor<float, 5> input;
  Tensor<float, 5> output;
  Tensor<float, 1> bias;
  Padding padding;
  Prepared prepared;
};

std::optional<ReadyLayer> ready;
Prepared kept;

void prepare_layer(ConvShape shape, View<const float, 5> filter, View<const float, 1> bias, int /*threads*/) {
  ready.emplace(shape, filter, bias);
}

// On the last input again, with no change of layout.
void repeat(Team team) {
  ready.value().run(team.threads);
}

// Whoever has not called "prepare" pays for it each time.
constexpr auto as_algorithm = [](const auto& call) {
  if (ready) return ready->run(call);
  ReadyLayer(call.shape(), call.filter, call.bias).run(call);
};

void keep_prepared(View<const float, 4> filter, Extents<3> outputs) {
  kept = prepare(filter, outputs);
}

void run_kept(Blocked<const float> input, View<const float, 1> bias, Padding padding, int threads,
              Blocked<float> output) {
  cpu_winograd(input, kept, bias, padding, threads, output);
}

bool two_callers() {
  constexpr int all = block_channels;
  const Prepared prepared = prepare(Tensor<float, 4>({all, all, 3, 3}, 1), {1, 6, 6});
  const Tensor<float, 1> bias(Extents<1>{all});
  return keeps_callers_apart([&](float value) {
    const Tensor<float, 5> input({1, 1, 8, 8, all}, value);
    Tensor<float, 5> output({1, 1, 6, 6, all});
    cpu_winograd(input, prepared, bias, {}, 1, output);
    return output;
  });
}

}  // namespace

CONVLAB_ADAPTER(OFFER(keep_prepared), OFFER(two_callers), offer("cpu_winograd", run_kept),
                offer("prepare", prepare_layer), OFFER(repeat), offer_algorithm(as_algorithm))

}  // namespace convlab::libraries
