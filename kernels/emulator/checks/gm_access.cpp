#include "kernels/emulator/checks/gm_access.h"

#include "kernels/emulator/timing/scalar_cache.h"

#include <algorithm>

namespace tiletune::emu {
namespace {

void check_written(CoreState& core, const Allocation& home, Range addresses, GmUse use,
                   const Label& label) {
  const auto gap = first_garbage(core, home, addresses);
  if (!gap) return;
  if (use == GmUse::kRead) {
    core.faults->warn(FaultCode::kUninit, label.site,
                      "{} reads bytes {}..{} of {}, which nothing has written", label.name,
                      gap->begin, gap->end, home.name);
  } else {
    core.faults->error(FaultCode::kUninit, label.site,
                       "an atomic store meets bytes {}..{} of {}, which nothing has written; clear "
                       "them first, or {}",
                       gap->begin, gap->end, home.name, home.remedies.for_garbage);
  }
}

// A dirty line goes back whole, so it also undoes the writes beside its own.
void check_other_caches(CoreState& core, const Allocation& home, Range addresses, GmUse use,
                        const Label& label) {
  const bool reads = use == GmUse::kRead;
  if (!reads && use != GmUse::kDirtyLine) core.caches->outdate_parked(addresses);
  const Range lines{round_down(addresses.begin, kScalarLineBytes),
                    round_up(addresses.end, kScalarLineBytes)};
  const auto held = core.caches->unflushed_by_another(reads ? addresses : lines, core.index);
  if (!held) return;
  core.faults->error(FaultCode::kCacheLine, label.site,
                     "{} on core {} {} bytes {}..{} of {}, which core {} wrote at {} and may still "
                     "hold in its cache; call DataCacheCleanAndInvalid after that write",
                     label.name, core.index, reads ? "reads" : "writes the cache line of",
                     held->addresses.begin - home.addresses.begin,
                     held->addresses.end - home.addresses.begin, home.name, held->writer.core,
                     to_string(held->writer.site));
}

bool is_about_a_flag(CoreState& core, Range addresses, GmUse use,
                     const RaceTracker::Conflict& conflict, Site site) {
  return addresses.size() <= std::int64_t{sizeof(std::uint64_t)} &&
         (use == GmUse::kRead || conflict.use == GmUse::kRead) &&
         core.memory_flags->takes_over(conflict, core.races->owner(core.index, site), *core.races);
}

std::int64_t forgiven_end(const GlobalMemory& memory, const Allocation& home, Access access) {
  if (access == Access::kRead)
    return memory.forgives_reading_padding ? home.padding().end : home.addresses.end;
  return memory.forgives_writing_last_block ? round_up(home.addresses.end, kBlockBytes)
                                            : home.addresses.end;
}

}  // namespace

std::optional<Range> first_garbage(const CoreState& core, const Allocation& home, Range addresses) {
  const Range doubtful{std::max(addresses.begin, home.undefined.begin),
                       std::min(addresses.end, home.undefined.end)};
  if (core.races == nullptr || doubtful.size() <= 0) return std::nullopt;
  const auto gap = core.races->first_unwritten(doubtful);
  if (!gap) return std::nullopt;
  return Range{gap->begin - home.addresses.begin, gap->end - home.addresses.begin};
}

const Allocation& locate(CoreState& core, Range addresses, Access access, int element_bytes,
                         const Label& label) {
  const char* verb = access == Access::kRead ? "reads" : "writes";
  const Allocation* home = core.memory->nearest(static_cast<std::uintptr_t>(addresses.begin));
  if (home == nullptr) {
    core.faults->abort(FaultCode::kBounds, label.site,
                       "{} {} an address in no allocation; was SetGlobalBuffer called?", label.name,
                       verb);
  }
  const std::int64_t base = home->addresses.begin;
  if (addresses.begin < base || addresses.end > home->addresses.end) {
    const std::string text = fmt::format("{} on core {} {} bytes {}..{} of {}, which has {}",
                                         label.name, core.index, verb, addresses.begin - base,
                                         addresses.end - base, home->name, home->addresses.size());
    if (addresses.begin < base || addresses.end > forgiven_end(*core.memory, *home, access))
      core.faults->abort(FaultCode::kBounds, label.site, "{}{}", text, home->remedies.for_overrun);
    core.faults->warn(FaultCode::kBounds, label.site, "{}; it relies on a padded allocation", text);
  }
  if (access == Access::kWrite && !home->writable) {
    core.faults->abort_for_writing_an_input(
        label.site, fmt::format("{} writes bytes {}..{} of {}", label.name, addresses.begin - base,
                                addresses.end - base, home->name));
  }

  if (access == Access::kWrite && !home->remedies.for_any_write.empty()) {
    core.faults->warn(FaultCode::kBounds, label.site, "{} writes to {}, which is an input{}",
                      label.name, home->name, home->remedies.for_any_write);
  }
  if ((addresses.begin & (element_bytes - 1)) != 0) {
    core.faults->abort(FaultCode::kAlign, label.site,
                       "{} starts at byte {} of {}, in the middle of an element", label.name,
                       addresses.begin - base, home->name);
  }
  return *home;
}

const Allocation& touch_gm(CoreState& core, Pipe pipe, const GmBursts& gm, DType type,
                           const Label& label) {
  const Access access = pipe == Pipe::kLoad ? Access::kRead : Access::kWrite;
  const Span span = Span::strided(gm.address, gm.bytes, gm.pitch_bytes, gm.count);
  const Allocation& allocation = locate(core, span.hull(), access, size_bytes(type), label);
  if (!allocation.writable) return allocation;
  // Atomic stores commute.
  if (access == Access::kRead || core.atomic == Atomic::kNone) {
    core.hazards.touch({pipe, Space::kGm, access, span, label.site});
  }
  if (!core.scalar_cache.empty()) {
    span.for_each_run([&](Range run) { check_scalar_cache(core, allocation, run, access, label); });
  }
  return allocation;
}

void claim(CoreState& core, const Allocation& allocation, Range addresses, GmUse use,
           const Label& label, const std::byte* writing) {
  if (core.races == nullptr || !allocation.writable) return;
  if (use == GmUse::kRead || use == GmUse::kAtomic)
    check_written(core, allocation, addresses, use, label);
  const auto conflict = core.races->touch(addresses, use, {core.index, label.site});
  if (!conflict || is_about_a_flag(core, addresses, use, *conflict, label.site)) {
    if (core.caches->are_in_use()) check_other_caches(core, allocation, addresses, use, label);
    return;
  }

  const Range shared{conflict->addresses.begin - allocation.addresses.begin,
                     conflict->addresses.end - allocation.addresses.begin};
  const std::string text = fmt::format(
      "cores {} and {} (at {}) both touch bytes {}..{} of {}", core.index, conflict->owner.core,
      to_string(conflict->owner.site), shared.begin, shared.end, allocation.name);
  if (use == GmUse::kDirtyLine) {
    core.faults->error(FaultCode::kCacheLine, label.site,
                       "{}: scalar writes go back as whole cache lines, so one is lost", text);
    return;
  }
  if (writing != nullptr && use == GmUse::kWrite && conflict->use == GmUse::kWrite) {
    std::vector<std::byte> held(shared.size());
    allocation.contents->read(shared.begin, held);
    if (std::equal(held.begin(), held.end(),
                   writing + (conflict->addresses.begin - addresses.begin))) {
      core.faults->warn(FaultCode::kGmRace, label.site, "{}, writing equal values", text);
      return;
    }
  }
  core.faults->error(FaultCode::kGmRace, label.site, "{} with no barrier between them", text);
}

void check_scalar_cache(CoreState& core, const Allocation& home, Range copied, Access access,
                        const Label& label) {
  core.scalar_cache.for_each_in(copied, [&](Range part, LineState state) {
    if (state == LineState::kDirty) {
      core.faults->error(
          FaultCode::kCacheLine, label.site,
          "{} touches bytes {}..{} of {}, which a scalar write left in a dirty cache "
          "line; call DataCacheCleanAndInvalid first",
          label.name, part.begin - home.addresses.begin, part.end - home.addresses.begin,
          home.name);
    }
  });
  if (access == Access::kWrite) outdate(core.scalar_cache, copied);
}

}  // namespace tiletune::emu
