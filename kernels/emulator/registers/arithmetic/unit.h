// Each family of instructions has a file of its own in this folder. All go the same way: check the
// operands, tell the trace through an Issue, and in a value run compute with packed lanes.
#pragma once

#include <vector>

#include "kernels/emulator/registers/arithmetic_unit.h"
#include "kernels/emulator/registers/function.h"

namespace tiletune::emu::arithmetic {

class Unit final : public ArithmeticUnit {
 public:
  explicit Unit(VectorFunction& function) : function_(function) {}

  void execute(const LaneInstruction& in) override;
  void execute(const WideArithmetic& in) override;
  void execute(const LaneComparison& in) override;
  void execute(const LaneConversion& in) override;
  void execute(const LaneReduction& in) override;
  void execute(const LaneShuffle& in) override;
  void execute(const MaskInstruction& in) override;

  MaskRegister make_mask(MaskPattern pattern) override;
  MaskRegister take_core_mask(int lane_bytes) override;
  MaskRegister take_mask(TypedVector bits, int run, RegisterCall call) override;

 private:
  template <class... Args>
  [[noreturn]] void refuse(const RegisterCall& call, fmt::format_string<Args...> text,
                           Args&&... args) const {
    function_.core().faults->abort(FaultCode::kUnsupported, call.site, "{} {}", call.name,
                                   fmt::format(text, std::forward<Args>(args)...));
  }

  void check(const LaneConversion& in) const;
  void check(const LaneShuffle& in) const;

  VectorFunction& function_;
  std::vector<float> tree_;  // room for sums
};

}  // namespace tiletune::emu::arithmetic
