// The rarer classes around queues and events.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace AscendC {

// The formats are the cube unit's, and the rest only lets the chip's compiler fold constants.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize,
                                   const TPosition consumer[], bool enableStaticEvtId,
                                   bool enableLoopQueue) {
  TQueConfig config{nd2nz,        nz2nd, scmBlockGroup,     bufferLen,      bufferNumber,
                    consumerSize, {},    enableStaticEvtId, enableLoopQueue};
  for (uint32_t i = 0; i < consumerSize && i < 8; ++i) config.consumer[i] = consumer[i];
  return config;
}

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
  static_assert(kFrom != kTo, "TQueSync orders two different pipes");

 public:
  void SetFlag(TEventID id, tiletune::emu::Site site = tiletune::emu::caller()) {
    set_flag(kFrom, kTo, id, site);
  }
  void WaitFlag(TEventID id, tiletune::emu::Site site = tiletune::emu::caller()) {
    wait_flag(kFrom, kTo, id, site);
  }
};

}  // namespace AscendC
