// Computations that a test spells out.
#pragma once

#include "graph/reader.hpp"
#include "graph/samples.hpp"
#include "system/text.hpp"

namespace convlab::graph {

// Reads the declarations and then statements in Kaldi's text, with semicolons between them.
inline Computation from_statements(const std::string& statements, const std::vector<Component>& components) {
  Config config;
  for (const Component& component : components) config[component.name] = component;
  std::string text;
  for (const std::string& statement : split(join(split(statements), " "), ';'))
    text += (text.empty() ? "" : "c0: ") + statement + "\n";
  return read_computation(text, "a worked example", &config).computation;
}

// The same with the sample components. It is given its allocations and frees.
inline Computation worked(const std::string& statements) {
  return with_memory(from_statements(statements, sample_components()));
}

}  // namespace convlab::graph
