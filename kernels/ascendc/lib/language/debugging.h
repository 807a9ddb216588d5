// The rarer ways in which a kernel shows what it does. All go where printf's text goes.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

#define TRACE_START(...)
#define TRACE_STOP(...)

namespace AscendC {

template <template <class> class Tensor, class T>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t tag, uint32_t first, uint32_t count,
                     tiletune::emu::Site site = tiletune::emu::caller()) {
  DumpTensor(tensor[first], tag, count, site);
}

inline void PrintTimeStamp(uint32_t tag) {
  printf("time stamp %u on core %ld: %ld\n", tag, GetBlockIdx(), GetSystemCycle());
}

}  // namespace AscendC

extern "C++" {
inline void asc_time_stamp(uint32_t tag) { AscendC::PrintTimeStamp(tag); }
inline void asc_prof_start(tiletune::emu::Site site = tiletune::emu::caller()) {
  AscendC::MetricsProfStart(site);
}
inline void asc_prof_stop(tiletune::emu::Site site = tiletune::emu::caller()) {
  AscendC::MetricsProfStop(site);
}
}
