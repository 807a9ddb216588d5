// Calls that move lanes to other places in a register, or count them.
#pragma once

#include "kernels/ascendc/reg/operands.h"

namespace tiletune::ascendc::reg {

inline constexpr Interface kInterleave{
    "Reg::Interleave", {}, {}, {}, kAnyLane, "64-bit types need RegTraitNumTwo"};
inline constexpr Interface kDeInterleave{
    "Reg::DeInterleave", {}, {}, {}, kAnyLane, "64-bit types need RegTraitNumTwo"};
inline constexpr Interface kPack{
    "Reg::Pack",
    {},
    {},
    {},
    {DType::kI16, DType::kU16, DType::kI32, DType::kU32, DType::kI64, DType::kU64},
    "To the unsigned type of half the width"};
inline constexpr Interface kUnPack{
    "Reg::UnPack",
    {},
    {},
    {},
    {DType::kI8, DType::kU8, DType::kI16, DType::kU16, DType::kI32, DType::kU32},
    "To the type of twice the width"};
inline constexpr Interface kGatherLanes{"Reg::Gather from a register",
                                        {},
                                        {},
                                        {},
                                        kUpTo32Bits,
                                        "The indices are unsigned, and as wide as the lanes"};
inline constexpr Interface kSqueeze{"Reg::Squeeze", {}, {}, {}, kMovable, "Also GatherMask"};
inline constexpr Interface kUnsqueeze{
    "Reg::Unsqueeze",
    {},
    {},
    {},
    {DType::kI8, DType::kU8, DType::kI16, DType::kU16, DType::kI32, DType::kU32},
    "Also PrefixSum"};
inline constexpr Interface kHistograms{"Reg::Histograms", {}, {}, {}, {DType::kU8}, "To u16"};

using Shuffle = emu::LaneShuffle::Kind;

struct ShuffleOperands {
  TypedVector dst;
  LaneSources sources;
  const MaskRegister* mask = nullptr;
  bool high_half = false;
  TypedVector second_dst{};
};

inline void issue_shuffle(const Interface& call, Shuffle kind, const ShuffleOperands& in,
                          Site site) {
  unit_for(call, kind == Shuffle::kUnsqueeze ? in.dst.type : in.sources.a.type, site)
      .execute(emu::LaneShuffle{kind,
                                in.high_half,
                                in.dst,
                                in.second_dst,
                                in.sources.a,
                                in.sources.b,
                                in.mask,
                                {call.name, site}});
}

}  // namespace tiletune::ascendc::reg

namespace AscendC::Reg {

#define TILETUNE_REG_WEAVING(Name)                                             \
  template <class T = DefaultType, class U>                                    \
  void Name(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, TILETUNE_CALLER) { \
    using namespace TiletuneReg;                                               \
    issue_shuffle(k##Name, Shuffle::k##Name,                                   \
                  {lanes_of<T>(dstReg0, site),                                 \
                   {lanes_of(srcReg0, site), lanes_of(srcReg1, site)},         \
                   nullptr,                                                    \
                   false,                                                      \
                   lanes_of(dstReg1, site)},                                   \
                  site);                                                       \
  }
TILETUNE_REG_WEAVING(Interleave)
TILETUNE_REG_WEAVING(DeInterleave)
#undef TILETUNE_REG_WEAVING

#define TILETUNE_REG_PACKING(Name, kind)                                                          \
  template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, \
            class S, class V, class = typename S::ActualT>                                        \
  void Name(S& dstReg, V& srcReg, TILETUNE_CALLER) {                                              \
    using namespace TiletuneReg;                                                                  \
    issue_shuffle(k##Name, Shuffle::kind,                                                         \
                  {values_of<T>(dstReg, site),                                                    \
                   {values_of<U>(srcReg, site)},                                                  \
                   nullptr,                                                                       \
                   part == HighLowPart::HIGHEST},                                                 \
                  site);                                                                          \
  }
TILETUNE_REG_PACKING(Pack, kPack)
TILETUNE_REG_PACKING(UnPack, kUnpack)
#undef TILETUNE_REG_PACKING

template <class T = DefaultType, class U = DefaultType, class S, class V>
void Gather(S& dstReg, S& srcReg, V& indexReg, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_shuffle(kGatherLanes, Shuffle::kGather,
                {lanes_of<T>(dstReg, site), {lanes_of(srcReg, site), values_of<U>(indexReg, site)}},
                site);
}

template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class U>
void Squeeze(U& dstReg, U& srcReg, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_shuffle(kSqueeze,
                store == GatherMaskMode::STORE_REG ? Shuffle::kCountedSqueeze : Shuffle::kSqueeze,
                {values_of<T>(dstReg, site), {lanes_of(srcReg, site)}, &mask}, site);
}

template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class U>
void GatherMask(U& dstReg, U& srcReg, MaskReg& mask, TILETUNE_CALLER) {
  Reg::Squeeze<T, store>(dstReg, srcReg, mask, site);
}

template <class T = DefaultType, class U>
void Unsqueeze(U& dstReg, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  issue_shuffle(kUnsqueeze, Shuffle::kUnsqueeze, {values_of<T>(dstReg, site), {}, &mask}, site);
}

template <class T = DefaultType, class U>
void PrefixSum(U& dstReg, MaskReg& mask, TILETUNE_CALLER) {
  Reg::Unsqueeze<T>(dstReg, mask, site);
}

template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type,
          class S, class V>
void Histograms(V& dstReg, S& srcReg, MaskReg& mask, TILETUNE_CALLER) {
  using namespace TiletuneReg;
  static_assert(mode <= HistogramsBinType::BIN1, "Histograms takes BIN0 or BIN1");
  issue_shuffle(
      kHistograms,
      type == HistogramsType::FREQUENCY ? Shuffle::kHistogram : Shuffle::kCumulativeHistogram,
      {values_of<U>(dstReg, site),
       {values_of<T>(srcReg, site)},
       &mask,
       mode == HistogramsBinType::BIN1},
      site);
}

}  // namespace AscendC::Reg
