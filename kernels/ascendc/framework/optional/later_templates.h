// The vendor's templates for the 950, atvoss/. A header that serves all chips may hold their
// structs, but nothing calls them on the others, so they are only declared. For the 950 the user
// supplies the real ones.
#pragma once

#include "kernels/ascendc/framework/optional/arithmetic.h"
#include "kernels/ascendc/framework/optional/chip_queries.h"

namespace Ops::Base {

inline constexpr uint64_t WORKSPACE_SIZE = 16 << 20;
inline constexpr uint64_t BASIC_BLOCK = 64 << 10;
inline constexpr uint64_t POST_BUF_SIZE = 8 << 10;
inline constexpr uint64_t CACHE_BUF_SIZE = 16 << 10;

struct EleBaseTilingData {
  int64_t dim0;
  int32_t coreNum, ubFormer;
  int64_t blockFormer, blockNum, ubLoopOfFormerBlock, ubLoopOfTailBlock;
  int64_t ubTailOfFormerBlock, ubTailOfTailBlock, elemNum;
  uint64_t scheMode;
};
using EleBaseTilingDataV2 = EleBaseTilingData;
struct EleBaseTilingData16B {
  int64_t dim0;
  int32_t coreNum, ubFormer;
};
struct ReduceOpTilingData {};

struct ElewiseCompileInfo {
  uint64_t coreNum{}, ubSize{};
};
struct BroadcastCompileInfo : ElewiseCompileInfo {
  bool isAscendC{};
};
struct ReduceOpCompileInfo {
  uint64_t vectorCoreNum{}, ubSize{}, cacheLineSize{}, ubBlockSize{}, vRegSize{};
};

struct ReduceOpInputParam {
  uint32_t reservedSize{}, reservedNode{};
  ge::DataType inputDtype = ge::DT_UNDEFINED;
  std::vector<int64_t> axes, shape, dimStrides;
};
struct ReduceTilingKey {
  uint32_t patternID{}, loopARCount{}, loopInnerARCount{};
  bool isContiguous = true;
};

struct ElewiseBaseTiling {
  explicit ElewiseBaseTiling(gert::TilingContext* context);

  template <class Graph, bool kChecksShape = true, class... Any>
  ge::graphStatus DoTiling(Any&&... given);
  int64_t GetBlockDim() const;
};

}  // namespace Ops::Base
