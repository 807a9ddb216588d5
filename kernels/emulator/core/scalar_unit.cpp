#include "kernels/emulator/core/scalar_unit.h"

#include <cstring>

#include "kernels/emulator/checks/gm_access.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/registers/registers.h"

namespace tiletune::emu {
namespace {

Label label_of(Access access, Site site) {
  return {access == Access::kRead ? "GetValue" : "SetValue", site};
}

// A reference counts as a write, but is timed as the dearer read that it may be.
void spend(CoreState& core, Access access, const Label& label, bool is_reference = false) {
  const bool writes = access == Access::kWrite;
  core.clock.take(writes && !is_reference ? step::Scalar::kWrite : step::Scalar::kRead, label);
  ++(writes ? core.clock.counts().scalar_writes : core.clock.counts().scalar_reads);
}

// Whether all that other cores store in the line is this element, with this value. Then it does not
// matter whose line goes back last. With two elements it might, since a line can leave at any time.
bool repeats_the_only_store(const CoreState& core, const Allocation& home, Range element,
                            const std::byte* writing) {
  if (writing == nullptr || !core.is_users || core.races == nullptr ||
      home.contents->data() == nullptr)
    return false;
  const std::vector<Range> stored =
      core.races->unordered_writes(line_of(element.begin), core.index);
  return stored.size() == 1 && stored[0].begin == element.begin && stored[0].end == element.end &&
         std::memcmp(home.contents->data() + (element.begin - home.addresses.begin), writing,
                     element.size()) == 0;
}

// A write sends the whole line back, so it minds stale bytes beside its own too.
void go_through_cache(CoreState& core, const Allocation& home, Range element, Access access,
                      const Label& label, bool is_repeat = false) {
  const Range line = line_of(element.begin);
  const bool is_shared = core.races != nullptr && home.writable;
  const auto holds = [&](Range bytes, LineState wanted) {
    bool found = false;
    core.scalar_cache.for_each_in(bytes, [&](Range, LineState state) { found |= state == wanted; });
    return found;
  };
  if (!core.scalar_cache.touches(line) || holds(line, LineState::kAbsent)) {
    core.scalar_cache.assign(line, LineState::kClean);
    // On the chip, the line may have been fetched before what other cores write meanwhile.
    if (is_shared) {
      for (const Range part : core.races->unordered_writes(line, core.index))
        outdate(core.scalar_cache, part);
    }
  }
  const bool is_stale = holds(access == Access::kWrite ? line : element, LineState::kStale) &&
                        (!is_shared || core.races->unordered_writes(element, core.index).empty());
  if (access == Access::kWrite) {
    core.scalar_cache.assign(line, LineState::kDirty);
    if (is_repeat) {
      core.races->share_line(line, element, core.index, label.site);
    } else {
      claim(core, home, line, GmUse::kDirtyLine, label);
    }
    if (is_shared) core.caches->note_write(element, {core.index, label.site});
  }
  if (is_stale) {
    core.faults->error(FaultCode::kCacheLine, label.site,
                       "{} uses a cached line of {} that a copy or another core has overwritten; "
                       "call DataCacheCleanAndInvalid first",
                       label.name, home.name);
  }
}

void touch_local(CoreState& core, UbView tensor, const Span& span, ScalarUse use,
                 const Label& label) {
  const Access access = use == ScalarUse::kGet ? Access::kRead : Access::kWrite;
  if (running_core.vector_function != nullptr)
    return core.registers->touch_scalar(access, span, label);
  // The library has events of its own around its scalar accesses.
  if (core.hazards.looks_closer() && running_core.library_call.name == nullptr) {
    const Access surely = use == ScalarUse::kSet ? Access::kWrite : Access::kRead;
    core.hazards.look_closer({Pipe::kScalar, Space::kUb, surely, span, label.site}, 0);
  }
  for (const Pipe pipe : {Pipe::kVector, Pipe::kLoad, Pipe::kStore}) {
    if (core.hazards.scalar_must_wait(pipe, access, span)) {
      core.clock.take(step::Scalar::kSync, label);  // the set, and the wait
      core.clock.take(step::Scalar::kSync, label);
      core.flags.order({pipe, Pipe::kScalar}, {"wait", label.site});
    }
  }
  // A reference may be read or written, so neither UNINIT nor DEAD_WRITE can be told.
  const bool unseen = use == ScalarUse::kReference && core.computes() && span.begin >= 0 &&
                      span.end <= core.device->ub_bytes;
  if (unseen) core.ub.note_filler(span.hull());
  touch_ub(core, Pipe::kScalar, access, tensor, span, label);
  if (unseen) core.ub.note_filler(span.hull());
  spend(core, access, label, use == ScalarUse::kReference);
}

void check_own_copies(CoreState& core, Range bytes, Access access, Site site) {
  if (core.auto_sync) return;
  core.hazards.look_closer(
      {Pipe::kScalar, Space::kGm, access, Span::dense(bytes.begin, bytes.size()), site}, 0);
}

}  // namespace

Range line_of(std::int64_t address) {
  const std::int64_t begin = round_down(address, kScalarLineBytes);
  return {begin, begin + kScalarLineBytes};
}

[[gnu::flatten]] void access_local(CoreState& core, UbView element, int bytes, ScalarUse use,
                                   Site site) {
  const Label label = label_of(use == ScalarUse::kGet ? Access::kRead : Access::kWrite, site);
  check_tensor(core, element, bytes, label);
  touch_local(core, element, Span::dense(element.address, bytes), use, label);
}

void access_local_through_pointer(CoreState& core, Range bytes, Access access, Site site) {
  const Label label{"a pointer", site};
  const UbView tensor = core.queues.view_at(bytes.begin);
  const bool is_element = bytes.size() == 2 || bytes.size() == 4;  // more may be a struct
  check_tensor(core, tensor, is_element ? bytes.size() : 1, label);
  touch_local(core, tensor, Span::dense(bytes.begin, bytes.size()),
              access == Access::kRead ? ScalarUse::kGet : ScalarUse::kSet, label);
}

const Allocation& access_global(CoreState& core, Range element, Access access, ScalarPath path,
                                Site site, const std::byte* writing) {
  const Label label = label_of(access, site);
  const Allocation& home = locate(core, element, access, static_cast<int>(element.size()), label);
  check_own_copies(core, element, access, site);
  const bool bypasses_cache = path == ScalarPath::kPastCache;
  const bool is_repeat = repeats_the_only_store(core, home, element, writing);
  if (!bypasses_cache) go_through_cache(core, home, element, access, label, is_repeat);
  core.clock.take(step::Fetch{core.number_of(home), element.begin, bypasses_cache}, label);
  claim(core, home, element, access == Access::kWrite ? GmUse::kWrite : GmUse::kRead, label,
        is_repeat ? writing : nullptr);
  spend(core, access, label);
  return home;
}

void access_through_pointer(CoreState& core, Range bytes, Access access, Site site) {
  const Label label{"a pointer", site};
  const Allocation& home = locate(core, bytes, access, 1, label);
  check_own_copies(core, bytes, access, site);
  for (std::int64_t at = bytes.begin; at < bytes.end; at = line_of(at).end) {
    if (home.writable)
      go_through_cache(core, home, {at, std::min(bytes.end, line_of(at).end)}, access, label);
    core.clock.take(step::Fetch{core.number_of(home), at, false}, label);
    spend(core, access, label);
  }
  if (home.writable)
    claim(core, home, bytes, access == Access::kWrite ? GmUse::kWrite : GmUse::kRead, label);
}

void flush_scalar_cache(CoreState& core, std::int64_t address, bool whole_cache) {
  core.clock.take(step::Scalar::kFlush, {"DataCacheCleanAndInvalid", {}});
  core.caches->flush(core.index, whole_cache ? std::nullopt : std::optional(line_of(address)));
  if (whole_cache) {
    core.scalar_cache.clear();
  } else {
    core.scalar_cache.assign(line_of(address), LineState::kAbsent);
  }
}

}  // namespace tiletune::emu
