// Library calls at run time: naming a problem, and a tiling for one that was not tuned. C++11.
#pragma once

#include <cstring>

#include "kernels/patterns/call/call_tiling.h"
#include "planner/npu/common_lookup.h"

namespace tiletune {
namespace call {

// The first `row_axes` axes count rows, and the others columns. Set the attributes afterwards.
inline Dims make_dims(const int64_t* shape, std::size_t rank, uint32_t element_bytes, Split split,
                      std::size_t row_axes) {
  Dims d = Dims();
  if (row_axes > rank || product(shape, 0, rank) == 0) return d;
  d.rows = product(shape, 0, row_axes);
  d.columns = product(shape, row_axes, rank);
  d.split = split;
  d.element_bytes = element_bytes;
  return d;
}

inline bool is_valid(const Dims& d) {
  return d.rows != 0 && (d.split != kColumns || d.columns <= kMostStrideElements);
}

// Dims has no padding.
inline bool is_same(const Dims& a, const Dims& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

// Whether they differ only in the number of units, so that a tile of one is a tile of the other.
inline bool share_tiles(const Dims& a, Dims b) {
  if (b.split == kRows) b.rows = a.rows;
  if (b.split == kElements || b.split == kColumns) b.columns = a.columns;
  return is_same(a, b);
}

inline double distance(const Dims& a, const Dims& b) {
  return share_tiles(a, b) ? ratio_between(units_of(a), units_of(b)) : HUGE_VAL;
}

// Without the function's rules, all that can be done is to keep the neighbour's tile as it is.
inline Answer<Tiling> fallback(const Tiling& nearest, const Dims& d, const Limits& limits) {
  const Target& target = limits.chip.target;
  if (limits.in_ub || !share_tiles(nearest.dims, d)) return Answer<Tiling>();
  Tiling t = nearest;
  t.dims = d;
  t.pads_tail = d.split != kElements;
  t.bypass = 0;
  if (!cuts_rows(d)) {
    const uint64_t storable =
        storable_piece(d.columns, t.tile_units, block_elements(d), d.element_bytes, target);
    if (d.split == kColumns && storable > t.tile_units) return Answer<Tiling>();
    if (d.split == kElements) t.tile_units = static_cast<uint32_t>(storable);
  }
  const double elements = static_cast<double>(d.rows * d.columns);
  t.deal = deal_runs(div_up(units_of(d), t.tile_units),
                     cores_for(limits.chip, elements / 8, elements * d.element_bytes),
                     tiles_per_line(t, target), 1);
  place(t, t.temp_bytes);
  return offer(t, 0, t.deal.cores, limits, kScratchBytes);
}

// The attribute of a Variant that may have any value.
constexpr float kAny = -1;

// One way that the chip has of calling a function. An op has a list of them.
struct Variant {
  uint32_t element_bytes;
  float attributes[kMostAttributes];
  Split split;
  Form form;
  // Only where elements stand alone: the temp buffer that it needs, and that spares it all rounds.
  uint32_t least_temp_bytes;
  uint32_t temp_bytes_per_element;
  uint32_t in_registers;  // the call is a vector function, and has no rounds
};

// Null if there is none.
template <std::size_t kSize>
const Variant* variant_for(const Variant (&variants)[kSize], const Dims& d) {
  for (const Variant& variant : variants) {
    bool matches = variant.element_bytes == d.element_bytes;
    for (uint32_t i = 0; i < kMostAttributes; ++i)
      matches =
          matches && (variant.attributes[i] == kAny || variant.attributes[i] == d.attributes[i]);
    if (matches) return &variant;
  }
  return nullptr;
}

constexpr const char* kNoVariant =
    "on this chip the library has no call for this type with these attributes";

// What one call works on.
struct Portion {
  int64_t rows, columns;
  int64_t pitch;  // the columns, padded to whole blocks
  uint32_t element_bytes;
  const float* attributes;
  const Variant* variant;
  bool is_v200;
  const platform_ascendc::PlatformAscendC* platform;

  bool is_set(uint32_t attribute) const { return attributes[attribute] != 0; }
  bool reuses_source() const { return is_set(0); }
  bool in_registers() const { return variant->in_registers != 0; }
};

struct TempRange {
  uint32_t least_bytes;
  uint32_t most_bytes;
};

// The rules of a function say which portions it takes, how large a temp buffer it wants, and what
// its tiling struct holds. These are the rules of all whose elements stand alone. The others derive
// from them, and ask the vendor's host library.
struct Rules {
  static const char* refusal(const Portion& /*p*/) { return nullptr; }
  static TempRange temp(const Portion& p) {
    const uint32_t least = p.variant->least_temp_bytes;
    const uint32_t most =
        static_cast<uint32_t>(align_up(p.columns, 64) * p.variant->temp_bytes_per_element);
    return {p.in_registers() && most > least ? most : least, most};
  }
  static void tile(const Portion& /*p*/, uint32_t /*temp_bytes*/, uint32_t* /*words*/) {}
};

template <class Function>
class Tiler {
 public:
  Tiler(const Variant& variant, const Dims& d, const Limits& limits, const Details& details)
      : variant_(variant), dims_(d), limits_(limits), details_(details) {
    const double elements = static_cast<double>(d.rows * d.columns);
    cores_ = cores_for(limits.chip, elements / 8, elements * d.element_bytes);
  }

  // The largest double-buffered tile that has all the temp space it can use. Failing that, it gives
  // up first that space, then the second buffer, and then a grain that only makes rows quicker.
  Answer<Tiling> run() const {
    const uint32_t grain = variant_.form.grain;
    const Wish wishes[] = {{2, grain, true},
                           {2, grain, false},
                           {1, grain, false},
                           {1, cuts_rows(dims_) ? 1 : grain, false}};
    Answer<Tiling> answer = Answer<Tiling>();
    for (const Wish& wish : wishes) {
      for (uint64_t most = 16384; most >= (wish.is_roomy ? 2048 : 1); most = most * 3 / 4) {
        answer = finish(cut(wish, most), wish.is_roomy);
        if (answer.found) return answer;
      }
    }
    return answer;
  }

 private:
  struct Wish {
    uint32_t buffers;
    uint32_t grain;
    bool is_roomy;
  };

  // Into even tiles of at most about `most` elements.
  Tiling cut(const Wish& wish, uint64_t most) const {
    const uint64_t unit = unit_elements(dims_);
    const uint64_t granule = dims_.split == kElements && most >= 1024 ? 256 : 1;
    const uint64_t units = even_piece(div_up(units_of(dims_), cores_), most / unit, granule);
    Form form = variant_.form;
    form.grain = wish.grain;
    const Knobs knobs = {cores_, static_cast<uint32_t>(smaller(units * unit, UINT32_MAX)),
                         wish.buffers, 0};
    return make_tiling(dims_, form, knobs, limits_.chip.target);
  }

  Portion portion(uint64_t units) const {
    const uint64_t columns = cuts_rows(dims_) ? dims_.columns : units;
    return {static_cast<int64_t>(cuts_rows(dims_) ? units : dims_.rows),
            static_cast<int64_t>(columns),
            static_cast<int64_t>(align_up(columns, block_elements(dims_))),
            dims_.element_bytes,
            dims_.attributes,
            &variant_,
            limits_.chip.target.whole_blocks,
            details_.platform};
  }

  // Adds the temp buffer and the library's tilings.
  Answer<Tiling> finish(Tiling t, bool is_roomy) const {
    const Portion full = portion(smaller(t.tile_units, units_of(dims_)));
    const Portion tail = portion(tail_units(t));
    const uint64_t taken = end_of(t.areas) + kScratchBytes;
    if (taken > limits_.chip.target.ub_bytes) return refused<Tiling>(kNothingFits);
    if (const char* why = Function::refusal(full)) return refused<Tiling>(why);
    if (const char* why = Function::refusal(tail)) return refused<Tiling>(why);

    const TempRange of_full = Function::temp(full), of_tail = Function::temp(tail);
    const uint64_t least = larger(of_full.least_bytes, of_tail.least_bytes);
    const uint64_t most = larger(least, larger(of_full.most_bytes, of_tail.most_bytes));
    const uint64_t room = smaller(limits_.chip.target.ub_bytes - taken, limits_.stack_budget);
    if (room < (is_roomy ? most : least)) return refused<Tiling>(kNothingFits);
    place(t, larger(least, smaller(most, room / kBlockBytes * kBlockBytes)));
    if (t.tile_units <= units_of(dims_)) Function::tile(full, t.temp_bytes, t.full_tiling);
    if (tail_units(t) != t.tile_units) Function::tile(tail, t.temp_bytes, t.tail_tiling);
    return offer(t, 0, t.deal.cores, limits_, kScratchBytes);
  }

  const Variant& variant_;
  const Dims& dims_;
  const Limits& limits_;
  const Details& details_;
  uint32_t cores_;
};

// `known` is what find() says. Unless that was tuned, the problem gets a tiling of its own.
template <class Function, std::size_t kSize>
Answer<Tiling> or_anew(const Answer<Tiling>& known, const Variant (&variants)[kSize], const Dims& d,
                       const Limits& limits, Use use, const Details& details) {
  if ((known.found && !known.fallback) || use != kOperator || !is_valid(d) ||
      limits.chip.target.cores == 0)
    return known;
  const Variant* variant = variant_for(variants, d);
  if (variant == nullptr || variant->split != d.split) return refused<Tiling>(kNoVariant);
  const Answer<Tiling> fresh = Tiler<Function>(*variant, d, limits, details).run();
  return fresh.found || !known.found ? fresh : known;
}

}  // namespace call
}  // namespace tiletune
