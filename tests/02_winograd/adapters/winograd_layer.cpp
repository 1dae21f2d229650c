#include "02_winograd/winograd.hpp"
#include "conv/algorithm.hpp"
#include "tests/02_winograd/solved_transforms.hpp"

namespace convlab::winograd {

constexpr auto as_algorithm = [](const auto& call) {
  winograd_layer(as_layer(call.input), as_layer(call.filter), solve_transforms(4, usual_points(4)),
                 padding_of(call.window), as_layer(call.output));
  call.add_bias();
};

CONVLAB_ADAPTER(OFFER_COUNTED(winograd_layer), offer_algorithm(as_algorithm))

}  // namespace convlab::winograd
