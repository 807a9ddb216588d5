// Sums and extremes of runs of lanes. The results lie side by side from the first lane, and all
// other lanes are zero.
#include <algorithm>
#include <cmath>

#include "kernels/emulator/registers/arithmetic/issue.h"
#include "kernels/emulator/registers/arithmetic/unit.h"
#include "kernels/emulator/values/lane_kernels.h"

namespace tiletune::emu::arithmetic {
namespace {

using Over = Reduction::Over;
using Fold = Reduction::Kind;

int run_lanes(const LaneReduction& in) {
  if (in.over == Over::kPair) return 2;
  return in.over == Over::kBlock ? kBlockBytes / size_bytes(in.src.type) : lane_count(in.src);
}

DType result_type(const LaneReduction& in) {
  if (in.kind != Fold::kSum) return in.src.type;
  return in.src.type == DType::kI16   ? DType::kI32
         : in.src.type == DType::kU16 ? DType::kU32
                                      : in.src.type;
}

// What a lane that is off counts as.
std::uint64_t neutral_bits(DType type, Fold kind) {
  if (kind == Fold::kSum) return 0;
  const bool is_max = kind == Fold::kMax;
  if (type == DType::kF16) return is_max ? 0xfc00 : 0x7c00;
  if (type == DType::kF32) return is_max ? 0xff800000 : 0x7f800000;
  if (is_unsigned(type)) return is_max ? 0 : UINT64_MAX;
  return is_max ? range_of(type).least : range_of(type).greatest;
}

const std::byte* lanes_or_neutral(const LaneReduction& in, PackedBytes& room) {
  if (is_all_on(*in.mask, stride_of(in.src))) return bytes_of(in.src, room);
  const int lane_bytes = size_bytes(in.src.type);
  PackedBytes joined;
  fill_lanes(lane_bytes, neutral_bits(in.src.type, in.kind), lane_count(in.src), room.data());
  copy_lanes(thinned(bits_in(*in.mask), stride_of(in.src)), lane_bytes, lane_count(in.src),
             bytes_of(in.src, joined), room.data());
  return room.data();
}

void sum_floats(const LaneReduction& in, const std::byte* lanes, bool saturates,
                std::vector<float>& tree, std::byte* to) {
  const DType type = in.src.type;
  const int count = lane_count(in.src);
  const int sums = count / run_lanes(in);
  constexpr std::size_t kRoom = (kVectorBytes + kTreeSlackBytes) / sizeof(float);
  tree.resize(2 * kRoom);
  float* const results = tree.data() + kRoom;
  std::copy_n(lanes, kVectorBytes, reinterpret_cast<std::byte*>(tree.data()));
  sum_neighbours({type, saturates, run_lanes(in)}, type, tree.data(), results, count);
  if (type == DType::kF32) {
    std::copy_n(reinterpret_cast<const std::byte*>(results), sums * sizeof(float), to);
  } else {
    std::fill(results + sums, results + kLaneGranule, 0.0F);
    narrow_lanes(type, results, to, kLaneGranule, false);
  }
}

void sum_integers(const LaneReduction& in, const std::byte* lanes, std::byte* to) {
  const int width = run_lanes(in);
  const int sums = lane_count(in.src) / width;
  PackedIntegers values;
  extend_integers(in.src.type, lanes, lane_count(in.src), values);
  for (int run = 0; run < sums; ++run) {
    std::uint64_t sum = 0;
    for (int i = 0; i < width; ++i) sum += values[run * width + i];
    values[run] = static_cast<std::int64_t>(sum);
  }
  cut_integers(in.dst.type, values, sums, to);
}

// Integers that are greater for the lanes that win. NaN beats all, and +0 is greater than -0.
void rank(const LaneReduction& in, const std::byte* lanes, PackedIntegers& ranks) {
  const DType type = in.src.type;
  const int count = lane_count(in.src);
  extend_integers(type, lanes, count, ranks);
  const std::int64_t flip =
      (in.kind == Fold::kMin ? -1 : 0) ^ (type == DType::kU64 ? INT64_MIN : 0);
  if (!is_float(type)) {
    for (int i = 0; i < count; ++i) ranks[i] ^= flip;
    return;
  }
  const std::int64_t size_bits = range_of(type).greatest;
  const auto infinity = static_cast<std::int64_t>(neutral_bits(type, Fold::kMin));
  for (int i = 0; i < count; ++i) {
    const std::int64_t size = ranks[i] & size_bits;
    ranks[i] = size > infinity ? INT64_MAX : size ^ (ranks[i] >> 63) ^ flip;
  }
}

void find_extremes(const LaneReduction& in, const std::byte* lanes, bool saturates, std::byte* to) {
  const int width = run_lanes(in);
  const int lane_bytes = size_bytes(in.src.type);
  PackedIntegers ranks;
  rank(in, lanes, ranks);
  std::int64_t winner = 0;
  for (int first = 0; first < lane_count(in.src); first += width) {
    winner = std::max_element(ranks.begin() + first, ranks.begin() + first + width) - ranks.begin();
    std::copy_n(lanes + winner * lane_bytes, lane_bytes, to + first / width * lane_bytes);
  }
  if (saturates) {
    alignas(64) PackedFloats room;
    narrow_lanes(DType::kF16, floats_of(DType::kF16, to, kLaneGranule, room), to, kLaneGranule,
                 true);
  }
  if (in.over == Over::kRepeat)
    std::copy_n(reinterpret_cast<const std::byte*>(&winner), lane_bytes, to + lane_bytes);
}

}  // namespace

void Unit::execute(const LaneReduction& in) {
  // The older name for sums of blocks has one type for both registers.
  const bool may_stay = in.over == Over::kBlock && in.dst.type == in.src.type;
  if ((in.dst.type != result_type(in) && !may_stay) || in.dst.is_pair != in.src.is_pair)
    refuse(in.call, "of {} gives {}, in as many registers; not {}", name(in.src.type),
           name(result_type(in)), name(in.dst.type));

  const bool is_whole = in.over == Over::kRepeat;
  const bool is_sum = in.kind == Fold::kSum;
  const Flow flow = is_whole ? Flow::kFolded : Flow::kShuffled;
  Issue issue(function_, in.call, std::min(stride_of(in.src), 4));
  issue.read(in.src, flow, issue.govern(in.mask, stride_of(in.src), flow));
  const RegisterCost row = !is_whole ? RegisterCost::kBlockReduce
                           : is_sum  ? RegisterCost::kSum
                                     : RegisterCost::kExtreme;
  if (size_bytes(in.src.type) == 8) {  // in three pieces, or by halves
    issue.then_split(in.src)
        .then(row, is_sum ? 3 : 2)
        .then(RegisterCost::kSimple, is_sum ? 9 : 5)
        .then(RegisterCost::kSpread)
        .then_join(in.dst);
  } else {
    issue.then(row);
  }
  const Version version = issue.finish(in.dst);

  if (!function_.computes()) return;
  CoreState& core = function_.core();
  const bool saturates = core.saturation && in.src.type == DType::kF16;
  alignas(64) PackedBytes room;
  alignas(64) PackedBytes result{};
  const std::byte* lanes = lanes_or_neutral(in, room);
  if (!is_sum) {
    find_extremes(in, lanes, saturates, result.data());
  } else if (is_float(in.src.type)) {
    sum_floats(in, lanes, saturates, tree_, result.data());
    jitter_lanes(core, version, in.dst.type, lane_count(in.dst), result.data());
  } else {
    sum_integers(in, lanes, result.data());
  }
  write_lanes(in.dst, result.data());
}

}  // namespace tiletune::emu::arithmetic
