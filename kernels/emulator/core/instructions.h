// What each instruction does to a core: its checks, its time and, in a value run, its result.
#pragma once

#include <cstring>

#include "kernels/emulator/core/core_state.h"

namespace tiletune::emu {

void run(CoreState& core, const Elementwise& instruction);
void run(CoreState& core, const Comparison& instruction);
void run(CoreState& core, const Selection& instruction);
void run(CoreState& core, const Reduction& instruction);
void run(CoreState& core, const BlockBroadcast& instruction);
void run(CoreState& core, const Gathering& instruction);
std::int64_t run(CoreState& core, const Packing& instruction);
void run(CoreState& core, const Transposition& instruction);
void run(CoreState& core, const ListTransposition& instruction);
void run(CoreState& core, const ImageTransposition& instruction);
void run(CoreState& core, const Conversion& instruction);
void run(CoreState& core, const BlockGathering& instruction);
void run(CoreState& core, const Scattering& instruction);
void run(CoreState& core, const Interpolation& instruction);
void run(CoreState& core, const BlockMirroring& instruction);
void run(CoreState& core, const Sorting& instruction);
void run(CoreState& core, const Merging& instruction);
void run(CoreState& core, const FieldMove& instruction);
void run(CoreState& core, const Load& instruction);
void run(CoreState& core, const Store& instruction);
void run(CoreState& core, const LocalMove& instruction);
void run(CoreState& core, const Pairing& instruction);
void run(CoreState& core, const NestedLoad& instruction);
std::uint64_t run(CoreState& core, const ScalarAtomic& instruction);

void run_loop_setting(CoreState& core, Pipe pipe, const CopyLoops& loops, Site site);
void run_compare_register_move(CoreState& core, UbView tensor, Access access, Site site);

inline void check_supported(CoreState& core, const Label& label, bool supported, DType type) {
  if (!supported || (type == DType::kBf16 && !core.features().bf16)) {
    core.faults->abort(FaultCode::kUnsupported, label.site, "{} has no such form for {} on {}",
                       label.name, name(type), core.features().name);
  }
}

inline void count_vector_call(CoreState& core, const Label& label, bool counted = false) {
  core.clock.take(counted ? step::Scalar::kCountedCall : step::Scalar::kCall, label);
  ++core.clock.counts().vector;
}

inline void begin_vector_call(CoreState& core, const Label& label, bool supported, DType type) {
  check_supported(core, label, supported, type);
  count_vector_call(core, label);
}

inline void check_range(CoreState& core, const Label& label, const char* what, std::int64_t value,
                        std::int64_t most) {
  if (value < 0 || value > most) {
    core.faults->abort(FaultCode::kRange, label.site, "the {} of {} is {}; it must be 0 to {}",
                       what, label.name, value, most);
  }
}

// A mask has 128 bits, so bytes are taken half a repeat at a time. Only the count form has them.
inline int lanes_per_repeat(int lane_bytes) { return kRepeatBytes / std::max(lane_bytes, 2); }
inline void halve_repeats(std::initializer_list<Operand*> operands) {
  for (Operand* operand : operands) operand->repeat_stride = kBlocksPerRepeat / 2;
}

inline void check_counted(CoreState& core, const Label& label, const MaskArgument& mask,
                          DType type) {
  if (mask.form != MaskArgument::Form::kCount && (size_bytes(type) == 1 || size_bytes(type) == 8)) {
    core.faults->abort(FaultCode::kUnsupported, label.site,
                       "{} takes {} only in the form with a count", label.name, name(type));
  }
}

inline std::uint64_t element_bits(CoreState& core, UbView element, DType type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, core.ub.at(element.address), size_bytes(type));
  return bits;
}

// Some calls use the mask register for themselves.
inline void check_normal_mode(CoreState& core, const Label& label) {
  if (core.mask.counter_mode() && !core.features().calls_use_registers()) {
    core.faults->warn(FaultCode::kMaskState, label.site,
                      "{} needs normal mask mode; call SetMaskNorm first", label.name);
  }
}

}  // namespace tiletune::emu
