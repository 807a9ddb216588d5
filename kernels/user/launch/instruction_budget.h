// Cuts a launch off that would take too long. It counts instructions and not seconds, so that the
// result is the same on any machine.
//
// Once it has run out, each core still gets a few, since a wrong offset shows in the first copy.
#pragma once

#include <csetjmp>
#include <functional>
#include <map>

#include "kernels/emulator/chip.h"

namespace tiletune::user {

// For a worker, as the observer of its launch.
class InstructionBudget final : public emu::Observer {
 public:
  InstructionBudget(std::int64_t most_instructions, std::int64_t blocks);

  // Runs the kernel for the current core.
  void run(const std::function<void()>& kernel);
  // Later passes only refine the time, which a run that was cut off does not have.
  void skip_later_passes_if_out() { skips_all_ = has_run_out_; }

  [[nodiscard]] bool has_run_out() const { return has_run_out_; }
  // Leaves it unfinished, with a TIMEOUT warning and without the faults that the cut has caused.
  static void mark_as_cut_off(emu::RunResult& result);

  void on_restart() override { spent_ = 0; }
  void on_slice(const emu::Slice& slice) override;

 private:
  struct Turn {
    std::jmp_buf exit;
    std::int64_t spent = 0;
  };

  std::int64_t most_;
  std::int64_t most_of_one_core_;
  std::int64_t spent_ = 0;
  std::int64_t glances_ = 0;
  bool has_run_out_ = false;
  bool skips_all_ = false;
  std::map<const void*, Turn*> turns_;  // by core
};

bool tells_of_cut_off(const emu::Fault& fault);

}  // namespace tiletune::user
