// The manual's table of element-wise instructions: operands, cost row and element types.
#pragma once

#include "kernels/emulator/isa.h"
#include "planner/device/device.h"
#include "planner/problem/type_set.h"

namespace tiletune::emu {

struct OpcodeInfo {
  const char* name;
  CostClass cost;
  int sources;
  TypeSet types;
  TypeSet extended_types;    // with Features::extended_calls
  bool accumulates = false;  // reads dst as a further source
};

constexpr bool is_signed_integer(DType type) {
  return TypeSet{DType::kI8, DType::kI16, DType::kI32, DType::kI64}.has(type);
}

const OpcodeInfo& info(Opcode opcode);

bool is_supported(const Elementwise& instruction, const Features& features);

// Whether dst may come back as src1 when one of them has a repeat stride of 0.
bool may_feed_back(Opcode opcode, DType type);

}  // namespace tiletune::emu
