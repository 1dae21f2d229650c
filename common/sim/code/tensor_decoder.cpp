// mma, wmma and ldmatrix. A fragment's loads and stores become the plain accesses that a GPU makes for them,
// so they are checked and counted like any other.
#include <fmt/format.h>

#include <cstdio>

#include "sim/code/emitter.hpp"
#include "sim/code/machine_code.hpp"

namespace convlab::sim::engine {
namespace {

using Role = Fragment::Role;
using Registers = std::vector<Operand>;

// A row of one of ldmatrix's matrices.
constexpr int row_bytes = 16;

// One size of product that the tensor cores have, for one type of A and B.
struct Form {
  std::string_view family;
  std::string_view shape;
  Element element;  // s8 stands for u8 too.
  int capability;
};

// clang-format off
constexpr std::array<Form, 21> forms{{
    {"mma", "m16n8k8", Element::f16, 75},     {"mma", "m16n8k16", Element::f16, 80},
    {"mma", "m16n8k8", Element::bf16, 80},    {"mma", "m16n8k16", Element::bf16, 80},
    {"mma", "m16n8k4", Element::tf32, 80},    {"mma", "m16n8k8", Element::tf32, 80},
    {"mma", "m8n8k16", Element::s8, 75},      {"mma", "m16n8k16", Element::s8, 80},   {"mma", "m16n8k32", Element::s8, 80},
    {"mma", "m8n8k4", Element::f64, 80},
    {"wmma", "m16n16k16", Element::f16, 70},  {"wmma", "m32n8k16", Element::f16, 70},  {"wmma", "m8n32k16", Element::f16, 70},
    {"wmma", "m16n16k16", Element::bf16, 80}, {"wmma", "m32n8k16", Element::bf16, 80}, {"wmma", "m8n32k16", Element::bf16, 80},
    {"wmma", "m16n16k16", Element::s8, 72},   {"wmma", "m32n8k16", Element::s8, 72},   {"wmma", "m8n32k16", Element::s8, 72},
    {"wmma", "m16n16k8", Element::tf32, 80},  {"wmma", "m8n8k4", Element::f64, 80},
}};
// clang-format on

class TensorDecoder {
 public:
  TensorDecoder(const Opcode& opcode, const Operands& operands, Emitter& code)
      : opcode_(opcode), operands_(operands), code_(code) {
    for (const std::string& word : opcode.words) {
      if (std::sscanf(word.c_str(), "m%2dn%2dk%3d", &m_, &n_, &k_) >= 2) shape_ = word;
      if (const auto* name = std::ranges::find(element_names, word); name != element_names.end())
        types_.push_back(static_cast<Element>(name - element_names.begin()));
    }
  }

  void decode_product() {
    // wmma leaves out the types of A and B if they are half.
    if (types_.size() == 2 && opcode_.name() == "wmma")
      types_ = {types_[0], Element::f16, Element::f16, types_[1]};
    if (types_.size() != 4 || operands_.size() != 4) throw unknown_instruction(opcode_);
    require_form(types_[1]);
    const Target& target = code_.module.target;
    const int most_products = target.tensor.step_bytes / bytes_of(types_[1]);
    // wmma's tf32 is made of instructions of depth 4 on every GPU.
    const int step = opcode_.name() == "wmma" && types_[1] == Element::tf32 ? 4 : std::min(k_, most_products);
    const MatrixProduct product{fragment(Role::a, types_[1]), fragment(Role::b, types_[2]),
                                fragment(Role::c, types_[3]), fragment(Role::c, types_[0]),
                                opcode_.has("satfinite"),     step,
                                target.tensor.fraction_bits};
    Instruction made{.op = Op::product,
                     .target = static_cast<std::uint32_t>(code_.module.products.size()),
                     .out = results(0, product.d.registers()),
                     .issue = issue_of(product, target)};
    made.out.resize(product.d.registers());
    code_.module.products.push_back(product);
    converge(opcode_.name() == "wmma" ? "mma_sync" : "mma.sync");
    for (int operand = 1; const Fragment& each : {product.a, product.b, product.c}) {
      const Registers registers = sources(operand++, each);
      if (each.role != Role::c) show(each.role == Role::a ? "A" : "B", each, registers);
      made.in.insert(made.in.end(), registers.begin(), registers.end());
    }
    code_.emit(made);
    show("D = A·B + C", product.d, made.out);
    code_.tally(Tally::tensor_instructions, 1, made.out);
    code_.tally(Tally::tensor_multiply_adds, long{m_} * n_ * k_);
  }

