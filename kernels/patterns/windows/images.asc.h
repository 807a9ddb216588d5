// Boxes of images and of masks, between global memory, a slot of UB, and floats.
#pragma once

#include "kernels/patterns/windows/argmax.asc.h"

namespace tiletune::windows {

using Bytes = LocalTensor<uint8_t>;

// Whole rows of a box are one run of pixels. Otherwise each row is one.
struct Runs {
  __aicore__ Runs(const Box& box, uint64_t width)
      : count(box.columns.size() == width ? 1 : box.rows.size()),
        pixels(box.rows.size() * box.columns.size() / count),
        first_pixel(box.rows.first * width + box.columns.first) {}

  uint32_t count;
  uint32_t pixels;
  uint64_t first_pixel;
};

// Transposes 16 rows of one block, so many times. Missing rows repeat the last one.
template <class Lane>
__aicore__ inline void transpose_squares(const LocalTensor<Lane>& to, const LocalTensor<Lane>& from,
                                         Strips rows, Strips squares) {
  constexpr uint32_t kBlock = kPerBlock<Lane>, kPieces = kSquare / kBlock;
  for (uint32_t done = 0; done < squares.count; done += kMostRepeats) {
    LocalTensor<Lane> targets[kSquare], sources[kSquare];
    for (uint32_t i = 0; i < kSquare; ++i) {
      targets[i] = to[done * squares.to_pitch + i / kPieces * rows.to_pitch + i % kPieces * kBlock];
      sources[i] = from[done * squares.from_pitch + least(i, rows.count - 1) * rows.from_pitch];
    }
    const uint32_t repeats = least(kMostRepeats, squares.count - done),
                   goes_on = repeats > 1 ? 1 : 0;
    TransDataTo5HD<Lane>(
        targets, sources,
        TransDataTo5HDParams(false, false, repeats, goes_on * squares.to_pitch / kBlock,
                             goes_on * squares.from_pitch / kBlock));
  }
}

// Of elements whose bits are a Lane.
template <class Lane>
class Image {
  static constexpr uint32_t kBlock = kPerBlock<Lane>;

 public:
  __aicore__ Image(GM_ADDR address, const Dims& d, uint64_t height, uint64_t width, bool has_planes)
      : d_(d),
        has_planes_(has_planes),
        width_(width),
        pixels_(height * width),
        tensor_(bind<Lane>(address, d.images * d.channels * pixels_)) {}

  __aicore__ void load_box(const Bytes& slot, const Box& box, uint32_t bypassed,
                           uint32_t turn) const {
    const Bounded<Lane> from = Source<Lane>(tensor_, bypassed).for_tile(turn);
    for_each_copy(box, [&](uint32_t at, uint64_t offset, Rows rows) __aicore__ {
      load(slot.ReinterpretCast<Lane>()[at], from[offset], rows);
    });
  }
  __aicore__ void store_box(const Bytes& slot, const Box& box) const {
    for_each_copy(box, [&](uint32_t at, uint64_t offset, Rows rows) __aicore__ {
      store(tensor_[offset], slot.ReinterpretCast<Lane>()[at], rows);
    });
  }

  __aicore__ static void planes_to_pixels(const Bytes& to, const Bytes& from, const Box& box) {
    const uint32_t pitch = plane_pitch(box);
    for (uint32_t plane = 0; plane < box.channels; plane += kSquare) {
      transpose_squares(to.ReinterpretCast<Lane>()[plane],
                        from.ReinterpretCast<Lane>()[plane * pitch],
                        {least(kSquare, box.channels - plane), kBlock, box.depth, pitch},
                        {DivCeil(box.pixels(), kBlock), kBlock, kBlock * box.depth, kBlock});
    }
    barrier();
  }
  __aicore__ static void pixels_to_planes(const Bytes& to, const Bytes& from, const Box& box) {
    const uint32_t pitch = plane_pitch(box);
    for (uint32_t plane = 0; plane < box.channels; plane += kBlock) {
      transpose_squares(to.ReinterpretCast<Lane>()[plane * pitch],
                        from.ReinterpretCast<Lane>()[plane], {kSquare, kBlock, pitch, box.depth},
                        {DivCeil(box.pixels(), kSquare), kBlock, kSquare, kSquare * box.depth});
    }
    barrier();
  }

 private:
  // An odd number of blocks, so that the rows of a square lie in different banks.
  __aicore__ static uint32_t plane_pitch(const Box& box) {
    return (AlignUp(box.pixels(), kSquare) / kBlock | 1) * kBlock;
  }

