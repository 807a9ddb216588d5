// Accesses that are not consecutive: blocks a stride apart, and lanes by their indices.
#include <cstring>

#include "kernels/emulator/registers/accesses.h"
#include "kernels/emulator/registers/layouts.h"

namespace tiletune::emu {
namespace {

// Joins the elements of successive lanes while they are evenly spaced.
class LaneRun {
 public:
  LaneRun(int element_bytes, int lane_bytes)
      : element_bytes_(element_bytes), lane_bytes_(lane_bytes) {}

  [[nodiscard]] bool is_empty() const { return count_ == 0; }
  [[nodiscard]] bool goes_on_with(int lane, std::int64_t address) const {
    if (lane != first_lane_ + count_) return false;
    return count_ == 1 ? address >= begin_ : address == begin_ + count_ * pitch_bytes_;
  }
  void restart(int lane, std::int64_t address) {
    first_lane_ = lane;
    begin_ = address;
    count_ = 1;
  }
  void extend(std::int64_t address) {
    if (count_++ == 1) pitch_bytes_ = address - begin_;
  }

  [[nodiscard]] Span span() const {
    return Span::strided(begin_, element_bytes_, pitch_bytes_, count_);
  }
  [[nodiscard]] LoadedPart part() const {
    return {static_cast<std::int16_t>(first_lane_ * lane_bytes_),
            static_cast<std::int16_t>(count_ * lane_bytes_),
            static_cast<std::int16_t>(element_bytes_)};
  }

