#include "tools/convlab/verbs/quiz/kernel_setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/json.hpp"
#include "tools/convlab/code/functions.hpp"

namespace convlab::quiz {
namespace {

class ArgumentReader {
 public:
  ArgumentReader(const BlockTrace& trace, bool is_opencl)
      : values_(trace.first_values), is_opencl_(is_opencl) {}

  // Throws std::out_of_range if a value was not recorded.
  void read(const std::string& name, const nlohmann::json& type, std::uint32_t byte) {
    const std::string kind = type.at("kind");
    const int bytes = type.at("bytes");
    if (kind == "struct") {
      // A field that the kernel never names has no name here.
      for (const nlohmann::json& field : type.at("fields")) {
        const std::string field_name = field.at("name");
        if (!field_name.empty())
          read(fmt::format("{}.{}", name, field_name), field.at("type"),
               byte + field.at("offset").get<int>());
      }
    } else if (kind == "array") {
      const int each = std::max(type.at("of").at("bytes").get<int>(), 1);
      // OpenCL's vectors are arrays here, and one of three has room for a fourth.
      for (int i = 0; i < bytes / each && (i != 3 || values_.contains((byte + i * each) / 4)); ++i)
        read(is_opencl_ && i < 4 ? fmt::format("{}.{}", name, "xyzw"[i]) : fmt::format("{}[{}]", name, i),
             type.at("of"), byte + i * each);
    } else if (kind == "pointer") {
      pointers.emplace(values_.at(byte / 4 + 1) - sim::Recording::first_array_tag,
                       NamedArray{name, values_.at(byte / 4)});
    } else if (kind == "integer") {
      const std::uint32_t word = values_.at(byte / 4) >> 8 * (byte % 4);
      numbers.push_back(
          fmt::format("`{}` = {}", name,
                      bytes < 4 ? static_cast<int>(word % (1U << 8 * bytes)) : static_cast<int>(word)));
    }
  }

  std::vector<std::string> numbers;
  std::multimap<std::size_t, NamedArray> pointers;

 private:
  const std::map<std::uint32_t, std::uint32_t>& values_;
  bool is_opencl_;
};

std::vector<int> inner_extents(const std::string& description) {
  std::vector<int> extents;
  if (description.empty()) return extents;
  nlohmann::json type = parse_json(description).at("type");
  for (; type.at("kind") == "array"; type = nlohmann::json(type.at("of")))
    extents.push_back(type.at("bytes").get<int>() / std::max(type.at("of").at("bytes").get<int>(), 1));
  if (!extents.empty()) extents.erase(extents.begin());
  return extents;
}

}  // namespace

std::optional<KernelSetting> setting_of(const sim::Recording& recording, const BlockTrace& trace,
                                        const Verdict& verdict, const std::string& build_options) try {
  const code::Tokens tokens = code::tokens_of(verdict.source.text);
  const std::vector<code::Function> functions = code::functions_in(code::without_directives(tokens));
  const auto kernel = std::ranges::find(functions, recording.kernel.substr(0, recording.kernel.find('<')),
                                        &code::Function::name);
  if (kernel == functions.end()) return std::nullopt;
  ArgumentReader arguments(trace, verdict.exercise->is_opencl());
  for (const std::string& parameter : kernel->parameters) {
    const auto variable =
        std::ranges::find_if(recording.variables, [&](const sim::Recording::Variable& each) {
          return parse_json(each.description).at("name") == parameter;
        });
    if (variable == recording.variables.end()) return std::nullopt;
    arguments.read(parameter, parse_json(variable->description).at("type"), 4 * variable->first_word);
  }
  // An argument or a component that the file never uses would only be in the way.
  std::erase_if(arguments.numbers, [&](const std::string& number) {
    const std::vector<std::string> names = split(split(number, '`').at(1), '.');
    const auto uses = [&](const std::string& name) {
      return std::ranges::count(tokens, name.substr(0, name.find('[')), &code::Token::text);
    };
    return uses(names.front()) < 2 || (verdict.exercise->is_opencl() && names.size() > 1 &&
                                       !contains(verdict.source.text, "." + names.back()));
  });
  KernelSetting setting;
  for (std::size_t i = 0; i < recording.arrays.size(); ++i) {
    const sim::Recording::Array& array = recording.arrays[i];
    if (arguments.pointers.count(i) == 1) {
      setting.arrays[i] = arguments.pointers.find(i)->second;
    } else if (array.memory == "shared") {
      setting.arrays[i] = {array.name, 0, inner_extents(array.description)};
    }
  }
  const auto triple = [](const sim::Triple& value) { return fmt::format("({})", fmt::join(value, ", ")); };
  setting.text =
      verdict.exercise->is_opencl()
          ? fmt::format("`{}` runs in {} work-groups, each of {} work-items.{} Consider work-group {}.",
                        recording.kernel, triple(recording.grid), triple(recording.block_size),
                        build_options.empty() ? "" : " It is built with `" + build_options + "`.",
                        triple(recording.block))
          : fmt::format(
                "`{}` is launched with `gridDim` = {} and `blockDim` = {}. Consider the block with "
                "`blockIdx` = {}.",
                recording.kernel, triple(recording.grid), triple(recording.block_size),
                triple(recording.block));
  if (!arguments.numbers.empty()) setting.text += " The arguments are " + join(arguments.numbers, ", ") + ".";
  return setting;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

}  // namespace convlab::quiz
