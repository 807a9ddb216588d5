// The host rules of the mathematical functions, and the vendor's queries for them.
#pragma once

#include "kernels/ascendc/host/copies.h"
#include "kernels/ascendc/lib/math/temp_rules.h"

namespace tiletune::ascendc::host {

inline TempNeed rule_need(const Query& query, const TempRule& rule, int64_t live_nodes) {
  return {rule.min_bytes, rule.most_bytes(query.elements()), live_nodes};
}

inline TempNeed acos_need(const Query& query) { return copies_need(query, kAcosCopies); }
inline TempNeed asin_need(const Query& query) { return copies_need(query, kAsinCopies); }
inline TempNeed atan_need(const Query& query) { return copies_need(query, kAtanCopies); }
inline TempNeed atanh_need(const Query& query) { return copies_need(query, kAtanhCopies); }
inline TempNeed ceil_need(const Query& query) { return copies_need(query, kCeilCopies); }
inline TempNeed cosh_need(const Query& query) { return copies_need(query, kCoshCopies); }

inline TempNeed erf_need(const Query& query) { return copies_need(query, kErfCopies); }
inline TempNeed erfc_need(const Query& query) { return copies_need(query, kErfcCopies); }
inline TempNeed floor_need(const Query& query) { return copies_need(query, kFloorCopies); }
inline TempNeed fmod_need(const Query& query) { return copies_need(query, kFmodCopies); }
inline TempNeed frac_need(const Query& query) { return copies_need(query, kFracCopies); }
inline TempNeed sign_need(const Query& query) { return copies_need(query, kSignCopies); }
inline TempNeed sinh_need(const Query& query) { return copies_need(query, kSinhCopies); }
inline TempNeed tan_need(const Query& query) { return copies_need(query, kTanCopies); }
inline TempNeed tanh_need(const Query& query) { return copies_need(query, kTanhCopies); }
inline TempNeed trunc_need(const Query& query) { return copies_need(query, kTruncCopies); }
inline TempNeed xor_need(const Query& query) { return copies_need(query, kXorCopies); }
inline TempNeed log_need(const Query& query) { return copies_need(query, kNoCopies); }
inline TempNeed log10_need(const Query& query) { return copies_need(query, kNoCopies); }

inline TempNeed log2_need(const Query& query) {
  return rule_need(query, log2_rule(query.is_narrow()), query.is_narrow() ? 2 : 0);
}

inline TempNeed round_need(const Query& query) {
  if (query.in_registers()) return exactly(0);
  return copies_need(query, round_copies(query.chip->all_casts));
}

inline TempNeed wave_need(const Query& query, const Copies& copies) {
  if (query.is_narrow() && query.reuses_source) return refused("it cannot reuse an f16 source");
  return copies_need(query, copies);
}
inline TempNeed sin_need(const Query& query) { return wave_need(query, kSinCopies); }
inline TempNeed cos_need(const Query& query) { return wave_need(query, kCosCopies); }

inline TempNeed asinh_need(const Query& query) {
  TempNeed need = copies_need(query, kAsinhCopies);
  if (query.is_narrow() && query.elements() > 64 && !query.in_registers()) {
    need.warnings.push_back(
        "the vendor counts f32 copies as 2 bytes, so even max_bytes takes several passes; one "
        "needs 12 B an element");
  }
  return need;
}

inline TempNeed acosh_need(const Query& query) {
  TempNeed need = rule_need(query, acosh_rule(query.is_narrow()), query.is_narrow() ? 2 : 1);
  if (query.is_narrow() && query.elements() > 64 && !query.in_registers()) {
    need.warnings.push_back(
        "the vendor counts f32 copies as 2 bytes, so even max_bytes takes several passes; one "
        "needs 8 B an element");
  }
  if (!query.is_narrow() && query.elements() < 256 && !query.in_registers())
    need.warnings.push_back("the vendor's max_bytes is more than the kernel uses");
  return need;
}

inline TempNeed axpy_need(const Query& query) {
  TempNeed need = copies_need(query, kAxpyCopies);
  if (!query.is_narrow()) {
    need.live_nodes = 1;
    need.warnings.push_back("the vendor's live_nodes is 1 although no temp is needed");
  }
  return need;
}

inline TempNeed lgamma_need(const Query& query) {
  TempNeed need = copies_need(query, kLgammaCopies);
  if (query.is_narrow()) need.live_nodes = 13;
  if (query.in_registers()) {
    need.min_bytes = need.max_bytes = 4 * query.elements();
    need.warnings.push_back("the vendor's live_nodes is that of other chips; an element needs 4 B");
  } else if (query.is_narrow()) {
    need.warnings.push_back("the vendor's live_nodes is 13 although its sizes need 26");
  }
  return need;
}

inline TempNeed digamma_need(const Query& query) {
  if (!query.in_registers()) return copies_need(query, kDigammaCopies);
  TempNeed need = copies_need(query, {4, 0});
  need.min_bytes = need.max_bytes;
  return need;
}

inline TempNeed clamp_need(const Query& query) {
  TempNeed need = rule_need(query, {query.element_bytes == 4 ? 64U : 128U, 1}, 1);
  if (!query.in_registers())
    need.warnings.push_back(
        "the vendor's live_nodes is 1 although the kernel needs only one byte an element");
  return need;
}

inline TempNeed exp_need(const Query& query) {
  if (!query.chip->all_casts) return refused("v200 does not have it");
  return rule_need(query, exp_rule(query.is_narrow(), query.reuses_source),
                   query.is_narrow() ? 8 : 3);
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

TILETUNE_SIZE_QUERY(GetAcosMaxMinTmpSize, acos_need)
TILETUNE_FACTOR_QUERY(GetAcosTmpBufferFactorSize, acos_need)
TILETUNE_SIZE_QUERY(GetAcoshMaxMinTmpSize, acosh_need)
TILETUNE_FACTOR_QUERY(GetAcoshTmpBufferFactorSize, acosh_need)
TILETUNE_SIZE_QUERY(GetAsinMaxMinTmpSize, asin_need)
TILETUNE_FACTOR_QUERY(GetAsinTmpBufferFactorSize, asin_need)
TILETUNE_SIZE_QUERY(GetAsinhMaxMinTmpSize, asinh_need)
TILETUNE_FACTOR_QUERY(GetAsinhTmpBufferFactorSize, asinh_need)
TILETUNE_SIZE_QUERY(GetAtanMaxMinTmpSize, atan_need)
TILETUNE_FACTOR_QUERY(GetAtanTmpBufferFactorSize, atan_need)
TILETUNE_SIZE_QUERY(GetAtanhMaxMinTmpSize, atanh_need)
TILETUNE_FACTOR_QUERY(GetAtanhTmpBufferFactorSize, atanh_need)
TILETUNE_SIZE_QUERY(GetAxpyMaxMinTmpSize, axpy_need)
TILETUNE_FACTOR_QUERY(GetAxpyTmpBufferFactorSize, axpy_need)
TILETUNE_SIZE_QUERY(GetCeilMaxMinTmpSize, ceil_need)
TILETUNE_FACTOR_QUERY(GetCeilTmpBufferFactorSize, ceil_need)
TILETUNE_SIZE_QUERY(GetClampMaxMinTmpSize, clamp_need)
TILETUNE_FACTOR_QUERY(GetClampTmpBufferFactorSize, clamp_need)
TILETUNE_SIZE_QUERY(GetCosMaxMinTmpSize, cos_need)
TILETUNE_FACTOR_QUERY(GetCosTmpBufferFactorSize, cos_need)
TILETUNE_SIZE_QUERY(GetCoshMaxMinTmpSize, cosh_need)
TILETUNE_FACTOR_QUERY(GetCoshTmpBufferFactorSize, cosh_need)
TILETUNE_SIZE_QUERY(GetDigammaMaxMinTmpSize, digamma_need)
TILETUNE_FACTOR_QUERY(GetDigammaTmpBufferFactorSize, digamma_need)
TILETUNE_SIZE_QUERY(GetErfMaxMinTmpSize, erf_need)
TILETUNE_FACTOR_QUERY(GetErfTmpBufferFactorSize, erf_need)
TILETUNE_SIZE_QUERY(GetErfcMaxMinTmpSize, erfc_need)
TILETUNE_FACTOR_QUERY(GetErfcTmpBufferFactorSize, erfc_need)
TILETUNE_SIZE_QUERY(GetFloorMaxMinTmpSize, floor_need)
TILETUNE_FACTOR_QUERY(GetFloorTmpBufferFactorSize, floor_need)
TILETUNE_SIZE_QUERY(GetFmodMaxMinTmpSize, fmod_need)
TILETUNE_FACTOR_QUERY(GetFmodTmpBufferFactorSize, fmod_need)
TILETUNE_SIZE_QUERY(GetFracMaxMinTmpSize, frac_need)
TILETUNE_FACTOR_QUERY(GetFracTmpBufferFactorSize, frac_need)
TILETUNE_SIZE_QUERY(GetLgammaMaxMinTmpSize, lgamma_need)
TILETUNE_FACTOR_QUERY(GetLgammaTmpBufferFactorSize, lgamma_need)
TILETUNE_SIZE_QUERY(GetLogMaxMinTmpSize, log_need)
TILETUNE_FACTOR_QUERY(GetLogTmpBufferFactorSize, log_need)
TILETUNE_SIZE_QUERY(GetLog10MaxMinTmpSize, log10_need)
TILETUNE_FACTOR_QUERY(GetLog10TmpBufferFactorSize, log10_need)
TILETUNE_SIZE_QUERY(GetLog2MaxMinTmpSize, log2_need)
TILETUNE_FACTOR_QUERY(GetLog2TmpBufferFactorSize, log2_need)
TILETUNE_SIZE_QUERY(GetSignMaxMinTmpSize, sign_need)
TILETUNE_FACTOR_QUERY(GetSignTmpBufferFactorSize, sign_need)
TILETUNE_SIZE_QUERY(GetSinMaxMinTmpSize, sin_need)
TILETUNE_FACTOR_QUERY(GetSinTmpBufferFactorSize, sin_need)
TILETUNE_SIZE_QUERY(GetSinhMaxMinTmpSize, sinh_need)
TILETUNE_FACTOR_QUERY(GetSinhTmpBufferFactorSize, sinh_need)
TILETUNE_SIZE_QUERY(GetTanMaxMinTmpSize, tan_need)
TILETUNE_FACTOR_QUERY(GetTanTmpBufferFactorSize, tan_need)
TILETUNE_SIZE_QUERY(GetTanhMaxMinTmpSize, tanh_need)
TILETUNE_FACTOR_QUERY(GetTanhTmpBufferFactorSize, tanh_need)
TILETUNE_SIZE_QUERY(GetTruncMaxMinTmpSize, trunc_need)
TILETUNE_FACTOR_QUERY(GetTruncTmpBufferFactorSize, trunc_need)
TILETUNE_SIZE_QUERY(GetXorMaxMinTmpSize, xor_need)
TILETUNE_FACTOR_QUERY(GetXorTmpBufferFactorSize, xor_need)

inline bool GetExpMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                uint32_t& maxValue, uint32_t& minValue) {
  return tiletune::ascendc::host::exp_need({srcShape.GetDims(), typeSize, isReuseSource})
      .give(maxValue, minValue);
}
TILETUNE_FACTOR_QUERY(GetExpTmpBufferFactorSize, exp_need)

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                  const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue) {
  tiletune::ascendc::host::round_need(
      {srcShape.GetDims(), typeSize, isReuseSource, ascendcPlatform.features()})
      .give(maxValue, minValue);
}

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& ascendcPlatform,
                                        uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                        uint32_t& extraBuf) {
  const tiletune::Features& chip = ascendcPlatform.features();
  maxLiveNodeCount =
      chip.vector_registers > 0 ? 0 : tiletune::ascendc::round_copies(chip.all_casts).of(typeSize);
  extraBuf = 0;
}

}  // namespace AscendC