  void decode_ldmatrix() {
    if (shape_ != "m8n8" || !opcode_.has("b16")) throw unknown_instruction(opcode_);
    code_.require_capability(75, opcode_, "ldmatrix");
    const int count = opcode_.has("x4") ? 4 : opcode_.has("x2") ? 2 : 1;
    const Registers registers = results(0, count);
    converge("ldmatrix");
    load_rows(code_.base_of(operands_.at(1)), operands_[1].value, registers, opcode_.has("trans"));
    for (std::size_t i = 0; i < registers.size(); ++i)
      show(fmt::format("matrix {}", i), {.role = opcode_.has("trans") ? Role::b : Role::a}, {registers[i]});
  }

  void decode_movmatrix() {
    code_.require_capability(75, opcode_, "movmatrix");
    converge("movmatrix");
    transpose(code_.source(operands_.at(1)), results(0, 1).front(), {Pipe::load_store, 1});
  }

  // wmma.load and wmma.store.
  void decode_transfer() {
    const bool is_load = opcode_.has("load");
    const Role role = opcode_.has("a") ? Role::a : opcode_.has("b") ? Role::b : Role::c;
    if (types_.size() != 1 || k_ == 0 || operands_.size() < 2) throw unknown_instruction(opcode_);
    if (role != Role::c) require_form(types_[0]);
    moved_ = fragment(role, types_[0]);
    is_row_major_ = opcode_.has("row");
    const int size = bytes_of(moved_.element);
    const int length = is_row_major_ ? moved_.columns : moved_.rows;
    const ptx::Operand& address = operands_[is_load ? 1 : 0];
    base_ = widened(code_.base_of(address));
    offset_ = address.value;
    stride_ = operands_.size() > 2 ? code_.source(operands_[2]) : code_.module.constant(length);
    converge(is_load ? "load_matrix_sync" : "store_matrix_sync");
    if (code_.module.purpose == Purpose::checking || code_.module.purpose == Purpose::stepping) {
      // A row of 8-bit elements is shorter than the 32 bytes that CUDA's guide asks for.
      code_.emit({.op = Op::matrix_address,
                  .target = static_cast<std::uint32_t>(std::min(32, size * length)),
                  .in = {base_, stride_},
                  .offset = offset_,
                  .size = static_cast<std::uint8_t>(size)});
    }
    const Registers registers = is_load ? results(0, moved_.registers()) : sources(1, moved_);
    is_load ? load_fragment(registers) : move_by_lanes(Op::store, registers);
    show(role == Role::a ? "A" : role == Role::b ? "B" : "C", moved_, registers);
  }

 private:
  Fragment fragment(Role role, Element element) const {
    return {role, element, role == Role::b ? k_ : m_, role == Role::a ? k_ : n_};
  }

  void require_form(Element element) const {
    const auto* form = std::ranges::find_if(forms, [&](const Form& each) {
      return each.family == opcode_.name() && each.shape == shape_ &&
             each.element == (element == Element::u8 ? Element::s8 : element);
    });
    if (form == forms.end() || opcode_.has("sp")) throw unknown_instruction(opcode_);
    code_.require_capability(form->capability, opcode_,
                             fmt::format("{} of shape {} in {}", opcode_.name(), shape_,
                                         element_names.at(static_cast<std::size_t>(element))));
  }

  // wmma has more registers for a fragment of halves than it needs, and repeats the elements in them.
  Operands listed(std::size_t operand, int needed) const {
    Operands list = members(operands_.at(operand));
    if (std::ssize(list) == needed || (std::ssize(list) > needed && opcode_.name() == "wmma")) return list;
    throw Unknown{fmt::format("Operand {} of {} has {} registers, and this form of it takes {}.", operand + 1,
                              opcode_.name(), list.size(), needed),
                  "nvcc would refuse it too."};
  }

