#include "number/counted.hpp"
#include "number/rational.hpp"
#include "tensor/random.hpp"
#include "tests/judge/catch.hpp"

namespace convlab::number_test {

TEST_CASE("data by filter is counted apart from constants") {
  const Counted d(3, Origin::data);
  const Counted g(5, Origin::filter);
  counts = {};
  const Counted y = (d + d) * (g / 2) - 4 * (g * d);
  CHECK(static_cast<float>(y) == -45);
  CHECK(y.origin() == Origin::product);
  CHECK(counts.multiplications == 2);
  CHECK(counts.data_operations == 1);
  CHECK(counts.filter_operations == 1);
  CHECK(counts.product_operations == 2);
}

TEST_CASE("padding is free, and laundered values show") {
  const Counted d(3, Origin::data);
  const Counted g(5, Origin::filter);
  counts = {};
  CHECK((Counted(0) * g + d).origin() == Origin::data);
  CHECK(counts.filter_operations + counts.data_operations + counts.multiplications == 0);
  CHECK((d * g + static_cast<float>(d) * g).origin() == Origin::other);
  CHECK((d * g + static_cast<float>(d) * static_cast<float>(g)).origin() == Origin::other);
}

TEST_CASE("fractions are kept in lowest terms") {
  CHECK(to_string(Rational(6, -4)) == "-3/2");
  CHECK(to_string(Rational(0, -4)) == "0");
  CHECK(Rational(1, 6) + Rational(1, 3) == Rational(1, 2));
  CHECK(Rational(-1, 3) < Rational(-1, 4));
}

TEST_CASE("fractions obey the laws of a field") {
  Random random(1);
  const auto draw = [&] { return Rational(random.integer(-99, 99)) / random.integer(1, 99); };
  for (int trial = 0; trial < 500; ++trial) {
    const Rational a = draw();
    const Rational b = draw();
    const Rational c = draw();
    REQUIRE(a * (b - c) == a * b - a * c);
    if (b != 0) REQUIRE(a / b * b == a);
  }
}

TEST_CASE("a fraction never overflows in silence") {
  const Rational large = 1L << 40;
  CHECK(large * (1 / large) == 1);
  CHECK_THROWS_AS(large * large, Fault);
  CHECK_THROWS_AS(large / 0, Fault);
}

}  // namespace convlab::number_test
