// The records of isa.h that only chips with registers execute. They are apart so that kernels for
// other chips need not read them. Kernels include it, hence C++17.
#pragma once

#include "kernels/emulator/isa.h"

namespace tiletune::emu {

// A call with two results of `count` elements each.
struct Pairing {
  enum class Kind : std::uint8_t {
    kInterleave,
    kDeinterleave,
    kWideProduct,  // Mull: the low words, and the high
  };

  Kind kind;
  DType type;
  UbView dst0;
  UbView dst1;
  UbView src0;
  UbView src1;  // unset: src0 holds both sources
  std::int64_t count;
  Site site;
};

// DataCopy with NdDmaParams. It moves single elements, and all figures count elements.
struct NestedLoad {
  static constexpr int kMostAxes = 5;
  struct Axis {
    std::int64_t size = 1;
    std::int64_t src_stride = 0;
    std::int64_t dst_stride = 0;
    std::int64_t left_padding = 0;
    std::int64_t right_padding = 0;
  };

  DType type;
  UbView dst;
  std::uintptr_t src;
  Axis axes[kMostAxes];  // the innermost first
  bool pads_with_nearest;
  std::uint64_t pad_bits;
  bool bypass_l2;
  Site site;
};

// Loop mode: two loops around every copy in one direction.
struct CopyLoops {
  struct Loop {
    std::int64_t turns = 1;
    std::int64_t src_pitch_bytes = 0;
    std::int64_t dst_pitch_bytes = 0;
  };
  Loop inner{};
  Loop outer{};

  [[nodiscard]] bool is_off() const { return inner.turns == 1 && outer.turns == 1; }
};

// One element of global memory, changed past the scalar cache in one step.
struct ScalarAtomic {
  enum class Kind : std::uint8_t { kAdd, kMax, kMin, kExchange, kCompareExchange };

  Kind kind;
  DType type;
  std::uintptr_t address;
  std::uint64_t bits;
  std::uint64_t expected_bits;  // of kCompareExchange
  Site site;
};

}  // namespace tiletune::emu
