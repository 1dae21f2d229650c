#include "sim/stepper/recorder.hpp"

#include <cstring>
#include <utility>

#include "sim/checks/costs.hpp"
#include "system/text.hpp"

namespace convlab::sim::engine {
namespace {

// Of a larger variable, only the start is kept.
constexpr std::size_t most_words_of_a_variable = 256;

}  // namespace

Recorder::Recorder(Recording recording, std::size_t rival, std::optional<long> wrong_element)
    : wanted_(std::move(recording)), rival_(rival), wrong_element_(wrong_element) {
  sees_instructions = true;
}

std::optional<std::size_t> Recorder::choose_block(std::size_t done, long /*steps*/) {
  const std::size_t own = index_in(wanted_.grid, wanted_.block);
  if (done == 0) return rival_;
  return done == 1 && rival_ != own ? std::optional(own) : std::nullopt;
}

void Recorder::start_block(Block& block) {
  state_ = {.recording = wanted_,
            .is_on = block.index == index_in(wanted_.grid, wanted_.block),
            .awaits_moment = wanted_.finding || wrong_element_ || wanted_.is_thread_chosen};
  state_.findings = block.attempt.testimony.findings.size();
  for (Region& region : block.shared) {
    if (region.size > 0) array_index(region);
  }
}

void Recorder::put(Event event, int warp, std::initializer_list<std::size_t> words) {
  state_.current.events.push_back(event + 256 * warp);
  state_.current.events.insert(state_.current.events.end(), words.begin(), words.end());
}

void Recorder::put_values(const Words& values, LaneMask lanes) {
  const Word base = values[first_lane(lanes)];
  Words distances;
  for_all_lanes([&](int lane) { distances[lane] = (values[lane] - base) & lane_filter(lanes, lane); });
  const auto [pattern, is_new] = state_.patterns.try_emplace(distances, state_.patterns.size());
  std::vector<Word>& events = state_.current.events;
  events.insert(events.end(), {pattern->second, base});
  if (is_new) events.insert(events.end(), distances.begin(), distances.end());
}

std::size_t Recorder::array_index(Region& region) {
  const auto [entry, is_new] = state_.arrays.try_emplace(&region, state_.arrays.size());
  const char* memory = region.space == Space::shared ? "shared"
                       : region.is_read_only()       ? "constant"
                                                     : "global";
  if (is_new) state_.recording.arrays.push_back({region.label(), "", memory, region.size});
  return entry->second;
}

void Recorder::put_words(Block& block, const Warp& warp, std::size_t variable, std::size_t first,
                         std::size_t end, LaneMask lanes) {
  const Known& known = state_.known[variable];
  const LocalWord* const words = &warp.stack[state_.recording.variables[variable].first_word];
  for (std::size_t i = first; i < std::min(end, known.words); ++i) {
    Words values = words[i].value;
    for_each_lane(known.is_pointer ? lanes : 0, [&](int lane) {
      const Address address = Address{words[1].value[lane]} << 32 | words[0].value[lane];
      if (Region* region = block.region_near(address))
        values[lane] = i == 0 ? address - region->base : Recording::first_array_tag + array_index(*region);
    });
    put(set, warp.index, {state_.recording.variables[variable].first_word + i, lanes, words[i].unset[0]});
    put_values(values, lanes);
  }
}

void Recorder::open_window(Block& block) {
  state_.earlier = std::exchange(state_.current, {{window}, state_.steps});
  state_.patterns.clear();
  for (std::size_t variable = 0; variable < state_.known.size(); ++variable) {
    for (const Warp& warp : block.warps) {
      const LaneMask lanes = state_.known[variable].in_scope[warp.index];
      // With very many variables, some are left unknown.
      if (lanes == 0 || state_.current.events.size() > limits::recorded_words / 4) continue;
      put(scope, warp.index, {variable, lanes, 1});
      put_words(block, warp, variable, 0, SIZE_MAX, lanes);
    }
  }
  for (Region& region : block.shared) {
    for (std::size_t begin = 0; (begin = region.find(true, begin, region.size)) < region.size;) {
      const std::size_t count = (region.find(false, begin, region.size) + 3) / 4 - begin / 4;
      put(fill, 0, {array_index(region), begin / 4, count});
      std::vector<Word>& events = state_.current.events;
      events.resize(events.size() + count);
      std::memcpy(&*(events.end() - static_cast<long>(count)), region.data + begin / 4 * 4,
                  std::min(4 * count, region.size - begin / 4 * 4));
      begin = (begin / 4 + count) * 4;
    }
  }
}

void Recorder::begin_step(Block& block, Event event) {
  if (state_.awaits_moment && state_.current.events.size() > limits::recorded_words * 2 / 5)
    open_window(block);
  if (state_.earlier.events.size() + state_.current.events.size() > limits::recorded_words) {
    state_.recording.is_cut_short = true;
    throw Halt{Outcome::finished};
  }
  const auto [place, is_new] = state_.places.try_emplace(&block.place(), state_.places.size());
  if (is_new) state_.recording.places.push_back(block.place());
  event == step ? put(step, block.warp->index, {place->second, block.active.lanes})
                : put(barrier, 0, {place->second});
  const bool has_thread = event == step && block.warp->index == wanted_.thread / warp_size &&
                          has_lane(block.active.lanes, wanted_.thread % warp_size);
  if (has_thread) state_.threads_last_step = state_.steps;
  if (has_thread && !wanted_.finding && !wrong_element_) state_.awaits_moment = false;
  ++state_.steps;
}

void Recorder::note_moment(const Testimony& testimony) {
  if (!state_.awaits_moment || !wanted_.finding) return;
  const auto is_wanted = [&](const Finding& finding) {
    return finding.kind == wanted_.finding->kind && finding.block == wanted_.block &&
           (finding.place == wanted_.finding->place || finding.place == wanted_.finding->other_place);
  };
  const bool has_more =
      std::exchange(state_.findings, testimony.findings.size()) != testimony.findings.size();
  if (!(has_more && std::ranges::any_of(testimony.findings.list(), is_wanted)) && !testimony.stop) return;
  state_.recording.moment = state_.threads_last_step;
  state_.awaits_moment = false;
}

std::optional<std::size_t> Recorder::variable_at(const Block::FoundLocal& found) const {
  if (found.local == nullptr || found.frame->caller != nullptr) return std::nullopt;
  const auto known = state_.variables.find(found.local->first_word);
  return known != state_.variables.end() ? std::optional(known->second) : std::nullopt;
}

void Recorder::set_scope(std::size_t variable, int warp, LaneMask lanes, bool is_open) {
  LaneMask& open = state_.known[variable].in_scope[warp];
  const LaneMask before = std::exchange(open, is_open ? open | lanes : open & ~lanes);
  if (open != before) put(scope, warp, {variable, lanes, is_open ? 1U : 0U});
}

void Recorder::describe(Block& block, const Instruction& instruction) {
  // It comes as a PTX string, with ' for each " of the JSON.
  const std::string& quoted = block.module.names[instruction.target];
  const auto text = [&] { return replaced(quoted.substr(1, quoted.size() - 2), "'", "\""); };
  const Address address = block.lanes.in(instruction.in[0]).whole(first_lane(block.lanes.mask));
  if (address < addresses::first_local) {
    Region* region = block.region_near(address);
    if (region != nullptr) state_.recording.arrays[array_index(*region)].description = text();
    return;
  }
  const Block::FoundLocal found = block.local_near(address);
  if (found.local == nullptr || found.frame->caller != nullptr ||
      !state_.variables.emplace(found.local->first_word, state_.known.size()).second)
    return;
  state_.recording.variables.push_back({text(), found.local->first_word});
  state_.known.push_back({std::min<std::size_t>((found.local->size + 3) / 4, most_words_of_a_variable),
                          contains(quoted, "'type':{'kind':'pointer'"),
                          std::vector<LaneMask>(block.warps.size())});
}

void Recorder::see_instruction(Block& block, const Instruction& instruction) {
  if (!state_.is_on) return;
  note_moment(block.attempt.testimony);
  if (instruction.op == Op::describe) return describe(block, instruction);
  if (instruction.op == Op::forget || instruction.op == Op::expire) {
    const Block::FoundLocal found =
        block.local_near(block.lanes.in(instruction.in[0]).whole(first_lane(block.lanes.mask)));
    if (const auto variable = variable_at(found))
      set_scope(*variable, block.warp->index, block.lanes.mask, instruction.op == Op::forget);
    return;
  }
  // Arithmetic, plain jumps and the passing of parameters are often given a line that is not their own.
  const bool is_plain = instruction.is_parameter || instruction.op == Op::compute ||
                        instruction.op == Op::local_address || instruction.op == Op::special ||
                        instruction.op == Op::unset ||
                        (instruction.op == Op::branch && instruction.in.empty());
  if (is_plain) return;
  const std::tuple line(block.warp->index, &block.place(), block.active.lanes);
  const bool has_looped = std::exchange(state_.pc, block.active.pc) >= block.active.pc;
  if (std::exchange(state_.line, line) != line || has_looped) begin_step(block, step);
  if (instruction.op == Op::show) put_matrix(block, instruction);
}

void Recorder::put_matrix(const Block& block, const Instruction& instruction) {
  const Recording::Matrix& shown = block.module.matrices[instruction.target];
  const auto [entry, is_new] = state_.matrices.try_emplace(instruction.target, state_.matrices.size());
  if (is_new) state_.recording.matrices.push_back(shown);
  put(matrix, block.warp->index, {entry->second});
  const std::vector<double> held = held_in(shown.fragment, instruction.in.data(), block.lanes).values;
  const int count = shown.fragment.count();
  for (int index = 0; index < count; ++index) {
    Words values;
    for_all_lanes([&](int lane) {
      values[lane] = std::bit_cast<Word>(static_cast<float>(held[lane * count + index]));
    });
    put_values(values, all_lanes);
  }
}

void Recorder::see_local_access(Block& block, const Block::FoundLocal& found) {
  const auto variable =
      state_.is_on && block.instruction().op == Op::store ? variable_at(found) : std::nullopt;
  if (!variable) return;
  set_scope(*variable, block.warp->index, block.lanes.mask, true);
  put_words(block, *block.warp, *variable, found.offset / 4,
            (found.offset + block.instruction().bytes + 3) / 4, block.lanes.mask);
}

Word Recorder::form_of(const Instruction& instruction, Word flags) {
  flags |= (instruction.op == Op::store    ? is_store
            : instruction.op == Op::atomic ? is_atomic
                                           : Word{0}) |
           (instruction.is_float ? is_float : Word{0});
  return instruction.bytes + 256 * (instruction.size + 256 * flags);
}

void Recorder::see_request(Block& block, const Request& made) {
  Region& region = *made.region;
  if (!state_.is_on || region.space == Space::table) return;
  const Instruction& instruction = block.instruction();
  const Cost cost = region.space == Space::shared ? count_wavefronts(made, instruction.may_pair_lanes())
                    : region.space < Space::shared
                        ? count_sectors(made)
                        : Cost{static_cast<std::uint8_t>(count_addresses(made)), 1};
  put(request, block.warp->index,
      {array_index(region), made.lanes, form_of(instruction, 0), cost.actual, cost.ideal});
  put_values(made.offsets, made.lanes);
  for (int byte = 0; byte < made.bytes; byte += 4) {
    Words values{};
    for_each_lane(made.lanes, [&](int lane) {
      std::memcpy(&values[lane], region.data + made.offsets[lane] + byte, std::min(made.bytes, 4));
    });
    put_values(values, made.lanes);
  }

  const int lane = wanted_.thread - block.thread_of(0);
  if (!state_.awaits_moment || !wrong_element_ || instruction.op == Op::load ||
      region.space == Space::shared || lane < 0 || lane >= warp_size || !has_lane(made.lanes, lane))
    return;
  const long byte = *wrong_element_ * std::min<long>(instruction.size, 4) - made.offsets[lane];
  if (byte < 0 || byte >= made.bytes) return;
  state_.recording.moment = state_.steps - 1;
  state_.awaits_moment = false;
}

void Recorder::see_overrun(Block& block, Region& region, Address address) {
  if (!state_.is_on) return;
  put(request, block.warp->index,
      {array_index(region), block.lanes.mask, form_of(block.instruction(), is_outside), 0, 0});
  Words offsets;
  offsets.fill(address - region.base);
  put_values(offsets, block.lanes.mask);
}

void Recorder::see_barrier(Block& block) {
  if (!state_.is_on) return;
  begin_step(block, barrier);
  state_.line = {};
}

Recording Recorder::finish(const Testimony& testimony) {
  note_moment(testimony);
  Recording recording = std::move(state_.recording);
  recording.steps_before =
      state_.earlier.events.empty() ? state_.current.first_step : state_.earlier.first_step;
  recording.moment = std::max(recording.moment - recording.steps_before, -1L);
  recording.events = std::move(state_.earlier.events);
  recording.events.insert(recording.events.end(), state_.current.events.begin(), state_.current.events.end());
  return recording;
}

}  // namespace convlab::sim::engine
