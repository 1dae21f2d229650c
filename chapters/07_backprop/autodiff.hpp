/// @file
/// The contract of chapter 7's automatic differentiation.
#pragma once

#include "graph/computation.hpp"
#include "tensor/fault.hpp"

namespace convlab::backprop {

/// Appends the backward pass to a forward computation.
///
/// The forward commands are of the kinds `input`, `copy`, `add`, `sum` and `propagate`, and last comes the
/// one `output`. They keep to these rules:
///
/// - A matrix is complete before any of it is read, and each matrix leads to the output.
/// - An `add` or a `sum` goes to cells that a `copy` has set. No other cell is written twice.
/// - The output depends on some weights.
///
/// Leave those commands as they are, and append:
///
/// 1. An `input` to a new matrix of the output's shape. The user puts the output's gradient there.
/// 2. Commands that give a `backprop`, with `updates_model`, to each `propagate` whose component has weights.
///
/// Write only to matrices that you declare. Emit no `allocate` and no `free`: those are added for you. A new
/// matrix is undefined until you write it. A backprop adds to its target or overwrites it, as its component's
/// `backward.adds` says.
///
/// **Budget:** only a component that `has_weights` is updated. A backprop is given its input only if the
/// component `needs_input`, and its output only if it `needs_output`. No gradient is made for a matrix that
/// depends on no weights. So the first layer's backprop has an empty target.
graph::Computation autodiff(const graph::Computation& forward);

}  // namespace convlab::backprop
