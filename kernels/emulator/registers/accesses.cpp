// What all accesses share, and those that are aligned and consecutive.
#include "kernels/emulator/registers/accesses.h"

#include <cstring>

#include "kernels/emulator/registers/layouts.h"

namespace tiletune::emu {
namespace {

int bytes_read_by(const VectorLoad& load) {
  switch (load.form) {
    case LoadForm::kWhole:
      return kVectorBytes;
    case LoadForm::kBroadcast:
      return load.element_bytes;
    case LoadForm::kBlock:
      return kBlockBytes;
    case LoadForm::kToBlocks:
      return kBlocksPerRepeat * load.element_bytes;
    case LoadForm::kDoubled:
    case LoadForm::kWidened:
      return kVectorBytes / 2;
    case LoadForm::kWidenedTwice:
      return kVectorBytes / 4;
    case LoadForm::kHalved:
    case LoadForm::kDeinterleaved:
      break;
  }
  return 2 * kVectorBytes;
}

int bytes_written_by(const VectorStore& store) {
  switch (store.form) {
    case StoreForm::kWhole:
      return kVectorBytes;
    case StoreForm::kFirst:
      return store.lane_bytes;
    case StoreForm::kNarrowed:
      return kVectorBytes / 2;
    case StoreForm::kNarrowedTwice:
      return kVectorBytes / 4;
    case StoreForm::kInterleaved:
    case StoreForm::kPaired:
      break;
  }
  return 2 * kVectorBytes;
}

constexpr unsigned bit_of(Mover mover) { return 1U << static_cast<unsigned>(mover); }

}  // namespace

void RegisterAccesses::begin() {
  log_.accesses.clear();
  log_.barriers.clear();
  streams_.clear();
  squeezed_and_stored_bytes_ = core().squeezed_bytes;
}

UbView RegisterAccesses::home_of(std::int64_t address, std::int64_t alignment_bytes,
                                 const Label& label) const {
  if ((address & (alignment_bytes - 1)) != 0) {
    core().faults->abort(FaultCode::kAlign, label.site,
                         "{} starts at {}, which is no multiple of {}; pad the data, or use an "
                         "unaligned load or store",
                         label.name, UbBytes{address}, alignment_bytes);
  }
  // A load may run on into the part of UB that is kept from kernels.
  if (address < 0 || address >= ByteSet::kBytes) {
    core().faults->abort(FaultCode::kBounds, label.site,
                         "{} starts at {}, but UB ends at {}; check its offset and the count of "
                         "its loop",
                         label.name, UbBytes{address}, core().device->ub_bytes);
  }
  return core().queues.home_of(address);
}

void RegisterAccesses::refuse_beyond_ub(Access access, Range bytes, const Label& label) const {
  core().faults->abort(FaultCode::kBounds, label.site,
                       "{} {} {}, but UB ends at {}; check its offsets and its mask", label.name,
                       access == Access::kRead ? "reads" : "writes",
                       UbBytes{bytes.begin, bytes.end}, core().device->ub_bytes);
}

RegisterAccesses::Bytes RegisterAccesses::fetch(Range bytes, const UbView& home,
                                                Staged& staged) const {
  if (bytes.end <= home.end) return reinterpret_cast<Bytes>(core().ub.at(bytes.begin));
  std::memset(staged.data(), std::to_integer<int>(core().garbage), bytes.size());
  if (bytes.begin < home.end)
    std::memcpy(staged.data(), core().ub.at(bytes.begin), home.end - bytes.begin);
  return staged.data();
}

void RegisterAccesses::note(Mover mover, const Origin& origin, const Span& span, LoadedPart part) {
  if (function_.is_rehearsed()) return;
  log_.accesses.push_back(
      {mover, origin.kind, span, origin.home, origin.label, origin.value, origin.name, part});
}

void RegisterAccesses::put(const Origin& origin, Range bytes, Bytes from) {
  if (bytes.begin < 0 || bytes.end > core().device->ub_bytes)
    refuse_beyond_ub(Access::kWrite, bytes, origin.label);
  note(Mover::kVectorStore, origin, Span::dense(bytes.begin, bytes.size()));
  if (function_.computes()) std::memcpy(core().ub.at(bytes.begin), from, bytes.size());
}

RegisterAccess::Kind RegisterAccesses::begin_masked_store(const Origin& origin,
                                                          const MaskRegister& mask, int lane_bytes,
                                                          std::int64_t address) {
  const int reach_bytes = (mask.reach_bytes + lane_bytes - 1) & -lane_bytes;
  function_.flow_out(mask.follows_data ? Flow::kShuffled : Flow::kLanewise, reach_bytes,
                     origin.value);
  if (!mask.follows_data) return Kind::kPlain;
  function_.flow_out(Flow::kShuffled, reach_bytes, mask.version);
  if (reach_bytes != 0) {
    note(Mover::kVectorStore, {origin.label, origin.home, {}, 0, Kind::kNominal},
         Span::dense(address, 1));
  }
  return Kind::kByData;
}

// The vendor's headers move 64-bit elements through two registers with the two results of a
// shuffle.
Version RegisterAccesses::shuffle_halves(Version first, Version second, int lane_bytes) {
  function_.trace().issue(RegisterCost::kSpread, lane_bytes, {first, second});
  const Version both = function_.trace().issue(RegisterCost::kSpread, lane_bytes, {first, second});
  for (const Version source : {first, second})
    function_.flow(both, Flow::kLanewise, kVectorBytes, source);
  return both;
}

void RegisterAccesses::load(const VectorLoad& instruction) {
  const auto& [form, element_bytes, dst, second, address, site] = instruction;
  const Label label{"LoadAlign", site};
  const int bytes = bytes_read_by(instruction);
  const UbView home = home_of(address, std::min(bytes, kBlockBytes), label);
  const bool is_double = bytes > kVectorBytes;
  const Version loaded = function_.trace().load(
      {is_double ? UbPattern::Form::kSlowRun : UbPattern::Form::kRun, address, bytes});
  note(Mover::kVectorLoad, {label, home, loaded, name_of(*dst)}, Span::dense(address, bytes),
       {.bytes = static_cast<std::int16_t>(form == LoadForm::kBlock ? kBlockBytes : kVectorBytes),
        .granule_bytes = static_cast<std::int16_t>(element_bytes * (is_double ? 2 : 1))});
  dst->version = loaded;
  if (second != nullptr) second->version = loaded;
  if (!function_.computes()) return;
  Staged staged;
  spread_over_register(form, element_bytes, fetch({address, address + bytes}, home, staged), *dst,
                       second);
}

void RegisterAccesses::store(const VectorStore& instruction) {
  const auto& [form, lane_bytes, src, second, mask, address, site] = instruction;
  const Label label{"StoreAlign", site};
  const int bytes = bytes_written_by(instruction);
  const bool heeds_mask = form != StoreForm::kFirst && form != StoreForm::kInterleaved;
  Origin origin{label, home_of(address, std::min(bytes, kBlockBytes), label),
                function_.read(*src, label), name_of(*src)};
  const UbPattern pattern{.address = address, .bytes = bytes};
  if (form == StoreForm::kInterleaved) {
    const Version other = function_.read(*second, label);
    function_.trace().store(pattern, {origin.value, other});
    function_.flow_out(Flow::kLanewise, kVectorBytes, origin.value);
    function_.flow_out(Flow::kLanewise, kVectorBytes, other);
    if (other.instruction > origin.value.instruction) origin.value = other;
  } else {
    if (form == StoreForm::kPaired)
      origin.value = shuffle_halves(origin.value, function_.read(*second, label), lane_bytes);
    function_.trace().store(pattern,
                            {origin.value, heeds_mask ? function_.read(*mask, label) : Version{}});
  }

  Staged staged;
  const Bytes laid_out = function_.computes()
                             ? lay_out_for_ub(form, lane_bytes, *src, second, staged.data())
                             : staged.data();
  if (!heeds_mask) {
    function_.flow_out(Flow::kLanewise, std::min(bytes, kVectorBytes), origin.value);
    return put(origin, {address, address + bytes}, laid_out);
  }
  origin.kind = begin_masked_store(origin, *mask, lane_bytes, address);
  if (origin.kind == Kind::kByData && !function_.computes()) return;
  for_each_active_run(*mask, lane_bytes, [&, base = address](Range lanes) {
    const std::int64_t begin = lanes.begin * bytes / kVectorBytes;
    put(origin, {base + begin, base + lanes.end * bytes / kVectorBytes}, laid_out + begin);
  });
}

void RegisterAccesses::barrier(MemoryBarrier barrier) {
  log_.barriers.push_back({barrier, log_.accesses.size()});
  const auto has = [](unsigned movers, Access access) {
    return (movers & (access == Access::kRead
                          ? bit_of(Mover::kVectorLoad) | bit_of(Mover::kScalarLoad)
                          : bit_of(Mover::kVectorStore) | bit_of(Mover::kScalarStore))) != 0;
  };
  for (const Access earlier : {Access::kRead, Access::kWrite}) {
    for (const Access later : {Access::kRead, Access::kWrite}) {
      if (has(barrier.earlier, earlier) && has(barrier.later, later))
        function_.trace().barrier(earlier, later);
    }
  }
}

void RegisterAccesses::touch_scalar(Access access, const Span& span, const Label& label) {
  function_.forbid_recall();  // what it reads may decide what follows
  if (span.begin < 0 || span.end > core().device->ub_bytes)
    refuse_beyond_ub(access, span.hull(), label);
  const UbView home = core().queues.home_of(span.begin);
  const UbPattern pattern{.address = span.begin, .bytes = span.run_bytes};
  if (access == Access::kWrite) {
    function_.trace().store(pattern, {});
    return note(Mover::kScalarStore, {label, home, {}, 0}, span);
  }
  const Version loaded = function_.trace().load(pattern, {}, RegisterFile::kOther);
  function_.flow_out(Flow::kLanewise, kVectorBytes, loaded);
  note(Mover::kScalarLoad, {label, home, loaded, 0}, span);
}

}  // namespace tiletune::emu
