// The simulator's built-in functions against a real device's, on the same kernels and seeded data.
#include <fmt/format.h>

#include <cmath>

#include "tensor/random.hpp"
#include "tests/project/support/kernel_file.hpp"

namespace convlab::built_ins_full_test {

using Texts = std::vector<std::string>;

constexpr int work_items = 96;
constexpr std::size_t slot_bytes = 128;  // The widest vector.

struct Type {
  std::string name;
  std::string mask;  // The signed integer of its size.
  int width;         // Each type is tried as a scalar and at one width.
};

const std::vector<Type> integers{{"char", "char", 16},   {"uchar", "char", 3}, {"short", "short", 8},
                                 {"ushort", "short", 2}, {"int", "int", 4},    {"uint", "int", 3},
                                 {"long", "long", 2},    {"ulong", "long", 4}};
const std::vector<Type> reals{{"float", "int", 4}, {"double", "long", 3}};

// Random bits, in which runs of zeros and ones make the edge values of every size.
std::string integer_data(Random& random) {
  std::string bytes;
  while (bytes.size() < work_items * slot_bytes) {
    const int kind = random.integer(0, 5);
    std::string word(std::size_t{1} << random.integer(0, 3), kind % 2 == 0 ? '\0' : '\xFF');
    if (kind / 2 == 1) word.back() ^= '\x80';
    for (char& byte : word) byte = kind >= 4 ? static_cast<char>(random.integer(0, 255)) : byte;
    bytes += word;
  }
  return bytes;
}

// Ties, and numbers of every size from below the smallest half to past the largest long.
template <class T>
std::string real_data(Random& random, bool is_modest) {
  std::vector<T> values(work_items * slot_bytes / sizeof(T));
  for (T& value : values) {
    const int power = is_modest ? 2 : random.integer(-28, random.integer(0, 3) == 0 ? 66 : 17);
    value = std::ldexp(T{random.uniform()} + T{random.uniform()} * T{0x1p-26}, power);
    if (!is_modest && random.integer(0, 3) == 0)
      value = static_cast<T>(random.integer(-600, 600)) / 2 + T{0.25} * (random.integer(0, 9) == 0);
  }
  return opencl::bytes_of(values);
}

// In an expression, a, b and c are values of the type; # is their width, T their type and M its mask.
std::string kernel_for(const Type& type, const Texts& expressions, Texts& written) {
  std::string text = fmt::format(
      "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nkernel void each(global {0}* x, global {0}* y, global "
      "{0}* z, global uchar* out) {{\nconst size_t i = get_global_id(0);\n",
      type.name);
  for (const int width : {1, type.width}) {
    const std::string size = width == 1 ? "" : std::to_string(width);
    text += "{\n";
    for (const auto& [value, array] : {std::pair("a", "x"), {"b", "y"}, {"c", "z"}}) {
      text +=
          fmt::format("const {}{} {} = {};\n", type.name, size, value,
                      width == 1 ? fmt::format("{}[i]", array) : fmt::format("vload{}(i, {})", size, array));
    }
    for (std::string expression : expressions) {
      if (width == 1 && contains(expression, ".x")) continue;
      for (const auto& [from, to] :
           {std::pair<const char*, std::string>("#", size), {"T", type.name}, {"M", type.mask}})
        expression = replaced(expression, from, to);
      text += fmt::format(
          "{{ __typeof__({0}) r = {0}; __builtin_memcpy(out + ({1} * {2} + i) * {3}, &r, sizeof r * {4} / "
          "4); }}\n",
          expression, written.size(), work_items, slot_bytes, width == 3 ? 3 : 4);
      written.push_back(fmt::format("{} on {}{}", expression, type.name, size));
    }
    text += "}\n";
  }
  return text + "}\n";
}

// Results must be the same bits or, with a tolerance, floats that are that close.
void require_agree(const Type& type, const Texts& expressions, double tolerance = 0) {
  Texts written;
  LoadedKernels kernels(kernel_for(type, expressions, written));
  Random random(7);
  const auto data = [&] {
    return type.name == "float"    ? real_data<float>(random, tolerance > 0)
           : type.name == "double" ? real_data<double>(random, tolerance > 0)
                                   : integer_data(random);
  };
  constexpr std::size_t each = work_items * slot_bytes;
  opencl::Job job;
  job.launches = {{"each",
                   {job.add("x", data()), job.add("y", data()), job.add("z", data()),
                    job.add("out", std::string(written.size() * each, '\0'))},
                   {work_items}}};
  const std::string ours = kernels.output_of(job, true);
  const std::string theirs = kernels.output_of(job, false);
  for (std::size_t i = 0; i < written.size(); ++i) {
    INFO(written[i]);
    const std::string mine = ours.substr(i * each, each);
    const std::string other = theirs.substr(i * each, each);
    const auto is_near = [&](float a, float b) { return std::abs(a - b) <= tolerance * (1 + std::abs(b)); };
    const bool agrees = tolerance > 0 ? std::ranges::equal(opencl::values_in<float>(mine),
                                                           opencl::values_in<float>(other), is_near)
                                      : mine == other;
    CHECK(agrees);
  }
}

Texts shared_expressions() {
  Texts all{"min(a, b)",
            "max(a, b)",
            "max(a, b.x)",
            "clamp(a, min(b, c), max(b, c))",
            "clamp(a, (T)1, (T)100)",
            "bitselect(a, b, c)",
            "select(a, b, as_M#(c))",
            "convert_float#(a)",
            "convert_double#(a)"};
  for (const Type& to : integers) all.push_back("convert_" + to.name + "#_sat(a)");
  return all;
}

TEST_CASE("integer functions and conversions") {
  if (!has_opencl_device()) return;
  for (const Type& type : integers) {
    Texts all = shared_expressions();
    all.insert(all.end(), {"abs(a)", "abs_diff(a, b)", "add_sat(a, b)", "sub_sat(a, b)", "hadd(a, b)",
                           "rhadd(a, b)", "mul_hi(a, b)", "mad_hi(a, b, c)", "rotate(a, b)", "clz(a)",
                           "popcount(a)", "convert_char#(a)", "convert_ulong#(a)"});
    if (type.mask != "long") all.insert(all.end(), {"mad_sat(a, b, c)", "upsample(a, as_uM#(b))"});
    if (type.mask == "int") all.emplace_back("mad24(a >> 20, b >> 20, c >> 4)");
    if (type.name == type.mask)
      all.insert(all.end(),
                 {"any(a)", "all(a | b)", "shuffle2((T4)(a.x, a.y, b.x, b.y), (T4)(c.x), (uM2)(c.x, c.y))"});
    require_agree(type, all);
  }
}

TEST_CASE("exact functions of floats, roundings and halves") {
  if (!has_opencl_device()) return;
  for (const Type& type : reals) {
    Texts all = shared_expressions();
    all.insert(all.end(), {"fabs(a)",
                           "floor(a)",
                           "ceil(a)",
                           "round(a)",
                           "rint(a)",
                           "trunc(a)",
                           "fmin(a, b)",
                           "fmax(a, b.x)",
                           "copysign(a, b)",
                           "fma(a, b, c)",
                           "ldexp(a, 3)",
                           "ilogb(fabs(a) + 1)",
                           "step(a, b)",
                           "sign(a)",
                           "isless(a, b)",
                           "isnan(a / b * 0)",
                           "isfinite(a / (b - b))",
                           "signbit(a)",
                           "({ int# e; frexp(a, &e); })",
                           "({ int# e; frexp(a, &e); e; })"});
    for (const std::string mode : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
      all.insert(all.end(), {"convert_int#_sat" + mode + "(a)", "convert_uchar#_sat" + mode + "(a)",
                             "convert_short#" + mode + "(clamp(a, (T)-999, (T)999))"});
      if (type.name != "float") continue;
      const std::string stored = "({ ushort# h; vstore_half#" + mode + "(a, 0, (half*)&h); ";
      all.insert(all.end(), {stored + "h; })", stored + "vload_half#(0, (half*)&h); })"});
    }
    require_agree(type, all);
  }
}

TEST_CASE("rounded functions of floats") {
  if (!has_opencl_device()) return;
  require_agree({"float", "int", 8},
                {"mad(a, b, c)", "mix(a, b, c)", "sqrt(fabs(a))", "rsqrt(fabs(a))", "exp(a)", "exp2(a)",
                 "exp10(a)", "log(fabs(a))", "log2(fabs(a))", "pow(fabs(a), b)", "pown(a, (int#)3)", "sin(a)",
                 "cos(a)", "tanh(a)", "atan2(a, b)", "hypot(a, b)", "fmod(a, b)", "dot(a.xyzw, b.xyzw)"},
                1e-5);
}

}  // namespace convlab::built_ins_full_test
