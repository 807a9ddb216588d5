// Launches a kernel on the cores of one chip.
//
// Cores run one after another on the calling thread, each until it has to wait for another. They
// run again if their first surroundings were a wrong guess (timing/launch_time.h).
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/stopping.h"
#include "kernels/emulator/fault.h"
#include "kernels/emulator/memory/global_memory.h"
#include "kernels/emulator/memory/unified_buffer.h"
#include "kernels/emulator/profile.h"
#include "kernels/emulator/timing/launch_time.h"
#include "kernels/emulator/timing/steps.h"
#include "planner/problem/problem.h"
#include "planner/search/candidate.h"

namespace tiletune::emu {

struct Launch {
  const Device* device = nullptr;
  const GlobalMemory* memory = nullptr;
  std::function<void()> kernel;  // called once for each core
  std::int64_t block_dim = 1;
  Depth depth = Depth::kTiming;
  // Empty: every core runs, and races between them are found.
  std::vector<CoreClass> classes{};
  L2State l2 = L2State::kCold;
  bool is_framework = false;      // it is an operator that takes its tiling with GET_TILING_DATA
  bool static_arguments = false;  // the calls' arguments are known at compile time
  Observer* observer = nullptr;
  Journal* journal = nullptr;  // gets the steps of the core that it names
  std::uint64_t tiling_key = 0;
  Probe probe{};
  // If set, a second pass calls it and then runs as deep as the first.
  std::function<void()> restore_memory{};
  std::byte garbage = kPoison;  // what undefined bytes of UB hold
  // The kernel's global and static variables. Each core gets a copy of its own, as on the chip.
  std::span<std::byte> globals{};
  Purpose purpose = Purpose::kProof;  // when it is too late for that, the launch throws Stopped
  std::uint64_t jitter_seed = 0;      // unless 0, results are rounded at random
  // A user's kernel gets only a warning for breaking a rule in a way that the chip survives.
  bool is_users = false;
  bool auto_sync = true;             // the vendor's compiler adds barriers and events
  std::int32_t cores_per_block = 1;  // unless the kernel declares its type
  std::uint8_t* user_workspace = nullptr;
  // For a kernel with pointers into UB: the memory that holds the running core's UB, with a page to
  // spare, and the address at which the kernel sees it.
  std::span<std::byte> ub{};
  std::uintptr_t ub_window = 0;
};

struct CostTerm {
  const char* name;
  double us;
};

// Its time is with the launch, unless the kernel marks what to profile.
struct RunResult : LaunchTime {
  std::vector<Fault> faults;
  std::vector<Placement> placements;  // of the core that took most of UB
  bool finished = true;               // false: a fault stopped a core, and the times mean nothing

  // Of a GPU, whose time is its launches and the largest term.
  std::vector<CostTerm> terms;
  double occupancy = 0;
  double lane_use = 0;

  [[nodiscard]] bool has_error() const;
};

// Keeps its cores and its memos from launch to launch. Use one for each thread.
class Chip {
 public:
  struct Parts;

  Chip();
  ~Chip();

  RunResult run(const Launch& launch);

  // After a launch of every core.
  [[nodiscard]] std::optional<Range> first_unwritten(Range addresses) const;

 private:
  std::unique_ptr<Parts> parts_;
};

// The calling thread's own.
Chip& this_threads_chip();

}  // namespace tiletune::emu
