#include "sim/profiler/caches.hpp"

#include <algorithm>
#include <utility>

namespace convlab::sim::engine {
namespace {

// The first wave of blocks shows most of what they share, so it may take longer than the later ones.
constexpr long steps_for_first_wave = 150'000'000;
constexpr long steps_for_more_waves = 20'000'000;

}  // namespace

std::span<const Word> sectors_of(const Request& request, Words& room) {
  if (request.lowest / sector_bytes == request.highest / sector_bytes) {
    room[0] = request.lowest / sector_bytes;
    return {room.data(), 1};
  }
  for_all_lanes([&](int lane) { room[lane] = request.offsets[lane] / sector_bytes; });
  if (!std::ranges::is_sorted(room)) std::ranges::sort(room);
  return {room.begin(), std::unique(room.begin(), room.end())};
}

Caches::Caches(const LaunchProfile& launch, const Target& target, const Module& module)
    : blocks_(launch.blocks()),
      l2_sectors_(target.l2_kib * 1024 / sector_bytes),
      outcomes_(module.access_count) {
  const std::size_t resident = std::clamp<std::size_t>(
      launch.occupancy(target).blocks(), 1, (blocks_ + target.multiprocessors - 1) / target.multiprocessors);
  wave_ = std::min(blocks_, resident * target.multiprocessors);
  l1_sectors_ = (std::size_t{1024} * target.sm.l1_kib / resident - launch.shared_bytes) / sector_bytes;
  interleaves_warps = true;
}

std::optional<std::size_t> Caches::choose_block(std::size_t done, long steps) {
  const long allowed = done % wave_ != 0 ? steps_for_first_wave : steps_for_more_waves;
  return done < blocks_ && steps < allowed ? std::optional(done) : std::nullopt;
}

void Caches::start_block(Block& block) {
  ++blocks_run_;
  block_start_in_l1_ = l1_fills_;
  block_start_in_l2_ = l2_fills_;
  if (block.index % wave_ == 0) wave_start_ = l2_fills_;
}

// The blocks of a wave really run together. So what one of them fetches serves the others, and what a block
// fetches for itself competes with all that they fetch meanwhile.
bool Caches::is_in_l2(std::uint32_t stamp) const {
  if (stamp >= block_start_in_l2_) return (l2_fills_ - stamp) * wave_ < l2_sectors_;
  return stamp >= wave_start_ || (stamp != 0 && l2_fills_ - stamp < l2_sectors_);
}

void Caches::see_request(Block& block, const Request& request) {
  const Region& region = *request.region;
  if (region.space >= Space::shared) return;
  if (region.id >= stamps_.size()) stamps_.resize(region.id + 1);
  if (!stamps_[region.id]) {
    const std::size_t count = region.size / sector_bytes + 1;
    stamps_[region.id] = zeroed<Stamps>(count);
    array_sectors_ += static_cast<double>(count);
  }
  const Op op = block.instruction().op;
  Words room;
  const std::span<const Word> sectors = sectors_of(request, room);
  int l1_misses = 0;
  int dram_sectors = 0;
  bool is_late = op == Op::atomic;
  for (const Word sector : sectors) {
    Stamps& stamps = stamps_[region.id][sector];
    if (op == Op::load && !block.instruction().skips_l1 && stamps.l1 >= block_start_in_l1_ &&
        l1_fills_ - stamps.l1 < l1_sectors_) {
      is_late |= stamps.l1 >= round_start_;
      continue;
    }
    if (op == Op::load) {
      stamps.l1 = l1_fills_++;
      is_late = true;
    }
    ++l1_misses;
    // L2 takes a store without reading the sector first, and writes it to DRAM once, when it drops it.
    const bool was_there = is_in_l2(stamps.l2);
    if (!was_there) stamps.l2 = l2_fills_++;
    if (op == Op::load ? !was_there : std::exchange(stamps.written, stamps.l2) != stamps.l2) ++dram_sectors;
  }
  CacheOutcomes& outcomes = outcomes_[block.instruction().target];
  outcomes = {outcomes.requests + 1, outcomes.late_requests + (is_late ? 1 : 0),
              outcomes.sectors + static_cast<double>(sectors.size()), outcomes.l1_misses + l1_misses,
              outcomes.dram_sectors + dram_sectors};
  for_each_lane(op == Op::atomic ? request.lanes : 0, [&](int lane) {
    Updates& updates =
        atomics_.try_emplace(region.base + request.offsets[lane], Updates{0, block.index}).first->second;
    ++updates.count;
    updates.has_many_blocks |= updates.first_block != block.index;
  });
}

std::vector<CacheOutcomes> Caches::outcomes() const {
  // A sample has more than its share of first uses. If all the arrays fit in L2, there are no other misses.
  const double fills = (l2_fills_ - 1.0) * static_cast<double>(blocks_) / static_cast<double>(blocks_run_);
  std::vector<CacheOutcomes> scaled = outcomes_;
  if (array_sectors_ < l2_sectors_ && array_sectors_ < fills) {
    for (CacheOutcomes& each : scaled) each.dram_sectors *= array_sectors_ / fills;
  }
  return scaled;
}

double Caches::hottest_share() const {
  // An address that belongs to one block gets nothing more from the blocks that were not run.
  const double share_run = static_cast<double>(blocks_run_) / static_cast<double>(blocks_);
  double all = 0;
  double most = 0;
  for (const auto& [address, updates] : atomics_) {
    const auto count = static_cast<double>(updates.count);
    all += count;
    most = std::max(most, updates.has_many_blocks ? count : count * share_run);
  }
  return all > 0 ? most / all : 0;
}

}  // namespace convlab::sim::engine
