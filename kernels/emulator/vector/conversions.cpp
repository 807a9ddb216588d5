// Casts that are fused with arithmetic, and those of 4-bit lanes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/emulator/checks/overlap.h"
#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::emu {
namespace {

using Converting = Conversion::Kind;

constexpr int kDequantLanes = 16;  // of a block of the source

bool is_dequant(const Conversion& in) {
  return in.kind == Converting::kDequant || in.kind == Converting::kDequantByLane;
}

// Like Strided, for lanes that may be half a byte wide or fill only half of each block.
struct BitLayout {
  Operand operand;
  int lane_bits;
  int lanes_per_block = 8 * kBlockBytes / lane_bits;
  int skipped_bytes = 0;  // at the start of each block

  [[nodiscard]] std::int64_t pitch_bytes() const {
    return std::int64_t{operand.repeat_stride} * kBlockBytes;
  }
  [[nodiscard]] std::int64_t address(std::int64_t repeat, std::int64_t lane) const {
    return operand.view.address + repeat * pitch_bytes() +
           lane / lanes_per_block * operand.block_stride * kBlockBytes + skipped_bytes +
           lane % lanes_per_block * lane_bits / 8;
  }
  [[nodiscard]] BankStream stream(const Lanes& lanes) const {
    return BankStream::of({operand, 1}, lanes.per_repeat / lanes_per_block * kBlockBytes);
  }

  template <class Visitor>
  void for_each_span(LaneBits bits, std::int64_t first, std::int64_t repeats, Visitor visit) const {
    for_each_lane_run(bits, [&](Range run) {
      const bool adjoin =
          operand.block_stride == 1 && lanes_per_block * lane_bits == 8 * kBlockBytes;
      for (std::int64_t lane = run.begin; lane < run.end;) {
        const std::int64_t stop =
            adjoin ? run.end : std::min(run.end, round_up(lane + 1, lanes_per_block));
        visit(Span::strided(address(first, lane), (stop - lane) * lane_bits / 8, pitch_bytes(),
                            repeats));
        lane = stop;
      }
    });
  }

  template <class Visitor>
  void for_each_span(const Lanes& lanes, Visitor visit) const {
    const std::int64_t alike = lanes.last == lanes.body ? lanes.repeats : lanes.repeats - 1;
    if (alike > 0) for_each_span(lanes.body, 0, alike, visit);
    if (alike < lanes.repeats) for_each_span(lanes.last, alike, 1, visit);
  }
};

BitLayout layout_of(const Conversion& in, const Operand& operand) {
  const bool is_dst = &operand == &in.dst;
  if (is_dst && is_dequant(in))
    return {operand, 8, kDequantLanes, in.high_half ? kDequantLanes : 0};
  if (in.kind != (is_dst ? Converting::kToInt4 : Converting::kFromInt4))
    return {operand, 8 * size_bytes(is_dst ? in.dst_type : in.src_type)};
  BitLayout packed{operand, 4};
  if (in.mask.form == MaskArgument::Form::kCount) packed.operand.repeat_stride = 2;
  return packed;
}

void check_int4(CoreState& core, const Conversion& in, const Lanes& lanes, const Label& label) {
  const bool may_round =
      in.kind == Converting::kToInt4 && in.src_type == DType::kF16 && core.features().all_casts;
  if (in.rounding != Rounding::kNone && (!may_round || in.rounding >= Rounding::kOdd)) {
    core.faults->abort(FaultCode::kUnsupported, label.site,
                       "Cast of int4b_t has no such rounding mode on {}", core.features().name);
  }
  constexpr LaneBits kEvenLanes = ~LaneBits{0} / 3;
  for (const LaneBits bits : {lanes.body, lanes.last}) {
    if (((bits ^ bits >> 1) & kEvenLanes) == 0) continue;
    core.faults->abort(FaultCode::kMask, label.site,
                       "Cast of int4b_t must take both lanes of a byte or neither");
  }
}

void check_quantiser(CoreState& core, const Conversion& in, VectorIssue& issue,
                     const Label& label) {
  const bool by_lane = in.kind == Converting::kDequantByLane;
  if (!core.quantiser || by_lane != (core.quantiser->table.buffer != UbView::kUnset)) {
    core.faults->abort(FaultCode::kUninit, label.site,
                       "CastDequant with isVecDeq = {} needs SetDeqScale({}) first", by_lane,
                       by_lane ? "vdeq, vdeqInfo" : "scale, offset, signMode");
  }
  if (!by_lane) return;
  const UbView table = core.quantiser->table;
  issue.touch_aligned(Access::kRead, table,
                      Span::dense(table.address, kDequantLanes * sizeof(std::uint64_t)));
}

// A narrowing call may work in place, as long as it overwrites nothing that it has yet to read.
void check_conversion_overlap(CoreState& core, const Conversion& in, const Operand& source,
                              const Lanes& lanes, const Label& label) {
  const BitLayout dst = layout_of(in, in.dst);
  if (in.kind == Converting::kFromInt4) {
    return dst.for_each_span(lanes, [&](const Span& written) {
      layout_of(in, source).for_each_span(lanes, [&](const Span& read) {
        forbid_overlap(core, label, written, read);
      });
    });
  }
  dst.for_each_span(lanes.body, 0, 1, [&](const Span& first) {
    if (!reads_earlier_result(first.hull(), dst.pitch_bytes(), {source, size_bytes(in.src_type)},
                              lanes))
      return;
    core.faults->error(FaultCode::kOverlap, label.site,
                       "{} writes results over input that it has not read yet", label.name);
  });
}

// The scale keeps ten bits of its fraction. The register, not the tensor, says what is signed.
std::byte dequantise(Number value, std::uint64_t bits) {
  constexpr std::uint32_t kScaleBits = 0xffffe000;
  const auto scale = std::bit_cast<float>(static_cast<std::uint32_t>(bits) & kScaleBits);
  constexpr int kUnused = 64 - Quantiser::kOffsetBits;
  const std::int64_t offset =
      static_cast<std::int64_t>(bits >> Quantiser::kOffsetBit << kUnused) >> kUnused;
  std::byte result{};
  store_number((bits >> Quantiser::kSignedBit & 1) != 0 ? DType::kI8 : DType::kU8,
               value * scale + offset, {}, &result);
  return result;
}

Number load_lane(CoreState& core, const Conversion& in, const BitLayout& from, std::int64_t repeat,
                 std::int64_t lane) {
  const std::byte* at = core.ub.at(from.address(repeat, lane));
  if (from.lane_bits != 4) return load_number(in.src_type, at);
  const int nibble = std::to_integer<int>(*at) >> (lane % 2 * 4) & 15;
  return (nibble ^ 8) - 8;
}

Number combine_lanes(const CoreState& core, Converting kind, Number a, Number b) {
  if (kind == Converting::kMul) return a * b;
  Number sum = kind == Converting::kSubRelu ? a - b : a + b;
  if (kind == Converting::kAddDeqRelu) {
    sum = static_cast<std::int32_t>(static_cast<std::int64_t>(sum));
    sum *= core.dequant_scale;
  }
  return sum <= 0 ? 0 : sum;
}

void store_lane(CoreState& core, const Conversion& in, Number value, std::int64_t lane,
                std::byte* to) {
  if (is_dequant(in)) {
    std::uint64_t bits = core.quantiser->bits;
    if (in.kind == Converting::kDequantByLane) {
      const std::byte* table = core.ub.at(core.quantiser->table.address);
      std::memcpy(&bits, table + lane % kDequantLanes * sizeof bits, sizeof bits);
    }
    *to = dequantise(value, bits);
  } else if (in.kind == Converting::kToInt4) {
    std::byte whole{};
    store_number(DType::kI8, std::clamp<Number>(value, -8, 7), {in.rounding}, &whole);
    *to = lane % 2 == 0 ? whole & std::byte{15} : *to | whole << 4;
  } else {
    store_number(in.dst_type, value, {.saturate = core.saturation}, to);
  }
}

void convert_values(CoreState& core, const Conversion& in, const Lanes& lanes) {
  const BitLayout dst = layout_of(in, in.dst);
  const BitLayout src0 = layout_of(in, in.src0);
  const BitLayout src1 = layout_of(in, in.src1);
  std::array<Number, kRepeatBytes / 2> results{};
  for (std::int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    for_each_lane(lanes.of(repeat), [&](std::int64_t lane) {
      results[lane] = load_lane(core, in, src0, repeat, lane);
      if (in.kind < Converting::kAddRelu) return;
      results[lane] =
          combine_lanes(core, in.kind, results[lane], load_lane(core, in, src1, repeat, lane));
    });
    for_each_lane(lanes.of(repeat), [&](std::int64_t lane) {
      store_lane(core, in, results[lane], lane, core.ub.at(dst.address(repeat, lane)));
    });
  }
}

}  // namespace

