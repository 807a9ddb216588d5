// The call of the library's TopK.
#pragma once

#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

// Attributes 1 to 4 are k, largest, small_mode and init_index.
struct TopK {
  template <class T>
  __aicore__ static void run(const Call<T>& c) {
    c.is_set(3) ? in_mode<T, TopKMode::TOPK_NSMALL>(c) : in_mode<T, TopKMode::TOPK_NORMAL>(c);
  }

 private:
  template <class T, TopKMode kMode>
  __aicore__ static void in_mode(const Call<T>& c) {
    c.is_set(4) ? call<T, kMode, true>(c) : call<T, kMode, false>(c);
  }

  template <class T, TopKMode kMode, bool kHasIndices>
  __aicore__ static void call(const Call<T>& c) {
    const auto columns = static_cast<int32_t>(c.columns);
    AscendC::TopK<T, kHasIndices, false, false, kMode>(
        c.out(0), c.template out<int32_t>(1), c.in(0), c.template in<int32_t>(1),
        LocalTensor<bool>(), c.temp, static_cast<int32_t>(c.attribute(1)),
        c.template tiling<TopkTiling>(), TopKInfo{static_cast<int32_t>(c.rows), columns, columns},
        c.is_set(2));
  }
};

}  // namespace tiletune::call
