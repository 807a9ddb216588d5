// What the vendor's library for operators tells of the chip, util/platform_util.h.
#pragma once

#include "kernels/ascendc/framework/optional/operator_log.h"

#define TILETUNE_CHIP_QUERY(Name, answer)                                        \
  template <class Context>                                                       \
  uint32_t Name(const Context* /*context*/) {                                    \
    const auto& chip = *platform_ascendc::PlatformAscendCManager::GetInstance(); \
    return answer;                                                               \
  }

namespace Ops::Base {

TILETUNE_CHIP_QUERY(GetAivCoreNum, chip.GetCoreNumAiv())
TILETUNE_CHIP_QUERY(GetAicCoreNum, chip.GetCoreNumAic())
TILETUNE_CHIP_QUERY(GetUbSize, tiletune::ascendc::host::platform.ub_bytes)
TILETUNE_CHIP_QUERY(GetWorkspaceSize, chip.GetLibApiWorkSpaceSize())
// The vendor's are the same for every chip.
TILETUNE_CHIP_QUERY(GetUbBlockSize, 32)
TILETUNE_CHIP_QUERY(GetVRegSize, 256)
TILETUNE_CHIP_QUERY(GetCacheLineSize, 256)
TILETUNE_CHIP_QUERY(GetSectorCacheLineSize, 128)
TILETUNE_CHIP_QUERY(GetNddmaDcacheSize, 8192)
TILETUNE_CHIP_QUERY(GetSimtMaxThreadNum, 2048)
TILETUNE_CHIP_QUERY(GetSimtMaxDCacheSize, 131072)

}  // namespace Ops::Base
