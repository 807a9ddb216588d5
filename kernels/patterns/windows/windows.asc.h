// The kernel of every op on the Windows pattern. It computes in f32.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "kernels/patterns/windows/images.asc.h"

namespace tiletune::windows {

template <class T>
__aicore__ inline void compute(const Tiling& t, const Tile& tile, const Bytes& out,
                               const Bytes& in) {
  const Dims& d = t.dims;
  const bool is_in_slot = t.areas[kResult].bytes == 0;
  const Floats from = unpack<T>(t, kSource, in, tile.read);
  const Floats to = is_in_slot ? out.ReinterpretCast<float>() : in_ub<float>(t.areas[kResult]);
  if (d.marks != kNoMarks && d.is_gradient != 0) {
    if (d.marks == kIndices)
      add_corners(d, tile.read, unpack<int32_t>(t, kPlaces, in[t.marks_at], tile.read), -1);
    route_back(t, tile, to, from, in[t.marks_at].ReinterpretCast<uint16_t>());
  } else {
    filter(t, tile, to, from);
  }
  if (!is_in_slot) pack<T>(t, out, to, tile.written);
  if (d.marks == kNoMarks || d.is_gradient != 0) return;
  compare_taps(t, tile, to, from);
  if (d.marks == kMask)
    return make_mask(t, tile.written, out[t.marks_at].ReinterpretCast<uint16_t>());
  make_indices(t, tile.written, in_ub<float>(t.areas[kPlaces]));
  pack<int32_t>(t, out[t.marks_at], in_ub<float>(t.areas[kPlaces]), tile.written);
}

// `marks` is an input of a gradient, and otherwise an output. Ops that have none give any address.
template <class T>
__aicore__ inline void run(GM_ADDR source, GM_ADDR result, GM_ADDR marks, const Tiling& t) {
  begin_kernel();
  const Dims& d = t.dims;
  const Lines down = directed(d, d.rows), across = directed(d, d.columns);
  const ImageOf<T> input(source, d, down.sources, across.sources, d.has_planes != 0);
  const ImageOf<T> output(result, d, down.results, across.results, writes_planes(d));
  const auto indices = [&]() __aicore__ {
    return ImageOf<int32_t>(marks, d, d.rows.results, d.columns.results,
                            d.is_gradient != 0 ? d.has_planes != 0 : writes_planes(d));
  };
  const uint32_t marks_in = d.is_gradient != 0 ? d.marks : kNoMarks;
  const uint32_t marks_out = d.is_gradient != 0 ? kNoMarks : d.marks;
  if (t.cleared_bytes != 0) {
    Duplicate(in_ub<float>({0, t.cleared_bytes}), 0.0F, t.cleared_bytes / sizeof(float));
    barrier();
    if (t.cleared_bytes > t.areas[kInputs].at) order<HardEvent::V_MTE2>();
  }

  const uint64_t first = first_item(t.deal, GetBlockIdx()), end = end_item(t.deal, GetBlockIdx());
  const auto load_tile = [&](const Bytes& slot, uint64_t turn) __aicore__ {
    const Tile tile = tile_at(t, first + turn);
    input.load_box(slot, tile.read, t.bypass, turn);
    if (marks_in == kIndices) indices().load_box(slot[t.marks_at], tile.read, t.bypass, turn);
    if (marks_in == kMask)
      MaskTensor(marks, d).load_tile(slot[t.marks_at].ReinterpretCast<uint16_t>(), tile);
  };
  Prefetch<uint8_t, decltype(load_tile)> loads({in_ub<uint8_t>(t.areas[kInputs]), t.input_slots},
                                               end - first, load_tile);
  StoreRing<uint8_t> stores({in_ub<uint8_t>(t.areas[kOutputs]), t.output_slots});
  for (uint64_t item = first; item < end; ++item) {
    const Tile tile = tile_at(t, item);
    const Bytes in = loads.take(), out = stores.acquire();
    compute<T>(t, tile, out, in);
    loads.release();
    order<HardEvent::V_MTE3>();
    output.store_box(out, tile.written);
    if (marks_out == kIndices) indices().store_box(out[t.marks_at], tile.written);
    if (marks_out == kMask) {
      MaskTensor(marks, d).store_box(out[t.marks_at].ReinterpretCast<uint16_t>(), tile.written,
                                     in_ub<uint16_t>(t.areas[kZeros]));
    }
    stores.commit();
  }
  stores.finish();
  end_kernel();
}

}  // namespace tiletune::windows
