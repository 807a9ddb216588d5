// The scalar unit's reads and writes of global memory.
#include <algorithm>

#include "kernels/emulator/core/core.h"
#include "kernels/emulator/core/scalar_unit.h"

namespace tiletune::emu {
namespace {

constexpr std::size_t kMostCachedWrites = 64;

Range element_at(std::uintptr_t address, std::int64_t bytes) {
  return {static_cast<std::int64_t>(address), static_cast<std::int64_t>(address) + bytes};
}

std::span<std::byte> low_bytes(std::uint64_t& bits, int bytes) {
  return std::as_writable_bytes(std::span(&bits, 1)).first(bytes);
}

}  // namespace

void* Core::global_element(std::uintptr_t address, int bytes, Site site) {
  return locate_scalar(address, bytes, ScalarPath::kCached, site);
}

void* Core::locate_scalar(std::uintptr_t address, int bytes, ScalarPath path, Site site) {
  const Range element = element_at(address, bytes);
  const Allocation& home = access_global(state_, element, Access::kRead, path, site);
  const std::int64_t offset = element.begin - home.addresses.begin;
  spare_cell_ = 0;
  if (home.contents != nullptr && home.contents->data() != nullptr)
    return home.contents->data() + offset;
  // A timing run may have the contents of an input too, if addresses depend on them.
  if (state_.computes() || (home.contents != nullptr && !home.writable))
    home.contents->read(offset, low_bytes(spare_cell_, bytes));
  return &spare_cell_;
}

// Returns what the core gets in place of the present value; see checks/memory_flags.h.
std::optional<std::uint64_t> Core::read_afresh(Range element, Site site) {
  const Allocation* home = state_.memory->nearest(element.begin);
  if (state_.races == nullptr || home == nullptr || !home->writable) return std::nullopt;
  const InstructionCounts& counts = state_.clock.counts();
  const MemoryFlags::Read read{home, element, state_.races->owner(state_.index, site),
                               counts.transfers + counts.scalar_writes};
  if (!state_.memory_flags->repeats(read))
    return state_.memory_flags->read_first(read, *state_.races, *state_.faults);
  others_->give_way();
  const Cycles written = state_.memory_flags->read_again(read, *state_.races);
  if (written > state_.clock.now()) state_.clock.wait_for_other_cores(written, {"wait", site});
  return std::nullopt;
}

std::uint64_t Core::read_global(std::uintptr_t address, int bytes, ScalarPath path, Site site) {
  bool is_fresh = path == ScalarPath::kPastCache || has_just_flushed_;
  if (path == ScalarPath::kCached) {
    state_.scalar_cache.for_each_in(element_at(address, bytes), [&](Range, LineState line) {
      is_fresh = is_fresh && line == LineState::kAbsent;
    });
    has_just_flushed_ = false;
  }
  const auto outdated = is_fresh ? read_afresh(element_at(address, bytes), site) : std::nullopt;
  std::uint64_t bits = 0;
  std::copy_n(static_cast<const std::byte*>(locate_scalar(address, bytes, path, site)), bytes,
              low_bytes(bits, bytes).begin());
  return outdated.value_or(bits);
}

// A user's memory is restored before each pass, so there a timing run writes too, and sees flags.
void Core::write_global(std::uintptr_t address, int bytes, std::uint64_t bits, ScalarPath path,
                        Site site) {
  const Range element = element_at(address, bytes);
  const Allocation& home =
      access_global(state_, element, Access::kWrite, path, site, low_bytes(bits, bytes).data());
  std::uint64_t old_bits = 0;
  if (state_.computes() || (state_.is_users && home.contents->data() != nullptr)) {
    const std::int64_t offset = element.begin - home.addresses.begin;
    if (home.contents->data() != nullptr) home.contents->read(offset, low_bytes(old_bits, bytes));
    home.contents->write(offset, low_bytes(bits, bytes));
  }
  if (state_.races == nullptr) return;
  CachedWrite cached{element.begin, {state_.races->owner(state_.index, site), old_bits}};
  if (path == ScalarPath::kPastCache) return post(std::move(cached));
  if (cached_writes_.size() == kMostCachedWrites) cached_writes_.clear();
  cached_writes_.push_back(std::move(cached));
}

void Core::post(CachedWrite cached) {
  cached.write.at = state_.clock.now();
  cached.write.known = publish_after(Pipe::kScalar);
  state_.memory_flags->post(cached.address, std::move(cached.write));
}

void Core::touch_through_pointer(std::uintptr_t address, std::int64_t bytes, Access access,
                                 Site site) {
  access_through_pointer(state_, element_at(address, bytes), access, site);
}

void Core::flush_scalar_cache(std::uintptr_t address, bool whole_cache) {
  emu::flush_scalar_cache(state_, static_cast<std::int64_t>(address), whole_cache);
  has_just_flushed_ = true;
  const Range line = line_of(static_cast<std::int64_t>(address));
  const auto goes_back = [&](const CachedWrite& cached) {
    return whole_cache || line.overlaps({cached.address, cached.address + 1});
  };
  for (const CachedWrite& cached : cached_writes_) {
    if (goes_back(cached)) post(cached);
  }
  std::erase_if(cached_writes_, goes_back);
}

}  // namespace tiletune::emu
