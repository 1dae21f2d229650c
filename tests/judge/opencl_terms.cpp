#include "tests/judge/opencl_terms.hpp"

#include <array>

#include "system/pattern.hpp"

namespace convlab {

std::optional<Failure> in_opencl_terms(std::optional<Failure> failure) {
  if (!failure || failure->status == Status::compile_error) return failure;
  constexpr std::array<std::pair<const char*, const char*>, 11> terms{{
      {"\\blocal variable", "private variable"},
      {"__syncthreads\\(\\)", "barrier"},
      {"threadIdx\\.x", "get_global_id(0) or a stride"},
      {"atomicAdd", "atomic_add"},
      {"\\bshared memory", "local memory"},
      {", even within a warp", ""},
      {"\\bthread(s?)\\b", "work-item$1"},
      {"\\bblock(s?)\\b", "work-group$1"},
      {"\\bBlocks\\b", "Work-groups"},
      {"\\bgrid\\b", "range"},
      {"\\bcard\\b", "device"},
  }};
  for (const auto& [cuda, opencl] : terms) {
    const Pattern word(cuda);
    for (std::string* text : {&failure->summary, &failure->diagnosis}) *text = word.replace(*text, opencl);
  }
  return failure;
}

}  // namespace convlab
