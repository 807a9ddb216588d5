// What the norms' host rules share. Their tilings count floats, in fields of 32 bits that wrap.
#pragma once

#include "kernels/ascendc/host/sizes.h"

namespace tiletune::ascendc::host {

// B x S rows, as a call sees them.
struct NormRows {
  int64_t batch, sequence;
  int64_t pitch;   // with the padding
  int64_t length;  // without
  bool is_narrow;

  static NormRows of(const Query& q) {
    return {1, q.rows(), q.pitch(), q.columns(), q.is_narrow()};
  }
  // From the vendor's [B, S, padded H, H].
  static NormRows of(const ge::Shape& shape, uint32_t type_bytes) {
    return {shape.GetDim(0), shape.GetDim(1), shape.GetDim(2), shape.GetDim(3), type_bytes == 2};
  }
  // From a padded [B, S, H] and the original one.
  static NormRows of(const ge::Shape& padded, const ge::Shape& original, uint32_t type_bytes) {
    return {padded.GetDim(0), padded.GetDim(1), padded.GetDim(2), original.GetDim(2),
            type_bytes == 2};
  }

  [[nodiscard]] int64_t count() const { return batch * sequence; }
  [[nodiscard]] int64_t elements() const { return count() * pitch; }
  // Of a value for each row, in whole blocks.
  [[nodiscard]] int64_t statistic_floats() const { return up(count(), 8); }
  [[nodiscard]] float reciprocal() const { return 1.0F / static_cast<float>(length); }
  [[nodiscard]] bool is_empty() const { return count() <= 0 || pitch <= 0 || length <= 0; }
  [[nodiscard]] bool is_padding_of(const ge::Shape& original) const {
    return !is_empty() && batch == original.GetDim(0) && sequence == original.GetDim(1) &&
           length <= pitch && pitch % (is_narrow ? 16 : 8) == 0;
  }
  [[nodiscard]] bool is_basic_block() const { return pitch % 64 == 0 && count() % 8 == 0; }
};

constexpr uint32_t field(int64_t value) { return static_cast<uint32_t>(value); }

// A round of a basic block, unless it is smaller.
constexpr int64_t in_eights(int64_t rows) { return rows < 8 ? rows : rows / 8 * 8; }

// The floats that a budget leaves beside `taken`. If it has fewer, the vendor's subtraction wraps.
constexpr int64_t floats_beside(int64_t taken, int64_t budget_bytes) {
  return field(budget_bytes / 4 - taken);
}

// The fields that cut `units` rows or groups, of `unit_floats` each, into rounds.
template <class Tiling>
void set_rounds(Tiling& t, int64_t units, int64_t unit_floats, int64_t round_units) {
  const int64_t tail = units % round_units;
  t.inputXSize = field(units * unit_floats);
  t.meanVarSize = field(units);
  t.oneTmpSize = t.inputRoundSize = field(round_units * unit_floats);
  t.meanVarRoundSize = field(round_units);
  t.loopRound = field(units / round_units);
  t.inputTailSize = field(tail * unit_floats);
  t.inputTailPos = t.inputXSize - t.inputTailSize;
  t.meanVarTailSize = field(tail);
  t.meanVarTailPos = field(units - tail);
}

// The temp buffer of LayerNorm, DeepNorm and GroupNorm: for f16 the means and variances of all
// units, and then areas of a round's size.
struct MomentsLayout {
  int64_t units, unit_floats;
  bool is_narrow;
  bool reuses_source;

  [[nodiscard]] int64_t areas() const { return reuses_source && !is_narrow ? 2 : 3; }
  [[nodiscard]] int64_t moment_floats() const { return 2 * up(units, 8); }
  [[nodiscard]] int64_t first_area() const { return is_narrow ? moment_floats() : 0; }
  [[nodiscard]] int64_t used_floats(int64_t round_units) const {
    return first_area() + areas() * round_units * unit_floats;
  }
  [[nodiscard]] int64_t units_in(int64_t area_floats) const {
    return std::min(units, area_floats / areas() / unit_floats);
  }

  // It counts the means and variances of f32 too.
  [[nodiscard]] TempNeed need() const {
    const int64_t unit_bytes = 4 * areas() * unit_floats;
    return {unit_bytes + 4 * moment_floats(), unit_bytes * units + 4 * moment_floats()};
  }

  template <class Tiling>
  void set(Tiling& t, int64_t round_units, int64_t budget_floats) const {
    set_rounds(t, units, unit_floats, round_units);
    t.numberOfTmpBuf = field(areas());
    t.meanTmpTensorSize = t.varianceTmpTensorPos = t.varianceTmpTensorSize =
        field(moment_floats() / 2);
    t.tmpBufSize = field(budget_floats);
    t.firstTmpStartPos = field(first_area());
    t.secondTmpStartPos = t.firstTmpStartPos + t.oneTmpSize;
    t.thirdTmpStartPos = t.secondTmpStartPos + t.oneTmpSize;
    t.bshCurLength = t.oneTmpSize;
    t.bsCurLength = t.meanVarRoundSize;
  }
};

// The fields that say what the rows are.
template <class Tiling>
Tiling describing(const NormRows& rows) {
  Tiling t;
  t.bLength = field(rows.batch);
  t.sLength = field(rows.sequence);
  t.hLength = field(rows.pitch);
  t.originalHLength = field(rows.length);
  return t;
}

}  // namespace tiletune::ascendc::host