  Registers results(std::size_t operand, int needed) {
    Registers registers;
    for (const ptx::Operand& each : listed(operand, needed))
      registers.push_back(code_.register_named(each.name));
    return registers;
  }

  Registers sources(std::size_t operand, const Fragment& of) {
    Registers registers;
    for (const ptx::Operand& each : listed(operand, of.registers()))
      registers.push_back(code_.source(each, element_names.at(static_cast<std::size_t>(of.element))));
    registers.resize(of.registers());
    return registers;
  }

  // The faithful program has shown that all the lanes come, by the time that the optimised one runs.
  void converge(const char* name) {
    if (code_.module.purpose == Purpose::checking || code_.module.purpose == Purpose::stepping)
      code_.emit({.op = Op::converge, .target = code_.module.name_index(name)});
  }

  void show(const std::string& name, const Fragment& shown, Registers registers) {
    if (code_.module.purpose != Purpose::stepping) return;
    registers.resize(shown.registers());
    code_.emit({.op = Op::show,
                .target = static_cast<std::uint32_t>(code_.module.matrices.size()),
                .in = registers});
    code_.module.matrices.push_back({name, shown});
  }

  Operand widened(Operand address) {
    return address.is_wide ? address
                           : code_.computed(Emitter::computation({{"cvt", "u64", "u32"}}, {address}));
  }

  void transpose(Operand from, Operand to, Issue issue = {}) {
    code_.emit(
        {.op = Op::compute, .operation = transpose_fragment(), .in = {from}, .out = {to}, .issue = issue});
  }

  void load_rows(Operand address, std::int64_t offset, const Registers& registers, bool is_transposed) {
    const Registers words{code_.temporary(false), code_.temporary(false), code_.temporary(false),
                          code_.temporary(false)};
    Instruction load = code_.access(Op::load, address, offset, 4, words);
    load.is_shared = load.loads_rows = true;
    if (registers.size() < 4) {
      Words bytes{};
      std::fill_n(bytes.begin(), 8 * registers.size(), row_bytes);
      load.is_selective = true;
      load.in.push_back(code_.module.constant(bytes));
    }
    code_.emit(load);
    code_.emit({.op = Op::compute, .operation = spread_rows(), .in = words, .out = registers});
    for (const Operand each : is_transposed ? registers : Registers{}) transpose(each, each);
    code_.tally(Tally::ldmatrix, 1, registers);
  }

  // The address of one element for each lane. A GPU's compiler works most of this out before the loop.
  template <class Position>
  Operand address_of(Position position_for) {
    const int size = bytes_of(moved_.element);
    Words lines;
    Words within;
    for (int lane = 0; lane < warp_size; ++lane) {
      const Fragment::Position position = position_for(lane);
      lines[lane] = size * (is_row_major_ ? position.row : position.column);
      within[lane] = size * (is_row_major_ ? position.column : position.row);
    }
    const Operand bytes = code_.computed(
        Emitter::computation({{"mad", "lo", "u32"}},
                             {code_.module.constant(lines), stride_, code_.module.constant(within)}),
        false);
    return code_.computed(Emitter::computation({{"add", "s64"}}, {base_, widened(bytes)}));
  }

  // Whether a lane's neighbouring elements are neighbours in memory too.
  bool is_in_order() const { return is_row_major_ != (moved_.role == Role::b); }

  void load_fragment(const Registers& all) {
    const Registers registers(all.begin(), all.begin() + moved_.registers());
    const int size = bytes_of(moved_.element);
    if (moved_.role != Role::c && size < 8 && (is_in_order() || size == 2) && !opcode_.has("global")) {
      const std::size_t to_shared =
          code_.jump(code_.computed(Emitter::computation({{"isspacep", "shared"}}, {base_}), false));
      move_by_lanes(Op::load, registers);
      const std::size_t to_end = code_.jump();
      code_.land(to_shared);
      load_by_rows(registers);
      code_.land(to_end);
    } else {
      move_by_lanes(Op::load, registers);
    }
    for (std::size_t i = registers.size(); i < all.size(); ++i)
      code_.emit(Emitter::computation({{"mov", size == 8 ? "b64" : "b32"}}, {registers[i % registers.size()]},
                                      {all[i]}));
  }

