#include "kernels/emulator/timing/memory_model.h"

#include <bit>
#include <cmath>

namespace tiletune::emu {
namespace {

double real(std::int64_t number) { return static_cast<double>(number); }
Cycles whole(double cycles) { return static_cast<Cycles>(std::ceil(cycles)); }

// The newer copy engine moves bursts without a gap as one, however short: the library's softmax
// stores a million rows of 4 B in 20 us.
bool joins_any_bursts(const Device& device) { return device.features().looped_copies; }

}  // namespace

void MemoryModel::reset(const Device& device, Surroundings surroundings) {
  device_ = &device;
  surroundings_ = surroundings;
  l2_.reset(real(device.memory.l2_bytes) / real(surroundings.active_cores));
  scalar_cache_.clear();
  loading_ = storing_ = {};
  traffic_ = {};
  load_signature_ = 0;
  line_cycles_.clear();
  restart_clocks();
}

void MemoryModel::restart_clocks() {
  requests_ = channel_ = sustained_ = store_channel_ = moved_bytes_ = 0;
}

Range MemoryModel::lines_of(Range burst) const {
  const std::int64_t line_bytes = device_->memory.line_bytes;
  return {burst.begin & -line_bytes, (burst.end + line_bytes - 1) & -line_bytes};
}

bool MemoryModel::is_aligned(Range burst) const {
  return ((burst.begin | burst.end) & (device_->load.aligned_bytes - 1)) == 0;
}

// Of cores in step, one fetches a line and the others find it.
double MemoryModel::miss_share() const {
  return surroundings_.resident ? 0 : 1 / real(surroundings_.cores_in_step);
}

// A burst that goes on where the last one ended waits for it. Otherwise, the longer a run of
// requests to one line, the fewer others are in view to go ahead of them.
MemoryModel::Requests MemoryModel::requests_of(const GmBursts& bursts, LineRun& run) const {
  const std::int64_t line_bytes = device_->memory.line_bytes;
  const double per_request = 1 / device_->memory.requests_in_view;
  Requests requests;
  std::int64_t spanned_bytes = 0;
  for (std::int64_t i = 0; i < bursts.count; ++i) {
    const Range burst = bursts.burst(i);
    const Range lines = lines_of(burst);
    spanned_bytes += lines.size();
    requests.unaligned_bursts += is_aligned(burst) ? 0 : 1;
    const bool shares_a_line = lines.begin == ((run.end - 1) & -line_bytes);
    if (shares_a_line)
      requests.waiting +=
          burst.begin == run.end ? 1 : std::min(1.0, (2 * run.requests + 1) * per_request);
    run = {burst.end, shares_a_line && lines.size() == line_bytes ? run.requests + 1 : 1};
  }
  requests.count = real(spanned_bytes) / real(line_bytes);
  return requests;
}

// Loads without a gap ask for each line once, and so do not wait for each other.
MemoryModel::Requests MemoryModel::load_requests(const GmBursts& bursts) {
  if (bursts.count > 1 && !bursts.is_one_run()) return requests_of(bursts, loading_);
  return {real(lines_of(bursts.hull()).size()) / real(device_->memory.line_bytes), 0,
          is_aligned(bursts.burst(0)) ? 0 : real(bursts.count)};
}

double MemoryModel::load_cycles(const GmBursts& bursts) const {
  const Device::Load& load = device_->load;
  const bool starts_in_a_block =
      (bursts.address | (bursts.count > 1 ? bursts.pitch_bytes : 0)) % kBlockBytes != 0;
  const bool is_partial = bursts.bytes % kBlockBytes != 0 && !bursts.is_one_run();
  const double burst_cycles =
      is_partial ? real(load.partial_block_cycles) : device_->memory.burst_cycles;
  const double byte_cycles =
      (starts_in_a_block ? load.misaligned_factor : 1) / load.bytes_per_cycle;
  return real(bursts.count) * std::max(burst_cycles, real(bursts.bytes) * byte_cycles);
}

void MemoryModel::allocate(Range addresses, double new_bytes) {
  l2_.touch(addresses, new_bytes);
  traffic_.allocated_bytes += new_bytes;
}

void MemoryModel::count_transfer(std::size_t tensor, double bytes, double line_cycles,
                                 Cycles start) {
  if (moved_bytes_ == 0) first_start_ = start;
  moved_bytes_ += bytes;
  if (tensor >= line_cycles_.size()) line_cycles_.resize(tensor + 1);
  line_cycles_[tensor] += line_cycles;
}

void MemoryModel::demand_burst(Range burst, bool bypasses_l2, Demand& demand) {
  // An unaligned burst pays for whole lines, up to a limit, and leaves nothing for its neighbour.
  const Range lines = lines_of(burst);
  const double own_bytes = real(burst.size());
  const bool aligned = is_aligned(burst);
  const double charged_bytes =
      aligned ? own_bytes
              : std::min(real(lines.size()), own_bytes / device_->load.unaligned_efficiency);
  if (bypasses_l2) {
    demand.own_missed_bytes += own_bytes;
    demand.missed_bytes += charged_bytes;
    traffic_.bypassing_bytes += own_bytes;
    return;
  }

  const Range fetched = aligned ? lines : burst;
  const double new_bytes = real(l2_.missing_bytes(fetched));
  const double own_new_bytes = fetched == burst ? new_bytes : real(l2_.missing_bytes(burst));
  const double missed_share = miss_share() * own_new_bytes / own_bytes;
  demand.own_missed_bytes += missed_share * own_bytes;
  demand.missed_bytes += aligned ? miss_share() * new_bytes : missed_share * charged_bytes;
  demand.hit_bytes += (1 - missed_share) * charged_bytes;
  allocate(fetched, new_bytes / real(surroundings_.cores_in_step));
}

MemoryModel::Demand MemoryModel::demand_of(const GmBursts& bursts, bool bypasses_l2) {
  // Ragged rows that lie closer than a line bring in all that is between them.
  const bool is_dense = bursts.count > 1 && bursts.bytes % device_->load.aligned_bytes != 0 &&
                        bursts.pitch_bytes - bursts.bytes < device_->memory.line_bytes;
  if (is_dense && !bypasses_l2) {
    const Range all = bursts.hull();
    const double new_bytes = real(l2_.missing_bytes(all));
    allocate(all, new_bytes / real(surroundings_.cores_in_step));
    const double share = miss_share() * new_bytes / real(all.size());
    const double bytes = real(bursts.count * bursts.bytes);
    return {share * bytes, share * real(all.size()) / device_->load.unaligned_efficiency,
            (1 - share) * bytes};
  }
  Demand demand;
  for (std::int64_t i = 0; i < bursts.count; ++i)
    demand_burst(bursts.burst(i), bypasses_l2, demand);
  return demand;
}

TransferTime MemoryModel::load(const step::Load& work, Cycles start) {
  const Device::Load& load = device_->load;
  // Whole blocks that follow each other without a gap are loaded as one burst.
  const GmBursts bursts = work.bursts.bytes % kBlockBytes == 0 || joins_any_bursts(*device_)
                              ? work.bursts.merged()
                              : work.bursts;
  const auto shape = static_cast<std::uint64_t>(bursts.address + bursts.count * bursts.bytes);
  load_signature_ = (std::rotl(load_signature_, 23) ^ shape) * 0x9e3779b97f4a7c15;

  const Demand demand = demand_of(bursts, work.bypasses_l2);
  traffic_.missed_bytes += demand.missed_bytes;
  const Requests requests = load_requests(bursts);
  const double bytes = real(bursts.count * bursts.bytes);
  const double same_line_cycles = device_->ns_to_cycles(load.same_line_ns);
  count_transfer(work.tensor, bytes, requests.count * same_line_cycles, start);

  // A cycle for each piece is assumed.
  const Cycles occupancy =
      whole(std::max({real(load.least_cycles), load_cycles(bursts), real(work.pieces),
                      requests.waiting * same_line_cycles}));
  const double latency =
      std::lerp(load.hit_cycles, device_->miss_cycles(), demand.own_missed_bytes / bytes) *
      (1 + load.same_address_slowdown * real(surroundings_.cores_in_step - 1));
  const double chip_cycles =
      demand.missed_bytes * (1 + surroundings_.writeback_per_missed_byte) /
          device_->memory_bytes_per_cycle() +
      demand.hit_bytes / device_->l2_bytes_per_cycle() +
      requests.unaligned_bursts * device_->ns_to_cycles(load.unaligned_burst_ns);

  requests_ = std::max(requests_, real(start)) + requests.count * latency / load.requests_in_flight;
  channel_ = std::max(channel_, real(start)) + chip_cycles * real(surroundings_.active_cores);
  const double complete = std::max({real(start + occupancy) + latency, requests_, channel_});
  return {start + occupancy, whole(complete), whole(latency)};
}

TransferTime MemoryModel::store(const step::Store& work, Cycles start) {
  const Device::Store& store = device_->store;
  const GmBursts runs = work.bursts.merged();
  for (std::int64_t i = 0; i < runs.count; ++i) {
    const double new_bytes = real(l2_.missing_bytes(runs.burst(i)));
    traffic_.stored_bytes += new_bytes;
    allocate(runs.burst(i), new_bytes);
  }
  const GmBursts& bursts = joins_any_bursts(*device_) ? runs : work.bursts;
  const Requests requests = requests_of(bursts, storing_);
  const double bytes = real(bursts.count * bursts.bytes);
  const double same_line_cycles = device_->ns_to_cycles(store.same_line_ns);
  count_transfer(work.tensor, bytes, requests.count * same_line_cycles, start);

  const double burst_cycles = bursts.bytes % kBlockBytes == 0 ? device_->memory.burst_cycles
                                                              : real(store.partial_block_cycles);
  const double factor = work.is_atomic ? store.atomic_factor : 1;
  const Cycles occupancy = whole(
      factor * std::max({real(store.least_cycles), bytes / store.bytes_per_cycle,
                         real(bursts.count) * burst_cycles, requests.waiting * same_line_cycles}));
  const Cycles latency = whole(factor * real(store.latency_cycles));
  sustained_ = std::max(sustained_, real(start)) + factor * bytes / store.sustained_bytes_per_cycle;
  store_channel_ = std::max(store_channel_, real(start)) +
                   bytes / device_->l2_bytes_per_cycle() * real(surroundings_.active_cores);
  const Cycles complete =
      std::max(start + occupancy + latency, whole(std::max(sustained_, store_channel_)));
  return {start + occupancy, complete, latency};
}

Cycles MemoryModel::fetch(const step::Fetch& work) {
  if (!work.bypasses_cache && !scalar_cache_.use(work.address)) return 0;
  const Range line = lines_of({work.address, work.address + 1});
  const std::int64_t new_bytes = l2_.missing_bytes(line);
  if (new_bytes == 0) return device_->scalar.fetch_cycles;
  allocate(line, real(new_bytes));
  const double slower_cycles = std::max(0.0, device_->miss_cycles() - device_->load.hit_cycles);
  return device_->scalar.fetch_cycles + whole(miss_share() * slower_cycles);
}

Cycles MemoryModel::least_cycles() const {
  if (moved_bytes_ == 0) return 0;
  const double latency = std::min(device_->load.hit_cycles, real(device_->store.latency_cycles));
  return first_start_ + whole(latency + moved_bytes_ / device_->memory.core_bytes_per_cycle);
}

}  // namespace tiletune::emu
