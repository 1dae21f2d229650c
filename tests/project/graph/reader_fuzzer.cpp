// For `make fuzz`. Any bytes must be refused with a message, or give a computation that prints and reads
// back.
#include <cstdint>
#include <cstdlib>

#include "graph/memory.hpp"
#include "graph/printer.hpp"
#include "graph/reader.hpp"
#include "graph/stand_ins.hpp"
#include "graph/validity.hpp"
#include "system/input_error.hpp"

namespace convlab::graph {
namespace {

void exercise(const Computation& computation) {
  const std::string text = to_text(computation);
  if (to_text(read_computation(text, "printed").computation) != text) std::abort();
  for (const Command& command : computation.commands) {
    if (!why_malformed(computation, command).empty()) std::abort();
    why_overlapping(computation, command);
  }
  if (peak_bytes(computation) > 1 << 16 || Profile(blocks_of(computation)).peak() > 1 << 16) return;
  try {
    effects_of(computation);
  } catch (const LifetimeError&) {
    // Finding that is the checker's job, and not the reader's.
  }
}

void try_bytes(std::string_view bytes) {
  try {
    find_component(read_config(bytes, "config"), "affine.relu");
  } catch (const InputError&) {
    // Most computations are no config.
  }
  Listing listing;
  try {
    listing = read_computation(bytes, "computation");
  } catch (const InputError&) {
    return;
  }
  exercise(listing.computation);
}

}  // namespace
}  // namespace convlab::graph

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  convlab::graph::try_bytes({reinterpret_cast<const char*>(data), size});
  return 0;
}