  // From shared memory, a GPU uses ldmatrix. Each register is one tile, of eight rows of 16 bytes.
  void load_by_rows(const Registers& registers) {
    for (int first = 0; first < std::ssize(registers); first += 4) {
      const int count = std::min(4, static_cast<int>(registers.size()) - first);
      const Operand address = address_of([&](int lane) {
        Fragment::Position start = moved_.position(0, (first + lane / 8 % count) * moved_.run());
        (is_row_major_ ? start.row : start.column) += lane % 8;
        return start;
      });
      load_rows(address, offset_, {registers.begin() + first, registers.begin() + first + count},
                !is_in_order());
    }
  }

  void move_by_lanes(Op op, const Registers& registers) {
    const int size = bytes_of(moved_.element);
    const auto move = [&](Operand address, int bytes, const Registers& values) {
      Instruction made = code_.access(op, address, offset_, bytes, values);
      made.is_float = moved_.element <= Element::f64 && bytes == size;
      code_.emit(made);
    };
    const auto own = [&](int index) {
      return address_of([&](int lane) { return moved_.position(lane, index); });
    };
    for (int index = 0; index < moved_.count(); index += moved_.run()) {
      const auto first = registers.begin() + index / moved_.packing();
      if (is_in_order()) {
        move(own(index), std::max(size, 4), {first, first + moved_.run() / moved_.packing()});
      } else if (size == 2) {
        // The lanes move the tile's transpose, two elements at a time.
        const Fragment::Position start = moved_.position(0, index);
        const Operand address = address_of([&](int lane) {
          const Fragment::Position within = moved_.position(lane, 0);
          return Fragment::Position{start.row + within.column, start.column + within.row};
        });
        const Operand transposed = code_.temporary(false);
        if (op == Op::store) transpose(*first, transposed, {Pipe::load_store, 1});
        move(address, 4, {transposed});
        if (op == Op::load) transpose(transposed, *first, {Pipe::load_store, 1});
      } else if (size == 1) {
        Operand packed = code_.module.constant(0);
        for (int byte = 0; byte < 4; ++byte) {
          const Operand value = code_.temporary(false);
          move(own(index + byte), 1, {value});
          const Registers in{value, packed, code_.module.constant(Bits{8} * byte), code_.module.constant(8)};
          code_.emit(Emitter::computation({{"bfi", "b32"}}, in, {packed = *first}));
        }
      } else {
        for (int i = 0; i < moved_.run(); ++i) move(own(index + i), size, {first[i]});
      }
    }
  }

  const Opcode& opcode_;
  const Operands& operands_;
  Emitter& code_;
  std::string shape_;
  int m_ = 0;
  int n_ = 0;
  int k_ = 0;
  std::vector<Element> types_;

  // Of a load or a store.
  Fragment moved_;
  bool is_row_major_ = true;
  Operand base_;
  std::int64_t offset_ = 0;
  Operand stride_;
};

}  // namespace

bool decode_tensor_cores(const Opcode& opcode, const Operands& operands, Emitter& code) {
  const std::string& name = opcode.name();
  if (name == "wgmma" || name == "tcgen05") {
    throw Unknown{lacking(name + ", the tensor-core instructions of Hopper and later GPUs").message,
                  "It has mma.sync and wmma, which those GPUs run too."};
  }
  if (name != "mma" && name != "wmma" && name != "ldmatrix" && name != "movmatrix") return false;
  TensorDecoder decoder(opcode, operands, code);
  if (name == "ldmatrix") {
    decoder.decode_ldmatrix();
  } else if (name == "movmatrix") {
    decoder.decode_movmatrix();
  } else if (opcode.has("load") || opcode.has("store")) {
    decoder.decode_transfer();
  } else {
    decoder.decode_product();
  }
  return true;
}

}  // namespace convlab::sim::engine
