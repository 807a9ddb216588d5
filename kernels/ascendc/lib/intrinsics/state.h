// Intrinsics that set or read the core's registers.
#pragma once

#include "kernels/ascendc/lib/intrinsics/pointers.h"
#include "kernels/ascendc/lib/language/bit_counts.h"

extern "C++" {

inline void set_vector_mask(uint64_t high, uint64_t low, TILETUNE_SITE) {
  AscendC::SetVectorMask<half>(high, low, site);
}
inline void set_mask_count(TILETUNE_SITE) { AscendC::SetMaskCount(site); }
inline void set_mask_norm(TILETUNE_SITE) { AscendC::SetMaskNorm(site); }
inline void set_deqscale(half scale) { AscendC::SetDeqScale(scale); }
inline void set_atomic_none(TILETUNE_SITE) { AscendC::SetAtomicNone(site); }

inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetTaskRatio(); }
inline int64_t get_sys_cnt() { return AscendC::GetSystemCycle(); }

// Kernels make pointers into UB from it.
inline uint64_t get_imm(uint64_t offset) { return tiletune::emu::running_core.ub_window + offset; }

inline int64_t sff0(uint64_t word) { return AscendC::GetSFFValue<0>(word); }
inline int64_t sff1(uint64_t word) { return AscendC::GetSFFValue<1>(word); }
inline int64_t bcnt0(uint64_t word) { return AscendC::GetBitCount<0>(word); }
inline int64_t bcnt1(uint64_t word) { return AscendC::GetBitCount<1>(word); }
}
