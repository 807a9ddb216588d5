// The ways for cores to wait for each other, beyond SyncAll and IBSet.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kCrossCoreFlag{
    "CrossCoreSetFlag, CrossCoreWaitFlag",    {}, kEveryType, {}, kEveryType,
    "Modes 0 and 1; mode 2 needs a cube core"};
inline constexpr Interface kGroupBarrier{
    "GroupBarrier", {}, kEveryType, {}, kEveryType, "Its workspace must start as zeros"};
inline constexpr Interface kBlockOrder{
    "InitDetermineComputeWorkspace, WaitPreBlock, NotifyNextBlock",
    kEveryType,
    kEveryType,
    {},
    kEveryType};

// A token goes round the cores. Each has a block of the workspace, at which it hands the token on.
inline emu::Meeting token_from(int64_t sender, const char* call, Global<int32_t> flags,
                               Local<int32_t> in_core, Site site) {
  offered(kBlockOrder, site);
  const int64_t cores = GetBlockNum() * GetTaskRatio();
  require(in_core.GetLength() >= (cores + 1) * emu::kBlockBytes,
          "ubWorkspace needs 32 B for each core, and 32 B more", site);
  return {call, flags.address((sender + cores) % cores * 8), emu::kBlockBytes, 1, false};
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <uint8_t kMode, pipe_t kAfter>
void CrossCoreSetFlag(uint16_t id, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  offered(lib::kCrossCoreFlag, site);
  if (kMode > 1) core().refuse(tiletune::emu::Refusal::kUnsupported, "cube core to signal", site);
  lib::require(kAfter != PIPE_S && kAfter != PIPE_ALL,
               "a cross-core flag cannot follow PIPE_S or PIPE_ALL", site);
  core().set_cross_core_flag(kMode == 1, pipe_of(kAfter, site), id, site);
}

// The chip heeds neither parameter: every pipe waits, for the cores that the set has named.
template <uint8_t kMode = 0, pipe_t kWaiter = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  offered(lib::kCrossCoreFlag, site);
  core().wait_cross_core_flag(id, site);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode kMode>
class GroupBarrier {
  static_assert(kMode == PipeMode::MTE3_MODE, "GroupBarrier has only MTE3_MODE");
  using Site = tiletune::emu::Site;
  static constexpr int64_t kLineBytes = 512;

 public:
  GroupBarrier(uint8_t* workspace, uint32_t arrivers, uint32_t waiters,
               Site site = tiletune::emu::caller())
      : meeting_{"GroupBarrier", reinterpret_cast<uintptr_t>(workspace),
                 kLineBytes * (arrivers > waiters ? arrivers : waiters),
                 static_cast<int32_t>(arrivers), true},
        waiters_(waiters) {
    using namespace tiletune::ascendc;
    offered(lib::kGroupBarrier, site);
    lib::require(arrivers != 0 && waiters != 0, "each group of a GroupBarrier needs a core", site);
    lib::require(meeting_.place % kLineBytes == 0,
                 "the workspace of a GroupBarrier must be aligned to 512 B", site);
  }

  void Arrive(uint32_t index, Site site = tiletune::emu::caller()) {
    tiletune::ascendc::lib::require(index < static_cast<uint32_t>(meeting_.arrivals),
                                    "the index of Arrive must be below the size of its group",
                                    site);
    tiletune::ascendc::core().arrive(meeting_, site);
  }
  void Wait(uint32_t index, Site site = tiletune::emu::caller()) {
    tiletune::ascendc::lib::require(index < waiters_,
                                    "the index of Wait must be below the size of its group", site);
    tiletune::ascendc::core().await_arrivals(meeting_, site);
  }
  uint64_t GetWorkspaceLen() { return meeting_.bytes; }

 private:
  tiletune::emu::Meeting meeting_;
  uint32_t waiters_;
};

inline void NotifyNextBlock(GlobalTensor<int32_t>& flags, LocalTensor<int32_t>& inCore,
                            tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  core().arrive(lib::token_from(GetBlockIdx(), "NotifyNextBlock", flags, inCore, site), site);
}

inline void WaitPreBlock(GlobalTensor<int32_t>& flags, LocalTensor<int32_t>& inCore,
                         tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc;
  core().await_arrivals(lib::token_from(GetBlockIdx() - 1, "WaitPreBlock", flags, inCore, site),
                        site);
}

// The last core gives the token to the first.
inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& flags,
                                          LocalTensor<int32_t>& inCore,
                                          tiletune::emu::Site site = tiletune::emu::caller()) {
  if (GetBlockIdx() + 1 == GetBlockNum() * GetTaskRatio()) NotifyNextBlock(flags, inCore, site);
}

// These two have an effect only within a fused SuperKernel.
template <pipe_t kVectorPipe = PIPE_MTE3, pipe_t kCubePipe = PIPE_FIX, bool kForces = false>
void SetNextTaskStart() {}
template <bool kForces = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
