// Two ways to test a gradient.
#include <algorithm>
#include <cmath>

#include "07_backprop/backprop.hpp"
#include "tensor/random.hpp"

namespace convlab::backprop {
namespace {

Vector random_vector(int size, Random& random) {
  Vector vector(size);
  for (double& entry : vector) entry = random.uniform();
  return vector;
}

// A dot product, and what it would be if nothing cancelled. Its rounding error follows the second.
struct Dot {
  double value = 0;
  double magnitude = 0;
};

Dot dot(const Vector& a, const Vector& b) {
  Dot sum;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum.value += a[i] * b[i];
    sum.magnitude += std::abs(a[i] * b[i]);
  }
  return sum;
}

}  // namespace

Vector numerical_gradient(const Function& f, const Vector& x, double step) {
  Vector gradient(x.size());
  Vector moved = x;
  for (std::size_t i = 0; i < x.size(); ++i) {
    moved[i] = x[i] + step;
    const double above = f(moved);
    moved[i] = x[i] - step;
    const double below = f(moved);
    moved[i] = x[i];
    gradient[i] = (above - below) / (2 * step);
  }
  return gradient;
}

bool is_gradient(const Function& f, const Vector& x, const Vector& claimed) {
  // The errors of truncation, h², and of rounding, 10⁻¹⁶ / h, are equal near this step.
  const Vector measured = numerical_gradient(f, x, 1e-5);
  double largest = 0;
  for (const double slope : measured) largest = std::max(largest, std::abs(slope));
  // A slope near 0 is measured no more finely than the others, so all share one limit.
  const double limit = 1e-6 * largest;
  for (std::size_t i = 0; i < x.size(); ++i) {
    // Every comparison with NaN is false, so ask whether it is near, and not whether it is far.
    if (!(std::abs(claimed[i] - measured[i]) <= limit)) return false;
  }
  return true;
}

bool is_adjoint(const LinearMap& forward, const LinearMap& backward, int inputs, int outputs) {
  // A wrong entry (i, j) moves one side by its error times x[j] * y[i]. With random vectors, such terms have
  // next to no chance of cancelling.
  Random random(1);
  const Vector x = random_vector(inputs, random);
  const Vector y = random_vector(outputs, random);
  const Dot there = dot(forward(x), y);
  const Dot back = dot(x, backward(y));
  return std::abs(there.value - back.value) <= 1e-12 * (there.magnitude + back.magnitude);
}

}  // namespace convlab::backprop
