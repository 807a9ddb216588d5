// The manual's table of element-wise instructions: operands, cost row and element types.
#pragma once

#include <initializer_list>

#include "kernels/emulator/isa.h"
#include "planner/device/device.h"

namespace tiletune::emu {

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<DType> types) {
    for (const DType type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }
  [[nodiscard]] constexpr bool has(DType type) const {
    return (bits_ >> static_cast<unsigned>(type) & 1) != 0;
  }

 private:
  unsigned bits_ = 0;
};

inline constexpr TypeSet kHalfAndFloat{DType::kF16, DType::kF32};
inline constexpr TypeSet kAny16Or32{DType::kF16, DType::kBf16, DType::kF32, DType::kI16,
                                    DType::kU16, DType::kI32,  DType::kU32};

struct OpcodeInfo {
  const char* name;
  CostClass cost;
  int sources;
  TypeSet types;
  bool accumulates = false;  // reads dst as a further source
};

const OpcodeInfo& info(Opcode opcode);

bool is_supported(const Elementwise& instruction, const Features& features);

// Whether dst may come back as src1 when one of them has a repeat stride of 0.
bool may_feed_back(Opcode opcode, DType type);

}  // namespace tiletune::emu
