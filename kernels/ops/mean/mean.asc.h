// The sum of each row, in f32, times the reciprocal of its length.
#pragma once

#include "kernels/patterns/rows/rows.asc.h"

namespace tiletune::mean {

using namespace rows;

template <class T>
struct Arithmetic : Summing {
  static constexpr bool kHasCall = true;

  __aicore__ static float factor(float length) { return 1 / length; }

  // Mean's option is to sum in f16, and ReduceMean's to reuse its source.
  __aicore__ static void call(const ApiCall<T>& c) {
    const Matrix m = c.m;
    if constexpr (IsSameType<T, half>::value) {
      if (c.option()) return Mean<T, T>(c.results[0], c.x, c.temp, {m.rows, m.pitch, m.columns});
    } else if (c.is_second()) {
      return reduce_mean(c);
    }
    Mean<T, float>(c.results[0], c.x, c.temp, {m.rows, m.pitch, m.columns});
  }

  __aicore__ static void reduce_mean([[maybe_unused]] const ApiCall<float>& c) {
#if __NPU_ARCH__ == 2201 || defined(TILETUNE_REGISTERS)
    const uint32_t shape[] = {c.m.rows, c.m.columns};
    c.option()
        ? ReduceMean<float, Pattern::Reduce::AR, true>(c.results[0], c.x, c.temp, shape, true)
        : ReduceMean<float, Pattern::Reduce::AR>(c.results[0], c.x, c.temp, shape, true);
#else
    Trap();
#endif
  }

  // Each chunk of a row gets an f32 call, and its mean is weighted by its length.
  __aicore__ static void call_in_chunks(const Context<T>& context) {
    const Floats piece = context.area(kFolds), total = piece[kBlockFloats];
    const LocalTensor<uint8_t> temp = total[kBlockFloats].ReinterpretCast<uint8_t>();
    auto feed = feed_of_chunks(context);
    RowResults<T> results = sums_out(context, context.first, context.end, 1.0F);
    for (uint64_t row = context.first; row < context.end; ++row) {
      for (uint64_t offset = 0; offset < context.dims.length; offset += context.tiling.pitch) {
        const uint32_t count = smaller(context.tiling.pitch, context.dims.length - offset);
        const Floats x = as_floats(context.area(kWork), feed.take(), count);
        const Matrix m{1, count, AlignUp(count, kBlockFloats)};
        Arithmetic<float>::call({context.tiling, m, {}, x, {}, {piece}, temp});
        feed.release();
        barrier();
        Muls(offset == 0 ? total : piece, piece,
             static_cast<float>(static_cast<int32_t>(count)) * factor(context.length()), 1);
        barrier();
        if (offset != 0) Add(total, total, piece, 1);
        barrier();
      }
      WholeReduceSum(results.sums[results.held()], total, 1, 1, 1, 1, kBlockFloats);
      results.commit(1);
    }
  }
};

}  // namespace tiletune::mean
