#include "kernels/user/launch/pointer_checks.h"

#include <bit>

#include "kernels/emulator/fault.h"

namespace tiletune::user {
namespace {

PointerChecks* current_checks = nullptr;

}  // namespace

PointerChecks::PointerChecks(const ArgumentMemory& memory, std::uintptr_t library_base,
                             const KnownSites& sites)
    : memory_(memory), library_base_(library_base), sites_(sites) {}

// The compiler takes it that a hook never throws, so a fatal fault leaves the kernel by a jump.
void PointerChecks::run(const std::function<void(const ascendc::PointerWatch&)>& kernel) {
  std::jmp_buf exit;
  current_checks = this;
  exits_[emu::running_core.machine] = &exit;
  if (setjmp(exit) != 0) throw emu::KernelAborted{};
  const Range all = memory_.reserved();
  kernel(
      {static_cast<std::uintptr_t>(all.begin), static_cast<std::uintptr_t>(all.size()), on_access});
}

void PointerChecks::on_access(std::uintptr_t address, std::size_t bytes, emu::Access access,
                              void* return_address) {
  constexpr std::size_t kBeyondAnyTensor = std::size_t{1} << 48;
  PointerChecks& checks = *current_checks;
  const Range addresses{i64(address), i64(address + std::min(bytes, kBeyondAnyTensor))};
  const std::uintptr_t offset =
      std::bit_cast<std::uintptr_t>(return_address) - 1 - checks.library_base_;
  if (!checks.check(addresses, access, offset))
    std::longjmp(*checks.exits_[emu::running_core.machine], 1);
}

bool PointerChecks::check(Range addresses, emu::Access access, std::uintptr_t offset) {
  if (addresses.size() == 0 || memory_.lies_in_a_struct(addresses)) return true;
  const auto site = sites_.find(offset);
  if (site == sites_.end()) unknown_.insert(offset);
  try {
    emu::Machine& core = *emu::running_core.machine;
    const emu::Site line = site == sites_.end() ? emu::Site{} : site->second;
    if (memory_.points_into_ub(addresses.begin)) {
      core.touch_local_through_pointer(addresses.begin - memory_.ub_window(), addresses.size(),
                                       access, line);
    } else {
      core.touch_through_pointer(addresses.begin, addresses.size(), access, line);
      memory_.note_pointer(access, addresses);
    }
    return true;
  } catch (const emu::KernelAborted&) {
    return false;
  }
}

}  // namespace tiletune::user