  template <class Copy>
  __aicore__ void for_each_copy(const Box& box, Copy copy) const {
    const Runs runs(box, width_);
    const uint64_t first = (box.image * pixels_ + runs.first_pixel) * d_.channels + box.channel;
    if (!has_planes_ && box.depth == d_.channels) {
      const uint32_t length = runs.pixels * box.depth;
      return copy(0, first,
                  Rows{runs.count, length, length,
                       runs.count == 1 ? 0 : (width_ - runs.pixels) * box.depth});
    }
    for (uint32_t run = 0; run < runs.count; ++run) {
      if (has_planes_) {
        copy(run * box.pitch, box.channel * pixels_ + runs.first_pixel + run * width_,
             Rows{box.channels, runs.pixels, plane_pitch(box), pixels_ - runs.pixels});
      } else {
        copy(run * box.row_lanes(), first + run * width_ * d_.channels,
             Rows{runs.pixels, box.channels, box.depth, d_.channels - box.channels});
      }
    }
  }

  const Dims& d_;
  bool has_planes_;
  uint64_t width_;
  uint64_t pixels_;
  Bounded<Lane> tensor_;
};

template <class T>
using ImageOf = Image<typename Conditional<sizeof(T) == 2, uint16_t, uint32_t>::type>;

// Gives the box as floats, pixel by pixel: in the area, unless the slot has them so already.
template <class T>
__aicore__ inline Floats unpack(const Tiling& t, AreaId area, Bytes slot, const Box& box) {
  constexpr bool kIsFloat = IsSameType<T, float>::value;
  if (t.dims.has_planes != 0) {
    const Bytes pixels = in_ub<uint8_t>(t.areas[kIsFloat ? area : kStaging]);
    ImageOf<T>::planes_to_pixels(pixels, slot, box);
    slot = pixels;
  }
  if constexpr (kIsFloat) {
    return slot.ReinterpretCast<float>();
  } else {
    widen(in_ub<float>(t.areas[area]), slot.ReinterpretCast<T>(), box.lanes());
    barrier();
    return in_ub<float>(t.areas[area]);
  }
}

template <class T>
__aicore__ inline void pack(const Tiling& t, const Bytes& slot, const Floats& from,
                            const Box& box) {
  const bool has_planes = writes_planes(t.dims);
  if constexpr (IsSameType<T, float>::value) {
    if (has_planes) return ImageOf<T>::pixels_to_planes(slot, from.ReinterpretCast<uint8_t>(), box);
    Muls(slot.ReinterpretCast<float>(), from, 1.0F, box.lanes());
    barrier();
  } else {
    const Bytes pixels = has_planes ? in_ub<uint8_t>(t.areas[kStaging]) : slot;
    narrow(pixels.ReinterpretCast<T>(), from, box.lanes());
    barrier();
    if (has_planes) ImageOf<T>::pixels_to_planes(slot, pixels, box);
  }
}

class MaskTensor {
 public:
  __aicore__ MaskTensor(GM_ADDR address, const Dims& d)
      : d_(d), tensor_(bind<uint16_t>(address, d.images * taps_of(d) * mask_words(d))) {}

  __aicore__ void load_tile(const Words& to, const Tile& tile) const {
    const uint32_t across = window_of(d_.columns), words = words_reaching(d_, tile);
    for (uint32_t row = 0; row < window_of(d_.rows); ++row) {
      const Span rows = rows_reaching(d_, tile, row);
      if (rows.size() == 0) continue;
      Box box = tile.read;
      box.rows = {box.rows.first + rows.first, box.rows.first + rows.end};
      const Runs runs(box, d_.columns.results);
      const Bounded<uint16_t> from =
          of_image(box)[row * across * mask_words(d_) + runs.first_pixel];
      for (uint32_t run = 0; run < runs.count; ++run) {
        load(to[row * across * words + run * box.pitch], from[run * d_.columns.results],
             Rows{across, runs.pixels, words, mask_words(d_) - runs.pixels});
      }
    }
  }

  // The box is one run. The last one of an image also clears the spare words.
  __aicore__ void store_box(const Words& from, const Box& box, const Words& zeros) const {
    const Runs runs(box, d_.columns.results);
    store(of_image(box)[runs.first_pixel], from,
          Rows{taps_of(d_), runs.pixels, words_of(box), mask_words(d_) - runs.pixels});
    const uint64_t used = d_.rows.results * d_.columns.results;
    for (uint32_t tap = 0; tap < taps_of(d_) && runs.first_pixel + runs.pixels == used; ++tap)
      store(of_image(box)[tap * mask_words(d_) + used], zeros,
            static_cast<uint32_t>(mask_words(d_) - used));
  }

 private:
  __aicore__ Bounded<uint16_t> of_image(const Box& box) const {
    return tensor_[box.image * taps_of(d_) * mask_words(d_)];
  }

  const Dims& d_;
  Bounded<uint16_t> tensor_;
};

}  // namespace tiletune::windows
