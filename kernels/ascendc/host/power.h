// The host rule of Power, and the vendor's queries for it.
#pragma once

#include "kernels/ascendc/host/sizes.h"

namespace tiletune::ascendc::host {

struct PowerForm {
  bool is_integer;
  bool has_scalar;  // for the base or the exponent
};

// The temp buffer holds so many copies of a pass, and a few constants.
struct PowerFactors {
  PowerFactors(const Query& query, PowerForm form) : element_bytes(query.element_bytes) {
    if (query.in_registers()) {
      live_nodes = form.is_integer ? 0 : element_bytes == 4 ? 3 : 6;
      return;
    }
    const int scalars = form.has_scalar ? 1 : 0;
    const int work = query.chip->all_casts ? 4 : 5;
    live_nodes = form.is_integer     ? scalars + (query.chip->shifts ? 6 : 7)
                 : query.is_narrow() ? 2 * (3 + work)
                                     : scalars + work;
    extra_bytes = form.is_integer ? 0 : 256;
  }

  [[nodiscard]] int64_t bytes_for(int64_t pass_elements) const {
    return pass_elements * element_bytes * live_nodes + extra_bytes;
  }

  int64_t element_bytes;
  int64_t live_nodes;
  int64_t extra_bytes = 0;
};

// The vendor's query has no other way to tell.
inline bool passes_for_scalar(const std::vector<int64_t>& dims) {
  return dims.size() == 1 && dims[0] == 1;
}

// The query has the shape of a source that is a tensor.
inline TempNeed power_need(const Query& query, PowerForm form) {
  constexpr int64_t kLeastPass = 64;
  form.has_scalar = form.has_scalar || passes_for_scalar(query.dims);
  const PowerFactors factors(query, form);
  if (query.in_registers()) {
    const int64_t bytes = form.is_integer ? 0 : 12 * query.elements();
    return {bytes, bytes, factors.live_nodes};
  }
  return {factors.bytes_for(kLeastPass), factors.bytes_for(std::max(query.elements(), kLeastPass)),
          factors.live_nodes};
}

}  // namespace tiletune::ascendc::host

namespace AscendC {

inline void GetPowerMaxMinTmpSize(const ge::Shape& srcShape1, const ge::Shape& srcShape2,
                                  bool typeIsInt, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue) {
  using namespace tiletune::ascendc::host;
  const bool base_is_scalar = passes_for_scalar(srcShape1.GetDims());
  power_need({(base_is_scalar ? srcShape2 : srcShape1).GetDims(), typeSize, isReuseSource},
             {typeIsInt, base_is_scalar || passes_for_scalar(srcShape2.GetDims())})
      .give(maxValue, minValue);
}

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt,
                                        uint32_t typeSize, uint32_t& maxLiveNodeCount,
                                        uint32_t& extraBuffer) {
  const tiletune::ascendc::host::PowerFactors factors({{}, typeSize},
                                                      {typeIsInt, !baseIsTensor || !expIsTensor});
  maxLiveNodeCount = static_cast<uint32_t>(factors.live_nodes);
  extraBuffer = static_cast<uint32_t>(factors.extra_bytes);
}

}  // namespace AscendC