void run(CoreState& core, const Conversion& instruction) {
  static constexpr std::array kNames{"Cast",        "Cast",        "CastDequant", "CastDequant",
                                     "AddReluCast", "SubReluCast", "MulCast",     "AddDeqRelu"};
  const Conversion& in = instruction;
  const Label label{kNames[static_cast<std::size_t>(in.kind)], in.site};
  count_vector_call(core, label, in.mask.form == MaskArgument::Form::kCount);
  const int lane_bytes = std::max(size_bytes(in.dst_type), size_bytes(in.src_type));
  const Lanes lanes = core.mask.select(in.mask, in.repeats, kRepeatBytes / lane_bytes, label.site);
  if (in.kind <= Converting::kFromInt4) check_int4(core, in, lanes, label);
  if (lanes.repeats == 0) return;

  VectorIssue issue(core, label);
  if (is_dequant(in)) check_quantiser(core, in, issue, label);
  const auto touch = [&](Access access, const Operand& operand) {
    const BitLayout layout = layout_of(in, operand);
    layout.for_each_span(
        lanes, [&](const Span& span) { issue.touch_aligned(access, operand.view, span); });
    if (access == Access::kRead) check_conversion_overlap(core, in, operand, lanes, label);
    return layout.stream(lanes);
  };
  VectorIssue::Work work{CostClass::kCast, lane_bytes, {}};
  work.banks.repeats = u32(lanes.repeats);
  work.banks.reads[0] = touch(Access::kRead, in.src0);
  if (in.kind >= Converting::kAddRelu) work.banks.reads[1] = touch(Access::kRead, in.src1);
  work.banks.write = touch(Access::kWrite, in.dst);
  if (in.kind == Converting::kAddDeqRelu && !core.features().image_instructions &&
      !core.features().calls_use_registers()) {
    // It is six more passes, in pieces that fit the scratch area.
    constexpr std::int64_t kPieceRepeats = 32;
    const VectorCost& cost = core.device->cost(CostClass::kMul, lane_bytes);
    work.extra_cycles = 6 * (lanes.repeats * cost.repeat_cycles +
                             ceil_div(lanes.repeats, kPieceRepeats) * cost.drain_cycles);
    destroy_scratch(core, std::min(lanes.repeats, kPieceRepeats) * kRepeatBytes);
  }
  issue.run(work);
  if (core.computes()) convert_values(core, in, lanes);
}

}  // namespace tiletune::emu
