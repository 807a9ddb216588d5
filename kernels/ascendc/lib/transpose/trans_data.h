// TransData. Each image passes through the temp buffer, with its channels in blocks and its planes
// padded: a transpose leads there from NCDHW, and a copy with gaps from the other formats.
#pragma once

#include <array>

#include "kernels/ascendc/lib/transpose/layout.h"
#include "kernels/ascendc/lib/transpose/squares.h"
#include "kernels/ascendc/lib/transpose/volumes.h"

namespace tiletune::ascendc::lib {

inline constexpr Interface kTransData{"TransData",
                                      {},
                                      {DType::kI16, DType::kU16, DType::kF16, DType::kBf16},
                                      {},
                                      {DType::kI16, DType::kU16, DType::kF16, DType::kBf16},
                                      "Between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D."};

class VolumeMover {
 public:
  using Words = LocalTensor<uint16_t>;

  VolumeMover(const Volumes& volumes, const Words& dst, const Words& src, const Words& temp)
      : v_(volumes),
        plain_(v_.to_blocks ? src : dst),
        blocked_(v_.to_blocks ? dst : src),
        staged_(temp),
        plane_(static_cast<uint32_t>(v_.padded_pixels())),
        slabs_(static_cast<uint32_t>(v_.slabs())),
        pixels_(static_cast<uint32_t>(v_.pixels)) {}

  void run() const {
    if (v_.to_blocks && v_.channels % kSide != 0)
      Duplicate(zeros(), uint16_t{0}, static_cast<int32_t>(plane_));
    if (v_.to_blocks && v_.is_fractal && v_.images % kSide != 0)
      Duplicate(blocked_, uint16_t{0},
                static_cast<int32_t>(slabs_ * pixels_ * v_.padded_images() * kSide));
    for (uint32_t image = 0; image < v_.images; ++image) {
      if (!v_.to_blocks) copy(image);
      barrier();
      for (uint32_t slab = 0; slab < slabs_; ++slab) turn(image, slab);
      if (v_.to_blocks) copy(image);
    }
  }

 private:
  static constexpr uint32_t kSide = squares::kSide;

  [[nodiscard]] Words staged(uint32_t slab) const { return staged_[slab * plane_ * kSide]; }
  [[nodiscard]] Words zeros() const { return staged(slabs_); }

  void turn(uint32_t image, uint32_t slab) const {
    const auto depths = static_cast<uint32_t>(v_.depth),
               channels = static_cast<uint32_t>(v_.channels);
    const uint32_t blocks = slabs_ / depths, first = slab % blocks * kSide;
    squares::Rows<uint16_t> planes(
        plain_[((image * channels + first) * depths + slab / blocks) * plane_], depths * plane_,
        kSide);
    // Channels that NCDHW lacks are read as zeros, or written over pixels that have been read.
    for (uint32_t row = channels - first; row < kSide; ++row)
      planes.starts[row] = v_.to_blocks ? zeros() : staged(slab);
    const squares::Rows<uint16_t> pixels(staged(slab), kSide, squares::kElements);
    squares::turn_blocks(v_.to_blocks ? pixels : planes, v_.to_blocks ? planes : pixels,
                         plane_ / kSide);
  }

  // A pixel is one block.
  void copy(uint32_t image) const {
    const auto bursts = [&](const Words& inside, const Words& outside, uint32_t count,
                            uint32_t length, uint32_t inner_gap, uint32_t outer_gap) {
      DataCopyParams params(static_cast<uint16_t>(count), static_cast<uint16_t>(length), 0, 0);
      (v_.to_blocks ? params.srcStride : params.dstStride) = static_cast<uint16_t>(inner_gap);
      (v_.to_blocks ? params.dstStride : params.srcStride) = static_cast<uint16_t>(outer_gap);
      DataCopy(v_.to_blocks ? outside : inside, v_.to_blocks ? inside : outside, params);
    };
    barrier();
    if (!v_.is_fractal)
      return bursts(staged_, blocked_[image * slabs_ * pixels_ * kSide], slabs_, pixels_,
                    plane_ - pixels_, 0);
    const auto images = static_cast<uint32_t>(v_.padded_images());
    for (uint32_t slab = 0; slab < slabs_; ++slab)
      bursts(staged(slab), blocked_[(slab * pixels_ * images + image) * kSide], pixels_, 1, 0,
             images - 1);
  }

  const Volumes& v_;
  Words plain_, blocked_, staged_;
  uint32_t plane_, slabs_, pixels_;
};

template <class... Extents>
std::array<int64_t, sizeof...(Extents)> extents_of(const std::tuple<Extents...>& shape) {
  return std::apply(
      [](auto... each) {
        return std::array<int64_t, sizeof...(Extents)>{static_cast<int64_t>(each)...};
      },
      shape);
}

}  // namespace tiletune::ascendc::lib

namespace AscendC {

template <class Src, class Dst>
struct TransDataParams {
  Src srcLayout;
  Dst dstLayout;
};

template <const TransDataConfig& config, class T, class Src, class Dst>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& sharedTmpBuffer, const TransDataParams<Src, Dst>& params,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  namespace lib = tiletune::ascendc::lib;
  const auto call = lib::enter<lib::kTransData, T>(site);
  const tiletune::ascendc::Volumes volumes(config, lib::extents_of(params.srcLayout.GetShape()),
                                           lib::extents_of(params.dstLayout.GetShape()));
  lib::require(volumes.refusal == nullptr, volumes.refusal);
  lib::require(sharedTmpBuffer.GetSize() >= volumes.temp_bytes(),
               "the temp buffer is smaller than GetTransDataMaxMinTmpSize says");
  lib::VolumeMover(volumes, dst.template ReinterpretCast<uint16_t>(),
                   src.template ReinterpretCast<uint16_t>(),
                   sharedTmpBuffer.ReinterpretCast<uint16_t>())
      .run();
}

template <const TransDataConfig& config, class T, class Src, class Dst>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const TransDataParams<Src, Dst>& params,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  TransData<config>(dst, src, tiletune::ascendc::lib::stack_buffer(), params, site);
}

}  // namespace AscendC
