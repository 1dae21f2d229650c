#include "sim/profiler/stopwatch.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "sim/checks/costs.hpp"

namespace convlab::sim::engine {
namespace {

double share_of(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

int latency_of(const Issue& issue) {
  if (issue.pipe == Pipe::load_store) return hardware::shared_latency;
  // A warp has a quarter of the tensor cores.
  if (issue.pipe == Pipe::tensor)
    return std::max(hardware::tensor_latency, static_cast<int>(hardware::schedulers * issue.tensor_cycles));
  const bool is_slow = issue.pipe == Pipe::special_function || issue.pipe == Pipe::fp64;
  return issue.count * (is_slow ? hardware::slow_arithmetic_latency : hardware::arithmetic_latency) +
         issue.special * hardware::slow_arithmetic_latency;
}

// The wavefronts of an atomic in shared memory. Lanes with one address take turns too.
int turns_at_busiest_bank(const Request& request) {
  std::array<int, bank_count> lanes{};
  for_each_lane(request.lanes, [&](int lane) { ++lanes[request.offsets[lane] / 4 % bank_count]; });
  return std::ranges::max(lanes);
}

}  // namespace

Stopwatch::Stopwatch(const Target& target, std::size_t blocks, std::size_t samples, const Module& module,
                     std::vector<CacheOutcomes> outcomes)
    : target_(target),
      blocks_(blocks),
      samples_(samples),
      module_(module),
      outcomes_(std::move(outcomes)),
      by_site_(module.sites.size()),
      in_phase_(module.sites.size()),
      is_in_phase_(module.sites.size()),
      is_merged_(module.access_count) {
  sees_instructions = true;
  outcomes_.resize(module.access_count);
}

// Even steps could all fall in one column of the grid. The golden ratio moves each within its step.
std::optional<std::size_t> Stopwatch::choose_block(std::size_t done, long /*steps*/) {
  if (done == samples_) return std::nullopt;
  const std::size_t first = done * blocks_ / samples_;
  const std::size_t count = (done + 1) * blocks_ / samples_ - first;
  const double within = std::fmod(0.5 + static_cast<double>(done) * std::numbers::phi, 1);
  return first + static_cast<std::size_t>(within * static_cast<double>(count));
}

void Stopwatch::start_block(Block& block) {
  warps_.assign(block.warps.size(), {});
  phase_start_ = 0;
  ++blocks_run_;
}

void Stopwatch::end_block(Block& /*block*/) {
  end_phase();
  all_cycles_ += hardware::block_start_latency + phase_start_;
}

Activity& Stopwatch::activity_of(const Block& block) {
  const SiteId site = block.active.site();
  if (!is_in_phase_[site]) sites_in_phase_.push_back(site);
  is_in_phase_[site] = true;
  return in_phase_[site];
}

void Stopwatch::count(const Block& block, const Issue& issue, int sign) {
  Activity& activity = activity_of(block);
  const int lanes = std::popcount(block.active.lanes);
  activity.instructions[issue.pipe] += sign * issue.count;
  activity.instructions[Pipe::special_function] += sign * issue.special;
  activity.active_lanes += sign * lanes * (issue.count + issue.special);
  activity.flops += lanes * issue.flops;
  if (issue.pipe == Pipe::tensor) activity.tensor_flops += lanes * issue.flops;
  activity.tensor_cycles += issue.tensor_cycles;
  WarpClock& warp = warps_[block.warp->index];
  warp.run_length += sign * (issue.count + issue.special);
  warp.tensor_length += hardware::schedulers * issue.tensor_cycles;
}

void Stopwatch::make_ready(const Block& block, Readiness readiness) {
  for (const Operand result : block.instruction().out)
    warps_[block.warp->index].registers[block.active.frame->first_register + result.index] = readiness;
}

void Stopwatch::end_run(WarpClock& warp) {
  const double without_waits = warp.run_start + std::max<double>(warp.run_length, warp.tensor_length);
  by_site_[warp.latest.cause].stall_cycles += std::max(warp.latest.cycle - without_waits, 0.0);
  warp.run_start = std::max(without_waits, warp.latest.cycle) + hardware::branch_latency;
  warp.tensor_length = warp.run_length = 0;
}

void Stopwatch::end_phase() {
  Activity all;
  for (const SiteId site : sites_in_phase_) {
    all.add(in_phase_[site]);
    by_site_[site].add(std::exchange(in_phase_[site], {}));
    is_in_phase_[site] = false;
  }
  sites_in_phase_.clear();
  const Totals<Unit, unit_count> busy = busy_cycles(all, target_, static_cast<long>(blocks_));
  phase_start_ += busy[busy.greatest()];
  for (const WarpClock& warp : warps_) phase_start_ = std::max(phase_start_, warp.run_start);
}

void Stopwatch::see_barrier(Block& /*block*/) {
  end_phase();
  phase_start_ += hardware::barrier_latency;
  for (WarpClock& warp : warps_) warp.run_start = phase_start_;
}

void Stopwatch::see_instruction(Block& block, const Instruction& instruction) {
  WarpClock& warp = warps_[block.warp->index];
  if (warp.registers.size() < block.warp->registers.size())
    warp.registers.resize(block.warp->registers.size());
  const Readiness* const registers = &warp.registers[block.active.frame->first_register];
  start_ = {warp.run_start};
  for (const Operand operand : instruction.in) {
    if (!operand.is_constant && registers[operand.index].cycle > start_.cycle)
      start_ = registers[operand.index];
  }
  const Routine* callee = instruction.op == Op::call && instruction.in[0].is_constant
                              ? module_.at_address(block.lanes.in(instruction.in[0]).whole(0))
                              : nullptr;
  if (callee != nullptr && callee->library) {
    count(block, callee->library_issue);
    warp.passed.cycle += latency_of(callee->library_issue);
    return;
  }
  if (instruction.op >= Op::commit_copies && instruction.op <= Op::mbarrier)
    see_copy_groups(block, instruction);
  const Issue& issue = instruction.issue;
  if (issue.count > 0) {
    count(block, issue);
    if (start_.cycle > warp.latest.cycle) warp.latest = start_;
  }
  make_ready(block, {start_.cycle + latency_of(issue), start_.cause});
  if (instruction.op == Op::collective && issue.pipe == Pipe::load_store)
    activity_of(block).l1_cycles[shared_load] += 1.0 * warp_size / target_.sm.load_store_lanes;
  if (issue.pipe == Pipe::control || instruction.op == Op::leave) end_run(warp);
}

// A barrier in shared memory is taken to wait for the warp's own oldest copies, and not for other warps.
void Stopwatch::see_copy_groups(const Block& block, const Instruction& instruction) {
  using enum MbarrierAction;
  WarpClock& warp = warps_[block.warp->index];
  const auto action = static_cast<MbarrierAction>(instruction.target);
  const bool is_mbarrier = instruction.op == Op::mbarrier;
  if (instruction.op == Op::commit_copies ||
      (is_mbarrier && (action == attach_copies || action == arrive_after_copies)))
    return warp.copy_groups.push_back(std::exchange(warp.open_copies, {}));
  if (is_mbarrier && action < test_token) return;
  const std::size_t kept = is_mbarrier ? std::max<std::size_t>(warp.copy_groups.size(), 1) - 1
                                       : block.lanes.in(instruction.in[0]).low[first_lane(block.lanes.mask)];
  for (; warp.copy_groups.size() > kept; warp.copy_groups.pop_front()) {
    if (warp.copy_groups.front().cycle > start_.cycle) start_ = warp.copy_groups.front();
  }
}

void Stopwatch::see_branch(Block& block, LaneMask taking) {
  // The choice between two ways to load a fragment is the compiler's.
  if (block.instruction().is_move) return;
  Activity& activity = activity_of(block);
  activity.branches += 1;
  if (taking != 0 && taking != block.active.lanes) activity.divergent_branches += 1;
}

void Stopwatch::add_request(const Block& block, Traffic kind, int cost, int ideal, double l1_cycles) {
  Activity& activity = activity_of(block);
  activity.requests[kind] += 1;
  activity.cost[kind] += cost;
  activity.ideal[kind] += ideal;
  // An asynchronous copy passes through L1 once, as it is written to shared memory.
  if (block.instruction().is_async && kind == global_load) return;
  activity.l1_cycles[kind] += std::max(l1_cycles, 1.0 * warp_size / target_.sm.load_store_lanes);
}

void Stopwatch::see_local_access(Block& block, const Block::FoundLocal& /*found*/) {
  const Instruction& instruction = block.instruction();
  WarpClock& warp = warps_[block.warp->index];
  if (instruction.is_parameter) {
    if (instruction.op == Op::load) return make_ready(block, std::exchange(warp.passed, {warp.run_start}));
    if (start_.cycle > warp.passed.cycle) warp.passed = start_;
    return;
  }
  Activity& activity = activity_of(block);
  activity.local_requests += has_lane(block.lanes.mask, first_lane(block.active.lanes)) ? 1 : 0;
  activity.l1_cycles[global_load] += std::max(1.0 * instruction.bytes * warp_size / target_.sm.l1_bytes,
                                              1.0 * warp_size / target_.sm.load_store_lanes);
  make_ready(block, {start_.cycle + target_.measured.l1_latency, block.active.site()});
}

void Stopwatch::see_request(Block& block, const Request& request) {
  const Space space = request.region->space;
  if (space < Space::shared) return see_global(block, request);
  if (space == Space::shared) return see_shared(block, request);
  // A constant that all the lanes want is an operand of the instruction that uses it.
  const int addresses = request.lowest == request.highest ? 1 : count_addresses(request);
  if (addresses > 1) return add_request(block, constant_load, addresses, 1, addresses);
  count(block, block.instruction().issue, -1);
  make_ready(block, start_);
}

void Stopwatch::see_shared(Block& block, const Request& request) {
  const Instruction& instruction = block.instruction();
  Request whole = request;
  if (instruction.merged_bytes > 0 && instruction.merged_with == instruction.target) {
    Word strays = request.region->start_on_gpu;
    for_all_lanes([&](int lane) { strays |= request.offsets[lane] - instruction.merged_offset; });
    is_merged_[instruction.target] = strays % instruction.merged_bytes == 0;
  }
  if (instruction.merged_bytes > 0 && is_merged_[instruction.merged_with]) {
    if (instruction.merged_with != instruction.target) return count(block, instruction.issue, -1);
    whole.bytes = instruction.merged_bytes;
  }
  if (Readiness& copies = warps_[block.warp->index].open_copies;
      instruction.is_async && start_.cycle > copies.cycle)
    copies = start_;
  Cost cost = count_wavefronts(whole, instruction.may_pair_lanes());
  if (instruction.op == Op::atomic) cost.actual = turns_at_busiest_bank(request);
  // Nsight Compute counts a wavefront as up to 128 bytes. A narrower path needs more cycles for a full one.
  const double cycles =
      cost.actual *
      (request.lowest == request.highest ? 1.0 : 1.0 * hardware::line_bytes / target_.sm.l1_bytes);
  add_request(block, instruction.op == Op::load ? shared_load : shared_store, cost.actual, cost.ideal,
              instruction.op == Op::atomic ? 2 * cycles : cycles);
  make_ready(block, {start_.cycle + hardware::shared_latency + cycles, block.active.site()});
}

void Stopwatch::see_global(Block& block, const Request& request) {
  const Instruction& instruction = block.instruction();
  Words room;
  const std::span<const Word> sectors = sectors_of(request, room);
  int lines = 1;
  for (std::size_t i = 1; i < sectors.size(); ++i)
    lines += (sectors[i] ^ sectors[i - 1]) >= hardware::line_bytes / sector_bytes ? 1 : 0;
  const int cost = static_cast<int>(sectors.size());
  const int ideal = cost == 1 ? 1 : ceil_div(count_addresses(request) * request.bytes, sector_bytes);
  const Op op = instruction.op;
  add_request(block,
              op == Op::load    ? global_load
              : op == Op::store ? global_store
                                : atomic,
              cost, ideal, std::max(1.0 * lines, 1.0 * ideal * sector_bytes / target_.sm.l1_bytes));

  // An instruction that the model of the caches never met is taken to miss.
  const CacheOutcomes seen = outcomes_[instruction.target].requests > 0 ? outcomes_[instruction.target]
                                                                        : CacheOutcomes{1, 1, 1, 1, 1};
  Activity& activity = activity_of(block);
  const double in_dram = cost * seen.dram_sectors / seen.sectors;
  if (op == Op::load) activity.l2_load_sectors += cost * seen.l1_misses / seen.sectors;
  if (op != Op::store) activity.dram_read_sectors += in_dram;
  if (op != Op::load) activity.dram_write_sectors += in_dram;
  if (op == Op::atomic) atomic_lanes_ += std::popcount(request.lanes);

  // A load cannot move before a store that may be to the same array.
  WarpClock& warp = warps_[block.warp->index];
  if (op == Op::store) return void(warp.last_store = std::max(warp.last_store, start_.cycle));
  const Target::Measured& measured = target_.measured;
  const double from_l2 = std::lerp(1.0 * measured.l2_latency, 1.0 * measured.dram_latency,
                                   share_of(seen.dram_sectors, seen.l1_misses));
  const double latency = std::lerp(1.0 * measured.l1_latency, from_l2, seen.late_requests / seen.requests);
  make_ready(block, {std::max(start_.cycle, instruction.is_read_only ? 0 : warp.last_store) + latency + lines,
                     block.active.site()});
}

void Stopwatch::fill(LaunchProfile& profile, double hottest_share) const {
  const double scale = static_cast<double>(blocks_) / static_cast<double>(blocks_run_);
  std::map<Place, Activity> lines;
  for (std::size_t site = 0; site < by_site_.size(); ++site) {
    profile.total.add(by_site_[site], scale);
    if (site > 0 && by_site_[site].instructions.sum() > 0)
      lines[*module_.sites[site].place].add(by_site_[site], scale);
  }
  for (const auto& [place, activity] : lines) profile.lines.push_back({place, activity});
  profile.measured_blocks = static_cast<long>(blocks_run_);
  profile.cycles_alone = all_cycles_ / static_cast<double>(blocks_run_);
  profile.hottest_atomics = atomic_lanes_ * scale * hottest_share;
}

}  // namespace convlab::sim::engine
