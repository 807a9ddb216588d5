// The registers of AscendC::Reg, and the enums and traits that its calls take.
#pragma once

#include "kernels/ascendc/detail/offered.h"
#include "kernels/ascendc/detail/parameters.h"
#include "kernels/ascendc/reg/algorithms.h"
#include "kernels/emulator/registers/unit.h"

namespace tiletune::ascendc {

// The unit, for an instruction, which must be inside a vector function.
inline emu::RegisterUnit& register_unit(emu::Site site) {
  emu::RegisterUnit* const open = emu::running_core.vector_function;
  if (open == nullptr) core().registers(site).refuse_outside_function(site);
  return *open;
}

}  // namespace tiletune::ascendc

namespace AscendC {
namespace Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class MaskPattern {
  ALL,
  VL1,
  VL2,
  VL3,
  VL4,
  VL8,
  VL16,
  VL32,
  VL64,
  VL128,
  M3,
  M4,
  H,
  Q,
  ALLF = 15
};
enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8 = 6,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_BDINTLV,
  DIST_DINTLV_B8,
  DIST_DINTLV_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_UNPACK_B32,
  DIST_DINTLV_B32,
  DIST_UNPACK4_B8,
  DIST_SPLT4CHN_B8,
  DIST_SPLT2CHN_B8,
  DIST_SPLT2CHN_B16
};
enum class MaskDist { DIST_NORM, DIST_US = 1, DIST_DS = 2, DIST_PACK = 1 };
enum class StoreDist {
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_PACK_B64,
  DIST_INTLV_B32,
  DIST_PACK4_B32,
  DIST_MRG4CHN_B8,
  DIST_MRG2CHN_B8,
  DIST_MRG2CHN_B16,
  DIST_NORM
};
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class StoreMode { NOSTORED, STORED };
enum class RoundControl { NO_ROUND, ROUND };
enum class PairReduce { SUM };
using ReduceType = AscendC::ReduceType;

// In place of an element type: that of the register.
struct DefaultType {};

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait{};

template <class Algo>
struct SpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Algo algo = Algo::INTRINSIC;
};
using ExpSpecificMode = SpecificMode<ExpAlgo>;
using LnSpecificMode = SpecificMode<LnAlgo>;
using LogSpecificMode = SpecificMode<LogAlgo>;
using Log2SpecificMode = SpecificMode<Log2Algo>;
using Log10SpecificMode = SpecificMode<Log10Algo>;

template <class Algo>
struct SpecificPrecision {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  Algo algo = Algo::INTRINSIC;
};
using DivSpecificMode = SpecificPrecision<DivAlgo>;
using SqrtSpecificMode = SpecificPrecision<SqrtAlgo>;

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

// Kernels reinterpret one as another by a cast of the reference, so the layout ignores T. Of two
// registers, the first holds the low halves of 64 elements and the second their high halves.
template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = tiletune::emu::VectorRegister;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  RegTensor() {}  // NOLINT(modernize-use-equals-default): as VectorRegister's

  RegType reg[REG_NUM];
};

using MaskReg = tiletune::emu::MaskRegister;
using AddrReg = tiletune::emu::AddressRegister;
using UnalignReg = tiletune::emu::UnalignedRegister;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC
