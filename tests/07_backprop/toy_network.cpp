#include "tests/07_backprop/toy_network.hpp"

#include <cmath>
#include <set>

#include "graph/executor.hpp"

namespace convlab::backprop {
namespace {

using graph::Command, graph::Computation, graph::Kind, graph::Submatrix;

// The weights are affine's matrix, of which a narrower layer uses a corner, and then a gain for each column.
constexpr int widest = 4;
constexpr int first_gain = widest * widest;

template <class T>
void go_forwards(const std::string& name, const Vector& weights, View<const T, 2> input, View<T, 2> output) {
  for_each_index(output.extents(), [&](const Extents<2>& at) {
    double result = 0;
    if (name == "affine") {
      for (int c = 0; c < input.extent(1); ++c) result += weights[at[1] * widest + c] * input(at[0], c);
    } else {
      const double x = input.at(at);
      result = name == "gain"   ? weights[first_gain + at[1]] * x
               : name == "tanh" ? std::tanh(x)
               : name == "sine" ? std::sin(x)
                                : x / 2;
    }
    output.at(at) = static_cast<T>(result);
  });
}

class Toys : public graph::Network {
 public:
  Toys(const Computation& computation, const Vector& weights, const std::vector<Tensor<float, 2>>& inputs)
      : gradient(weights.size()), computation_(computation), weights_(weights), next_input_(inputs.begin()) {}

  void input(const Command& /*command*/, Target target) override {
    copy_elements((next_input_++)->view(), target);
  }
  void output(const Command& /*command*/, Source /*source*/) override {}
  void propagate(const Command& command, Source input, Target output) override {
    go_forwards(computation_.components[command.component].name, weights_, input, output);
  }

  void backprop(const Command& command, Source input, Source output, Source output_gradient,
                Target input_gradient) override {
    require_operands(command);
    const graph::Component& component = computation_.components[command.component];
    const std::string& name = component.name;
    const int columns = name == "affine" ? input.extent(1) : output_gradient.extent(1);
    Tensor<double, 2> sent({output_gradient.extent(0), columns});
    for_each_index(Extents<3>{sent.extent(0), columns, output_gradient.extent(1)}, [&](const Extents<3>& at) {
      const auto [row, c, k] = at;
      if (name != "affine" && c != k) return;
      const int weight = name == "affine" ? k * widest + c : first_gain + c;
      const double slope = component.has_weights ? weights_[weight]
                           : name == "tanh"      ? 1 - std::pow(output(row, k), 2)
                           : name == "sine"      ? std::cos(input(row, c))
                                                 : 0.5;
      sent(row, c) += slope * output_gradient(row, k);
      if (component.has_weights && command.updates_model)
        gradient[weight] += double{input(row, c)} * output_gradient(row, k);
    });
    for_each_index(input_gradient.extents(), [&](const Extents<2>& at) {
      input_gradient.at(at) =
          static_cast<float>(sent.view().at(at) + (component.backward.adds ? input_gradient.at(at) : 0));
    });
  }

  Vector gradient;

 private:
  void require_operands(const Command& command) const {
    const graph::Component& component = computation_.components[command.component];
    if (component.needs_input && command.sources[0].is_empty())
      throw BadBackprop{command.number, component.name + " needs its input, as the first source"};
    if (component.needs_output && command.sources[1].is_empty())
      throw BadBackprop{command.number, component.name + " needs its output, as the second source"};
    const auto fits = [](const Submatrix& given, const Submatrix& like) {
      return given.is_empty() ||
             (given.rows.size() == like.rows.size() && given.cols.size() == like.cols.size());
    };
    for (const Command& call : computation_.commands) {
      if (call.kind == Kind::propagate && call.component == command.component &&
          fits(command.target, call.sources[0]) && fits(command.sources[0], call.sources[0]) &&
          fits(command.sources[1], call.target) && fits(command.sources[2], call.target))
        return;
    }
    throw BadBackprop{command.number,
                      "the shapes are not those of " + component.name +
                          ". The sources are its input, its output and its output's gradient"};
  }

  const Computation& computation_;
  const Vector& weights_;
  std::vector<Tensor<float, 2>>::const_iterator next_input_;
};

}  // namespace

std::vector<graph::Component> toy_components() {
  constexpr graph::Behaviour sums{.adds = true};
  return {{.name = "affine", .backward = sums, .has_weights = true, .needs_input = true},
          {.name = "gain", .has_weights = true, .needs_input = true},
          {.name = "tanh", .needs_output = true},
          {.name = "sine", .backward = sums, .needs_input = true},
          {.name = "half"}};
}

Computation random_forward(Random& random, int layers) {
  Computation forward{.components = toy_components()};
  const int rows = random.integer(2, 3);
  std::vector<Submatrix> values;
  std::set<int> unread;
  const auto emit = [&](Kind kind, const Submatrix& target, const Submatrix& source = {}, int component = 0) {
    const bool scales = kind == Kind::copy || kind == Kind::add || kind == Kind::sum;
    forward.commands.push_back({kind,
                                target,
                                {source},
                                scales ? std::array{1.0F, 1.0F, 0.5F, -1.0F}.at(random.integer(0, 3)) : 1,
                                component});
    unread.erase(source.matrix);
  };
  const auto earlier = [&] { return values[random.integer(0, static_cast<int>(values.size()) - 1)]; };
  const auto columns = [](Submatrix part, int first) { return part.cols = {first, first + 2}, part; };
  const auto one_row = [&](Submatrix part) {
    const int row = random.integer(0, rows - 1);
    return part.rows = {row, row + 1}, part;
  };

  for (int layer = -1; layer < layers; ++layer) {
    const Submatrix made = forward.add_matrix(rows, widest);
    const int choice = layer == layers / 2 ? random.integer(0, 1) : random.integer(0, 8);
    if (layer < 0) {
      emit(Kind::input, made);
    } else if (choice < 5) {
      emit(Kind::propagate, made,
           choice == 0 && random.integer(0, 1) == 0 ? columns(earlier(), 1) : earlier(), choice);
    } else if (choice == 5) {
      for (const int first : {0, 2})
        emit(Kind::copy, columns(made, first), columns(earlier(), random.integer(0, 2)));
    } else {
      emit(Kind::copy, made, choice == 6 ? one_row(earlier()) : earlier());
      emit(choice == 7 ? Kind::sum : Kind::add, choice == 7 ? one_row(made) : made, earlier());
    }
    values.push_back(made);
    unread.insert(made.matrix);
  }
  // Whatever nothing has read goes into the output.
  const Submatrix output = forward.add_matrix(rows, widest);
  for (Kind kind = Kind::copy; !unread.empty(); kind = Kind::add)
    emit(kind, output, forward.whole(*unread.begin()));
  emit(Kind::output, {}, output);
  return forward;
}

ToyProblem::ToyProblem(const Computation& forward, Random& random)
    : forward_(forward), weights_(in_double(random.tensor<1>({first_gain + widest}))) {
  for (const Command& command : forward.commands) {
    if (command.kind != Kind::input && command.kind != Kind::output) continue;
    const Submatrix& data = command.kind == Kind::input ? command.target : command.sources[0];
    inputs_.push_back(random.tensor<2>({data.rows.size(), data.cols.size()}));
  }
}

Vector ToyProblem::outputs(const Vector& weights) const {
  std::vector<Tensor<double, 2>> matrices;
  matrices.reserve(forward_.matrices.size());
  for (const graph::Matrix& size : forward_.matrices) matrices.emplace_back(Extents<2>{size.rows, size.cols});
  const auto view = [&](const Submatrix& part) {
    return matrices[part.matrix]
        .view()
        .slice(0, part.rows.begin, part.rows.end)
        .slice(1, part.cols.begin, part.cols.end);
  };
  auto input = inputs_.begin();
  for (const Command& command : forward_.commands) {
    const View<double, 2> to = view(command.target);
    const View<const double, 2> from = view(command.sources[0]);
    if (command.kind == Kind::input) {
      copy_elements((input++)->view(), to);
    } else if (command.kind == Kind::propagate) {
      go_forwards(forward_.components[command.component].name, weights, from, to);
    } else if (command.kind != Kind::output) {
      // A copy goes to elements that are still 0. A side with one row uses that row each time.
      for_each_index(Extents<2>{std::max(to.extent(0), from.extent(0)), to.extent(1)},
                     [&](const Extents<2>& at) {
                       to(at[0] % to.extent(0), at[1]) += command.alpha * from(at[0] % from.extent(0), at[1]);
                     });
    }
  }
  const Tensor<double, 2>& result = matrices[forward_.commands.back().sources[0].matrix];
  return {result.begin(), result.end()};
}

Vector ToyProblem::true_gradient() const {
  return slopes([this](const Vector& weights) { return outputs(weights); }, weights_,
                in_double(inputs_.back()), 1e-6, 1e-6);
}

Vector ToyProblem::gradient_from(const Computation& training) const {
  Toys network(training, weights_, inputs_);
  graph::Executor(training, network).run();
  return network.gradient;
}

std::string ToyProblem::owner_of(std::size_t weight) {
  return weight < first_gain ? "affine" : "gain";
}

}  // namespace convlab::backprop
