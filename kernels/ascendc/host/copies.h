// The host rule of functions whose temp buffer holds copies of the input, and their usual queries.
#pragma once

#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/copy_counts.h"

namespace tiletune::ascendc::host {

// Its live nodes never count on isReuseSource.
inline TempNeed copies_need(const Query& query, const Copies& copies) {
  return {copies.bytes_for(0, query.element_bytes, query.reuses_source),
          copies.bytes_for(query.elements(), query.element_bytes, query.reuses_source),
          copies.of(query.element_bytes)};
}

}  // namespace tiletune::ascendc::host

// Both stand in `namespace AscendC`. `rule` is a function of a Query in tiletune::ascendc::host.
// Sizes that are refused come out as 0.
#define TILETUNE_SIZE_QUERY(Name, rule)                                              \
  inline void Name(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, \
                   uint32_t& maxValue, uint32_t& minValue) {                         \
    maxValue = minValue = 0;                                                         \
    tiletune::ascendc::host::rule({srcShape.GetDims(), typeSize, isReuseSource})     \
        .give(maxValue, minValue);                                                   \
  }

#define TILETUNE_FACTOR_QUERY(Name, rule)                                               \
  inline void Name(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) { \
    maxLiveNodeCount = static_cast<uint32_t>(                                           \
        tiletune::ascendc::host::rule({{1}, typeSize}).live_nodes.value_or(0));         \
    extraBuf = 0;                                                                       \
  }
