// The vector function that a core is in: what its loads, stores and arithmetic share.
//
// An instruction takes the version of each source from read(), gets its own from the trace, and
// says with flow() how the sources' lanes get into its result. In a value run it also computes.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/emulator/core/core_state.h"
#include "kernels/emulator/registers/liveness.h"
#include "kernels/emulator/registers/register.h"
#include "kernels/emulator/registers/trace.h"

namespace tiletune::emu {

class VectorFunction {
 public:
  explicit VectorFunction(FunctionTrace& trace) : trace_(trace) {}

  [[nodiscard]] CoreState& core() const { return *core_; }
  [[nodiscard]] bool computes() const { return core_->computes(); }
  [[nodiscard]] FunctionTrace& trace() const { return trace_; }
  [[nodiscard]] std::uint32_t number() const { return number_; }

  // A vector that this function has not written gives a version that is not is_written(), and is
  // filled with garbage. It is a fault only if its lanes reach a store, so pass that version on.
  Version read(const VectorRegister& source, const Label& label) {
    return is_current(source.version) ? source.version : read_unwritten(source, label);
  }
  // Such a mask is a fault at once.
  Version read(const MaskRegister& source, const Label& label) {
    return is_current(source.version) ? source.version : read_unwritten(source, label);
  }
  // The same for the register that an instruction merges into, which may well be fresh.
  Version read_merged(VectorRegister& destination) {
    if (is_current(destination.version)) return destination.version;
    fill_with_garbage(destination);
    return {};
  }

  // For each vector that an instruction reads, and each mask that follows data. With a mask,
  // `bytes` is its reach_bytes, rounded up to a whole lane.
  void flow(Version result, Flow how, int bytes, Version source) {
    if (result.instruction > kMostInstructions) refuse_length();
    if (!is_rehearsed_) liveness_.note(result, how, bytes, source);
  }
  // The same for a value that leaves the function.
  void flow_out(Flow how, int bytes, Version source) {
    if (!is_rehearsed_) liveness_.note_end(how, bytes, source);
  }

  // A user's kernel gets a warning: either the chip survives it, or it shows in the results.
  template <class... Args>
  void report_forgivable(FaultCode code, Site site, fmt::format_string<Args...> text,
                         Args&&... args) const {
    core_->is_users ? core_->faults->warn(code, site, text, std::forward<Args>(args)...)
                    : core_->faults->error(code, site, text, std::forward<Args>(args)...);
  }

  // The register AR, in which Squeeze counts bytes. It outlives the function, so a call that uses
  // it is never recalled.
  std::int64_t& squeezed_bytes() {
    forbid_recall();
    return core_->squeezed_bytes;
  }
  // The call has read or changed something besides its arguments, its registers and UB.
  void forbid_recall() { is_recallable_ = false; }

  // For the register unit.
  void bind(CoreState& core) { core_ = &core; }
  // The effect of a rehearsed call is known, so nothing need be noted for it.
  void begin(bool is_rehearsed, Site site);
  [[nodiscard]] bool is_rehearsed() const { return is_rehearsed_; }
  void report_unwritten() const;  // once liveness is solved
  [[nodiscard]] Liveness& liveness() { return liveness_; }
  [[nodiscard]] bool is_recallable() const { return is_recallable_; }
  [[nodiscard]] bool is_current(Version version) const { return version.function == number_; }

 private:
  static constexpr std::uint32_t kMostInstructions = 1 << 22;

  [[noreturn, gnu::cold]] void refuse_length() const;
  [[gnu::cold]] Version read_unwritten(const VectorRegister& source, const Label& label);
  [[gnu::cold]] Version read_unwritten(const MaskRegister& source, const Label& label);
  void fill_with_garbage(VectorRegister& vector) const;

  CoreState* core_ = nullptr;
  FunctionTrace& trace_;
  std::uint32_t number_ = 0;
  Site site_;
  bool is_recallable_ = true;
  bool is_rehearsed_ = false;
  Liveness liveness_;
  std::vector<Label> unwritten_reads_;  // numbered from 1
};

}  // namespace tiletune::emu