 private:
  int element_bytes_;
  int lane_bytes_;
  int first_lane_ = -1;
  int count_ = 0;
  std::int64_t begin_ = 0;
  std::int64_t pitch_bytes_ = 0;
};

// Addresses have 32 bits, and wrap.
std::int64_t indexed_address(const IndexedLanes& move, int lane) {
  std::uint32_t index = 0;
  const unsigned char* const at = move.indices->bytes + std::ptrdiff_t{lane} * move.index_bytes;
  move.index_bytes == 2 ? std::memcpy(&index, at, 2) : std::memcpy(&index, at, 4);
  const std::uint32_t unit_bytes = move.element_bytes == kBlockBytes ? 1 : move.element_bytes;
  return static_cast<std::int32_t>(u32(move.address) + index * unit_bytes);
}

// A length that the compiler knows spares a call for each lane.
void copy_element(void* to, const void* from, int bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

void RegisterAccesses::move(const StridedBlocks& instruction) {
  instruction.access == Access::kRead ? load_blocks(instruction) : store_blocks(instruction);
}

void RegisterAccesses::load_blocks(const StridedBlocks& instruction) {
  const Label label{"LoadAlign", instruction.site};
  const MaskRegister& mask = *instruction.mask;
  VectorRegister& dst = *instruction.vector;
  const UbView home = home_of(instruction.address, kBlockBytes, label);
  const Version mask_version = function_.read(mask, label);
  dst.version = function_.trace().load(
      {UbPattern::Form::kBlocks, instruction.address, kVectorBytes, instruction.block_stride},
      {mask_version});
  Origin origin{label, home, dst.version, name_of(dst)};
  if (mask.follows_data) {
    function_.flow(dst.version, Flow::kShuffled, mask.reach_bytes, mask_version);
    origin.kind = Kind::kNominal;
    note(Mover::kVectorLoad, origin, Span::dense(instruction.address, 1));
    if (!function_.computes()) return;
    origin.kind = Kind::kByData;
  }

  if (function_.computes()) std::memset(dst.bytes, 0, kVectorBytes);
  LaneRun run(kBlockBytes, kBlockBytes);
  std::int64_t next_block = 0;
  Staged staged;
  for_each_active_run(mask, instruction.lane_bytes, [&](Range lanes) {
    for (std::int64_t block = std::max(next_block, lanes.begin / kBlockBytes);
         block * kBlockBytes < lanes.end; next_block = ++block) {
      const std::int64_t at = instruction.address + block * instruction.block_stride * kBlockBytes;
      if (at >= ByteSet::kBytes) refuse_beyond_ub(Access::kRead, {at, at + kBlockBytes}, label);
      if (run.goes_on_with(static_cast<int>(block), at)) {
        run.extend(at);
      } else {
        if (!run.is_empty()) note(Mover::kVectorLoad, origin, run.span(), run.part());
        run.restart(static_cast<int>(block), at);
      }
      if (function_.computes()) {
        std::memcpy(dst.bytes + block * kBlockBytes, fetch({at, at + kBlockBytes}, home, staged),
                    kBlockBytes);
      }
    }
  });
  if (!run.is_empty()) note(Mover::kVectorLoad, origin, run.span(), run.part());
}

void RegisterAccesses::store_blocks(const StridedBlocks& instruction) {
  const Label label{"StoreAlign", instruction.site};
  const MaskRegister& mask = *instruction.mask;
  const VectorRegister& src = *instruction.vector;
  Origin origin{label, home_of(instruction.address, kBlockBytes, label), function_.read(src, label),
                name_of(src)};
  function_.trace().store(
      {UbPattern::Form::kBlocks, instruction.address, kVectorBytes, instruction.block_stride},
      {origin.value, function_.read(mask, label)});
  origin.kind = begin_masked_store(origin, mask, instruction.lane_bytes, instruction.address);
  if (origin.kind == Kind::kByData && !function_.computes()) return;
  const std::int64_t gap_bytes = (instruction.block_stride - 1) * kBlockBytes;
  for_each_active_run(mask, instruction.lane_bytes, [&](Range lanes) {
    for (std::int64_t byte = lanes.begin; byte < lanes.end;) {
      const std::int64_t block = byte / kBlockBytes;
      const std::int64_t end =
          gap_bytes == 0 ? lanes.end : std::min(lanes.end, (block + 1) * kBlockBytes);
      const std::int64_t shift = instruction.address + block * gap_bytes;
      put(origin, {shift + byte, shift + end}, src.bytes + byte);
      byte = end;
    }
  });
}

void RegisterAccesses::move(const IndexedLanes& instruction) {
  const bool gathers = instruction.access == Access::kRead;
  const bool by_blocks = instruction.element_bytes == kBlockBytes;
  const Label label{by_blocks ? "GatherB" : gathers ? "Gather" : "Scatter", instruction.site};
  const std::int64_t base = instruction.address;
  const MaskRegister& mask = *instruction.mask;
  VectorRegister& vector = *instruction.vector;
  Origin origin{
      label,
      home_of(base, by_blocks ? kBlockBytes : std::min(instruction.element_bytes, 4), label),
      {},
      name_of(vector),
      Kind::kNominal};
  if (base % kBlockBytes != 0) {
    function_.report_forgivable(FaultCode::kAlign, label.site,
                                "the base of {} is {}, and the manual asks for a multiple of 32; "
                                "add the rest to the indices",
                                label.name, UbBytes{base});
  }
  const Version indices = function_.read(*instruction.indices, label);
  const Version mask_version = function_.read(mask, label);
  const int mask_lane_bytes = by_blocks ? instruction.index_bytes : instruction.lane_bytes;
  const int lanes = std::min(static_cast<int>(ceil_div(mask.reach_bytes, mask_lane_bytes)),
                             kVectorBytes / instruction.lane_bytes);
  const Flow flow = mask.follows_data ? Flow::kShuffled : Flow::kLanewise;
  // The vendor's headers move the halves of 64-bit elements apart, and work out their indices.
  const int halves = instruction.element_bytes == 8 ? 2 : 1;
  const Version offsets =
      halves == 1 ? indices
                  : function_.trace().issue_chain(RegisterCost::kInteger, 2, 4, {indices});
  const UbPattern pattern{UbPattern::Form::kScattered, base};
  if (gathers) {
    for (int half = 0; half < halves; ++half)
      origin.value = function_.trace().load(pattern, {offsets, mask_version});
    // Every index that is on must lie within UB, whatever becomes of its lane.
    function_.flow(origin.value, mask.follows_data ? flow : Flow::kFolded,
                   lanes * instruction.index_bytes, indices);
  } else {
    origin.value = function_.read(vector, label);
    const Version high =
        instruction.second != nullptr ? function_.read(*instruction.second, label) : origin.value;
    for (int half = 0; half < halves; ++half)
      function_.trace().store(pattern, {half == 0 ? origin.value : high, offsets, mask_version});
    for (const Version source : {origin.value, high})
      function_.flow_out(flow, lanes * instruction.lane_bytes, source);
    function_.flow_out(flow, lanes * instruction.index_bytes, indices);
  }
  if (mask.follows_data) function_.flow_out(Flow::kShuffled, mask.reach_bytes, mask_version);
  if (lanes != 0)
    note(gathers ? Mover::kVectorLoad : Mover::kVectorStore, origin, Span::dense(base, 1));
  if (function_.computes()) move_lanes(instruction, origin);
  if (!gathers) return;
  vector.version = origin.value;
  if (instruction.second != nullptr) instruction.second->version = origin.value;
}

void RegisterAccesses::move_lanes(const IndexedLanes& instruction, Origin origin) {
  const bool gathers = instruction.access == Access::kRead;
  const Mover mover = gathers ? Mover::kVectorLoad : Mover::kVectorStore;
  const int element_bytes = instruction.element_bytes;
  const int lane_bytes = instruction.lane_bytes;
  const int mask_lane_bytes = element_bytes == kBlockBytes ? instruction.index_bytes : lane_bytes;
  const int pitch_bytes = std::max(element_bytes, lane_bytes);  // within `elements`
  const std::int64_t end_of_ub = gathers ? ByteSet::kBytes : core().device->ub_bytes;
  origin.kind = Kind::kByData;

  Staged elements{};
  Staged staged;
  const Bytes scattered =
      gathers
          ? nullptr
          : lay_out_for_ub(instruction.second != nullptr ? StoreForm::kPaired : StoreForm::kWhole,
                           lane_bytes, *instruction.vector, instruction.second, elements.data());
  LaneRun run(element_bytes, lane_bytes);
  for (int lane = 0; lane < kVectorBytes / lane_bytes; ++lane) {
    if (!instruction.mask->has(lane * mask_lane_bytes)) continue;
    const std::int64_t at = indexed_address(instruction, lane);
    const Range bytes{at, at + element_bytes};
    if (at < 0 || bytes.end > end_of_ub) refuse_beyond_ub(instruction.access, bytes, origin.label);
    if (element_bytes == kBlockBytes) home_of(at, kBlockBytes, origin.label);
    if (run.goes_on_with(lane, at)) {
      run.extend(at);
    } else {
      if (!run.is_empty()) note(mover, origin, run.span(), run.part());
      run.restart(lane, at);
    }
    const std::ptrdiff_t place = std::ptrdiff_t{lane} * pitch_bytes;
    if (gathers) {
      copy_element(elements.data() + place, fetch(bytes, origin.home, staged), element_bytes);
    } else {
      copy_element(core().ub.at(at), scattered + place, element_bytes);
    }
  }
  if (!run.is_empty()) note(mover, origin, run.span(), run.part());
  if (!gathers) return;
  spread_over_register(instruction.second != nullptr ? LoadForm::kDeinterleaved : LoadForm::kWhole,
                       lane_bytes, elements.data(), *instruction.vector, instruction.second);
}

}  // namespace tiletune::emu
