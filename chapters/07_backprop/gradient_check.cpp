// Two ways to test a gradient. Lesson: chapters/07_backprop/README.md, "Trust, but verify".
#include <cmath>

#include "07_backprop/backprop.hpp"
#include "tensor/random.hpp"

namespace convlab::backprop {

Vector numerical_gradient(const Function& f, const Vector& x, double step) {
  // TODO: for each variable, the slope between a point just above x and one just below.
  todo();
}

bool is_gradient(const Function& f, const Vector& x, const Vector& claimed) {
  // TODO: choose a step, and a tolerance that follows the size of the gradient.
  todo();
}

bool is_adjoint(const LinearMap& forward, const LinearMap& backward, int inputs, int outputs) {
  // TODO: compare <forward(x), y> with <x, backward(y)>. After `Random random(1);`, each random.uniform() is
  //       a new number from -1 to 1.
  todo();
}

}  // namespace convlab::backprop
