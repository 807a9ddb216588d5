// Hands a kernel's loads and stores through plain pointers to the emulated core that makes them.
#pragma once

#include <csetjmp>
#include <functional>
#include <map>
#include <set>

#include "kernels/ascendc/pointer_hooks.h"
#include "kernels/user/launch/argument_memory.h"

namespace tiletune::user {

// By offset into the kernel's library.
using KnownSites = std::map<std::uintptr_t, emu::Site>;

// For a worker, which has one at a time.
class PointerChecks {
 public:
  PointerChecks(const ArgumentMemory& memory, std::uintptr_t library_base, const KnownSites& sites);

  // Runs the kernel for the current core.
  void run(const std::function<void(const ascendc::PointerWatch&)>& kernel);

  // Looking up a line takes a program, so it is left for when a fault needs it.
  [[nodiscard]] std::vector<std::uintptr_t> unknown_sites() const {
    return {unknown_.begin(), unknown_.end()};
  }

 private:
  static void on_access(std::uintptr_t address, std::size_t bytes, emu::Access access,
                        void* return_address);
  // Returns false if the core cannot go on.
  bool check(Range addresses, emu::Access access, std::uintptr_t offset);

  const ArgumentMemory& memory_;
  std::uintptr_t library_base_;
  const KnownSites& sites_;
  std::set<std::uintptr_t> unknown_;
  std::map<const emu::Machine*, std::jmp_buf*> exits_;  // by core
};

}  // namespace tiletune::user
