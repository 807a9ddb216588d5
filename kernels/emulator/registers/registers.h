// The register unit of a chip. A vector function never waits for another core, so all cores share
// it, and with it the memo of calls.
//
// Kernels make the same calls on the same buffers for tile after tile, on core after core. A timing
// run therefore recalls the effect of a call that it has seen, and does not run it. A value run
// must run it, but spares itself working the effect out again.
#pragma once

#include <memory>

#include "kernels/emulator/registers/access_order.h"
#include "kernels/emulator/registers/accesses.h"
#include "kernels/emulator/registers/arithmetic_isa.h"
#include "kernels/emulator/registers/memo.h"

namespace tiletune::emu {

class Registers final : public RegisterUnit {
 public:
  Registers();

  Registers& on(CoreState& core) {
    function_.bind(core);
    return *this;
  }

  bool begin(const FunctionKey& key, Site site) override;
  void end() override;
  void enter_loop(int unroll) override { trace_.enter_loop(unroll); }
  [[noreturn]] void refuse_outside_function(Site site) override;

  // Of the open function.
  void touch_scalar(Access access, const Span& span, const Label& label) {
    accesses_.touch_scalar(access, span, label);
  }

 private:
  void work_out_effect();

  FunctionTrace trace_;
  VectorFunction function_{trace_};
  RegisterAccesses accesses_{function_};
  std::unique_ptr<ArithmeticUnit> arithmetic_unit_;
  AccessOrder order_{function_};
  EffectBuilder builder_{function_};
  FunctionMemo memo_;

  // Of the open function.
  FunctionKey key_;
  Label label_{};
  const FunctionEffect* known_ = nullptr;
  std::int64_t faults_before_ = 0;
  FunctionEffect effect_;
};

}  // namespace tiletune::emu
