#include "kernels/user/launch/instruction_budget.h"

#include <algorithm>
#include <exception>
#include <string_view>

#include "kernels/emulator/isa.h"

namespace tiletune::user {
namespace {

constexpr std::int64_t kInstructionsOfAGlance = 400;
constexpr std::int64_t kMostGlances = 128;
// A core that takes more than this many fair shares shows early that the whole will not fit.
constexpr std::int64_t kMostShares = 3;

// A vector function is one slice, however many instructions it holds.
std::int64_t instructions_in(const emu::Slice& slice) {
  constexpr double kCyclesAsLongToEmulate = 4;
  if (std::string_view(slice.name) != "vector function") return 1;
  return 1 + static_cast<std::int64_t>((slice.end - slice.start) / kCyclesAsLongToEmulate);
}

}  // namespace

InstructionBudget::InstructionBudget(std::int64_t most_instructions, std::int64_t blocks)
    : most_(most_instructions),
      most_of_one_core_(kMostShares * most_instructions / std::max(blocks, kMostShares)) {}

// The kernel is left by a jump, since an instruction may come from a destructor or a pointer hook.
void InstructionBudget::run(const std::function<void()>& kernel) {
  if (skips_all_ || (has_run_out_ && ++glances_ > kMostGlances && block_idx != block_num - 1))
    return;
  Turn turn;
  turns_[emu::running_core.machine] = &turn;
  try {
    if (setjmp(turn.exit) == 0) kernel();
  } catch (const emu::KernelAborted&) {
    turns_.erase(emu::running_core.machine);
    throw;
  }
  turns_.erase(emu::running_core.machine);
}

void InstructionBudget::on_slice(const emu::Slice& slice) {
  const auto found = turns_.find(emu::running_core.machine);
  if (found == turns_.end()) return;
  Turn& turn = *found->second;
  const std::int64_t instructions = instructions_in(slice);
  spent_ += instructions;
  turn.spent += instructions;
  if (turn.spent <= kInstructionsOfAGlance) return;
  if (!has_run_out_ && turn.spent <= most_of_one_core_ && spent_ <= most_) return;
  if (std::uncaught_exceptions() != 0) return;
  has_run_out_ = true;
  std::longjmp(turn.exit, 1);
}

void InstructionBudget::mark_as_cut_off(emu::RunResult& result) {
  using enum emu::FaultCode;
  std::erase_if(result.faults, [](const emu::Fault& fault) {
    return std::ranges::count(std::array{kAlign, kBounds, kUbFull, kRange}, fault.code) == 0;
  });
  result.faults.push_back(
      {kTimeout,
       emu::Severity::kWarning,
       {},
       "the run would take too long and was cut off, so only the start of each block is checked"});
  static_cast<emu::LaunchTime&>(result) = {};
  result.finished = false;
}

bool tells_of_cut_off(const emu::Fault& fault) {
  return fault.code == emu::FaultCode::kTimeout && fault.severity == emu::Severity::kWarning;
}

}  // namespace tiletune::user
