// Power's tilings, and the arithmetic from knobs to them. C++11 with no libraries.
#pragma once

#include "planner/npu/common_tiling.h"

namespace tiletune {
namespace power {

using namespace tiling;

enum Mode : uint32_t { kTensorTensor, kTensorScalar, kScalarTensor };

// The tiling key. The last two are the vendor's.
enum Method : uint32_t {
  kGeneral,   // floats, any operands
  kOnes,      // the exponent is 0, or the base 1
  kChain,     // a small whole exponent: multiplications, and a division if it is negative
  kRoot,      // the exponent is 0.5 or -0.5
  kLog,       // any other finite exponent with a fraction
  kExp,       // a finite base above 0
  kBits,      // integers: square and multiply, as often as the largest exponent needs
  kUnits,     // integers with a negative exponent, which leaves only 1 and -1
  kApi,       // the vendor's call
  kShortcut,  // what the vendor's operator does for a few exponents
};

// Those before kOutput make up the temp buffer. The vendor's call cuts kWork0 up by itself.
enum AreaId : uint32_t {
  kWork0,
  kWork1,
  kWork2,
  kWideX,
  kWideY,
  kWideZ,
  kMasks,
  kConstant,
  kOutput,
  kInput,
  kAreaCount
};

struct Dims {
  uint64_t elements;
  uint32_t element_bytes;
  uint32_t is_integer;
  uint32_t mode;
  // The scalar operand.
  int32_t integer;
  float real;
  float log_base;
};

struct Knobs {
  Method method;
  uint32_t cores;  // 0: one call on tensors in UB
  uint32_t tile;
  uint32_t buffers;
  uint32_t pass;  // elements that go through the temp buffer at a time
  uint32_t bypass_l2;
};

// What the vendor's call needs as its temp buffer.
struct ApiTemp {
  uint64_t bytes_per_element;  // of a pass
  uint64_t extra_bytes;
};

struct Tiling {
  Dims dims;
  Deal deal;
  uint32_t method;
  uint32_t in_ub;
  uint32_t in_half;
  uint32_t tile_elements;
  uint32_t pass_elements;
  uint32_t input_slots;
  uint32_t output_slots;
  uint32_t bypass_l2;
  Area areas[kAreaCount];
};

constexpr float kLongestChain = 1024;  // its rounding errors add up to 6e-5

TILETUNE_SHARED constexpr uint64_t input_count(const Dims& d) {
  return d.mode == kTensorTensor ? 2 : 1;
}
TILETUNE_SHARED constexpr uint64_t inputs_read(const Dims& d, uint32_t method) {
  return method == kOnes ? 0 : input_count(d);
}
TILETUNE_SHARED constexpr bool is_finite(float x) {
  return x - x == 0;  // NOLINT(misc-redundant-expression)
}
TILETUNE_SHARED constexpr bool is_whole(float x) {
  return x >= 8388608.0F || x <= -8388608.0F || x == static_cast<float>(static_cast<int32_t>(x));
}

TILETUNE_SHARED inline Method best_method(const Dims& d) {
  if (d.mode == kTensorTensor) return d.is_integer != 0 ? kBits : kGeneral;
  const float scalar = d.real;
  if (scalar == (d.mode == kScalarTensor ? 1.0F : 0.0F)) return kOnes;
  if (d.is_integer != 0) return d.mode == kScalarTensor ? kBits : scalar < 0 ? kUnits : kChain;
  if (!is_finite(scalar)) return kGeneral;
  if (d.mode == kScalarTensor) return scalar > 0 ? kExp : kGeneral;
  if (is_whole(scalar))
    return scalar >= -kLongestChain && scalar <= kLongestChain ? kChain : kGeneral;
  return scalar == 0.5F || scalar == -0.5F ? kRoot : kLog;
}

// These round only once, so f16 needs no f32 for them.
TILETUNE_SHARED constexpr bool rounds_once(const Dims& d, uint32_t method, const Target& target) {
  return method == kOnes || (method == kChain && (d.real == 1 || d.real == 2)) ||
         (method == kRoot && d.real > 0 && !target.saturates);
}

// Where the scalar unit reads what steers an integer loop.
TILETUNE_SHARED constexpr uint64_t probe_address(const Tiling& t) {
  return t.method == kApi ? t.areas[kWork0].bytes - 2 * t.pass_elements + kBlockBytes
                          : t.areas[kConstant].at + kBlockBytes;
}

TILETUNE_SHARED constexpr uint64_t stack_bytes(const Tiling& t) {
  return t.areas[kConstant].at + t.areas[kConstant].bytes;
}
TILETUNE_SHARED constexpr uint64_t workspace_bytes(const Tiling& /*t*/) { return 0; }

TILETUNE_SHARED inline void place_temp(Layout& layout, const Tiling& t, ApiTemp api) {
  const Dims& d = t.dims;
  const uint64_t lanes = align_up(t.pass_elements, 64);
  const bool widens = d.element_bytes == 2 && t.in_half == 0;
  const bool general = t.method == kGeneral || t.method == kBits;
  if (t.method == kApi) {
    layout.place(kWork0, api.bytes_per_element * t.pass_elements + api.extra_bytes);
    layout.place(kConstant, 0);
    return;
  }
  const bool needed[] = {general,
                         general,
                         general,
                         d.mode == kScalarTensor ? general : widens,
                         d.mode == kTensorScalar ? general : widens,
                         widens};
  for (uint32_t id = kWork0; id <= kWideZ; ++id) {
    // Areas that meet in one instruction should lie half a bank cycle apart.
    if (needed[id] && t.method != kShortcut)
      layout.stagger(id == kWork1 || id == kWideZ ? kBankCycleBytes / 2 : 0);
    layout.place(id, needed[id] ? 4 * lanes : 0);
  }
  layout.place(kMasks, t.method == kGeneral ? 3 * align_up(lanes / 8, kBlockBytes) : 0);
  const bool divides = d.is_integer == 0 && d.real < 0 && (t.method == kChain || t.method == kRoot);
  layout.place(kConstant, general || divides ? 2 * kBlockBytes : 0);
}

TILETUNE_SHARED inline Tiling make_tiling(const Dims& d, const Knobs& knobs, const Target& target,
                                          ApiTemp api = ApiTemp()) {
  Tiling t = Tiling();
  t.dims = d;
  t.method = knobs.method;
  t.in_ub = knobs.cores == 0;
  t.in_half = d.element_bytes == 2 && rounds_once(d, t.method, target);
  t.bypass_l2 = knobs.bypass_l2;
  const bool vendors = t.method >= kApi;
  const uint64_t block = kBlockBytes / d.element_bytes;
  t.deal =
      deal_runs(d.elements, t.in_ub != 0 ? 1 : smaller(knobs.cores, target.cores),
                vendors ? block : kLineBytes / d.element_bytes, target.whole_blocks ? block : 1);
  // Compare works on whole repeats, so buffers hold whole ones.
  const uint64_t share = largest_share(t.deal);
  const uint64_t tile = align_up(t.in_ub != 0 ? share : smaller(knobs.tile, share), 64);
  t.tile_elements = static_cast<uint32_t>(smaller(tile, UINT32_MAX));
  t.pass_elements =
      static_cast<uint32_t>(smaller(align_up(knobs.pass, t.method == kApi ? 32 : 64), tile));
  t.input_slots = static_cast<uint32_t>(smaller(knobs.buffers, div_up(share, tile)));
  t.output_slots = static_cast<uint32_t>(t.method == kShortcut ? 1 : smaller(t.input_slots, 2));

  const uint64_t overhang = t.pass_elements % 64;
  const uint64_t tile_bytes = vendors ? (tile + overhang) * d.element_bytes
                                      : align_up(tile * d.element_bytes, kBankCycleBytes);
  Layout layout(t.areas);
  place_temp(layout, t, api);
  if (!vendors) layout.stagger(kBankCycleBytes / 2);
  layout.place(kOutput, tile_bytes * t.output_slots);
  if (!vendors) layout.stagger(0);
  layout.place(kInput, tile_bytes * t.input_slots * input_count(d));
  return t;
}

// Of UB, for the calls that use its top as scratch.
TILETUNE_SHARED constexpr uint64_t reserved_bytes(const Tiling& t) {
  return t.method == kGeneral || t.method == kApi ? kScratchBytes : 0;
}

}  // namespace power
}  // namespace tiletune
