// Chapter 5's matrix products, on one thread: dense ones and the tensor product beside OpenBLAS, and sparse
// ones beside our own dense one. Counters are milliseconds.
#include <algorithm>

#include "benchmarks/ratios.hpp"
#include "benchmarks/solutions.hpp"
#include "benchmarks/turns.hpp"
#include "conv/layer_set.hpp"
#include "peers/openblas.hpp"
#include "tensor/random.hpp"
#include "tests/05_gemm/sparse_calls.hpp"

namespace convlab {
namespace {

using In = View<const float, 2>;
using Out = View<float, 2>;
using Stacked = void(In M, View<const float, 3> P, In N, View<float, 3> A);

Ratios ratios;
Chart slices_chart{"The tensor product, m = n = 1024", {"p"}, {"speed, against slice by slice"}};
Chart sparse_chart{"256 filters of 256×3×3, on 28×28 outputs",
                   {"weights that are not 0, %", true},
                   {"speed, against the dense product", true}};

const LoadedModule& products() {
  static const LoadedModule module = [] {
    const Course course(course_folder("chapters"));
    Recipe recipe = fast_recipe({&course.select_one("blocked_gemm"), &course.select_one("tensor_product"),
                                 &course.select_one("sparse")},
                                course_folder("solutions"));
    recipe.adapter = course_folder("solutions").parent_path() / "benchmarks/adapters/products.cpp";
    recipe.needs.push_back(openblas_recipe().needs.front());
    return LoadedModule(recipe);
  }();
  return module;
}

// A product, as a layer of 1×1 filters, which the oracle can verify.
struct Product {
  explicit Product(const ConvShape& shape)
      : problem(random_convolution(shape, false, random)), output(shape.output_extents()) {}

  In a() const { return {problem.filter.data(), {problem.filter.extent(0), problem.filter.extent(1)}}; }
  In b() const { return {problem.input.data(), {a().extent(1), static_cast<int>(output[0][0].size())}}; }
  Out c() { return {output.data(), {a().extent(0), b().extent(1)}}; }

  Random random{1};
  Convolution problem;
  Tensor<float, 5> output;
};

void time_dense(benchmark::State& state, const std::string& label, const ConvShape& shape) {
  Product product(shape);
  const auto ours = products().function<void(In, In, Out)>("blocked_gemm");
  const Turns runners{{"blocked_gemm", [&] { ours(product.a(), product.b(), product.c()); }},
                      {"OpenBLAS", [&] { openblas_gemm(product.a(), product.b(), product.c()); }}};
  verify(runners, product.problem, product.output);
  const auto best = take_turns(state, runners);
  state.counters["GFLOP/s"] = shape.operations() / best.at("blocked_gemm") / 1e9;
  ratios.add("blocked_gemm / OpenBLAS, " + label, best.at("OpenBLAS") / best.at("blocked_gemm"));
}

void time_slices(benchmark::State& state, int p) {
  constexpr int side = 1024;
  Random random(1);
  const auto M = random.tensor<2>({side, p});
  const auto P = random.tensor<3>({p, p, p});
  const auto N = random.tensor<2>({p, side});
  Tensor<float, 2> by_n({p, side});
  Tensor<float, 3> A({p, side, side});
  products().function<void(In)>("pack_n")(N);
  const auto stacked = [&](const char* name) {
    return [&, work = products().function<Stacked>(name)] { work(M, P, N, A); };
  };
  const auto slice_by_slice = [&] {
    for (int i = 0; i < p; ++i) {
      openblas_gemm(P[i], N, by_n);
      openblas_gemm(M, by_n, A[i]);
    }
  };
  const Turns runners{{"stacked, packed once", stacked("stacked_on_ours")},
                      {"stacked, on OpenBLAS", stacked("stacked_on_openblas")},
                      {"slice by slice", slice_by_slice}};
  slice_by_slice();
  const Tensor<float, 3> expected = A;
  for (const auto& [name, work] : runners) {
    std::ranges::fill(A, unwritten());
    work();
    if (!std::ranges::equal(A, expected, [](float a, float b) { return is_close(a, b, 1e-4); }))
      throw std::runtime_error(name + " differs");
  }
  const auto best = take_turns(state, runners);
  for (const auto& [name, work] : runners)
    slices_chart.add(name, p, best.at("slice by slice") / best.at(name));
  if (p == 4 || p == 20)
    ratios.add(fmt::format("packed once / slice by slice, p = {}", p),
               best.at("slice by slice") / best.at("stacked, packed once"));
}

void time_sparse(benchmark::State& state, int percent) {
  Product product(Layer{"", 256, 28}.as_gemm());
  for (float& weight : product.problem.filter) weight = product.random.integer(0, 99) < percent ? weight : 0;
  products().function<void(In)>("store_filters")(product.a());
  const auto dense = products().function<void(In, In, Out)>("blocked_gemm");
  const auto sparse = products().function<void(gemm::Storage, In, Out)>("multiply_stored");
  const Turns runners{{"CSR", [&] { sparse(gemm::Storage::csr, product.b(), product.c()); }},
                      {"dictionary", [&] { sparse(gemm::Storage::dictionary, product.b(), product.c()); }},
                      {"dense", [&] { dense(product.a(), product.b(), product.c()); }}};
  verify(runners, product.problem, product.output);
  const auto best = take_turns(state, runners);
  for (const auto& [name, work] : runners) sparse_chart.add(name, percent, best.at("dense") / best.at(name));
}

}  // namespace
}  // namespace convlab

int main(int argc, char** argv) try {
  using namespace convlab;
  benchmark::Initialize(&argc, argv);
  set_up_openblas();
  benchmark::AddCustomContext("OpenBLAS", openblas_get_config());
  add_case("dense/1024x1024x1024", 60, time_dense, "1024³", ConvShape{1, 1024, 1024, {1, 1, 1024}});
  for (const Layer& layer : layer_set)
    add_case("dense/" + layer.name(), 60, time_dense, "the layer set", layer.as_gemm());
  for (const int p : {4, 6, 8, 12, 16, 20}) add_case(fmt::format("slices/p:{}", p), 600 / p, time_slices, p);
  for (const int percent : {1, 2, 5, 10, 15, 20, 30, 50, 100})
    add_case(fmt::format("sparse/{}%", percent), 12, time_sparse, percent);
  benchmark::RunSpecifiedBenchmarks();
  ratios.print();
  save_plot(slices_chart, "slices.svg");
  save_plot(sparse_chart, "sparse.svg");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
