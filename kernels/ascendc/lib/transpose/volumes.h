// The shapes of TransData, which the kernel's and the host's side both check and size.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/ascendc/detail/data_format.h"

namespace AscendC {

struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};

}  // namespace AscendC

namespace tiletune::ascendc {

// One side is NCDHW, whose planes are padded to 16 pixels. The other has its channels in blocks of
// 16: NDC1HWC0, or FRACTAL_Z_3D, which is [D, C1, H, W, N1, N0, C0].
struct Volumes {
  using Format = AscendC::DataFormat;
  static constexpr std::int64_t kBlock = 16;

  // Both shapes are containers of extents.
  template <class Src, class Dst>
  Volumes(AscendC::TransDataConfig config, const Src& src, const Dst& dst)
      : to_blocks(config.srcFormat == Format::NCDHW),
        is_fractal((to_blocks ? config.dstFormat : config.srcFormat) == Format::FRACTAL_Z_3D) {
    const bool is_known =
        to_blocks != (config.dstFormat == Format::NCDHW) &&
        (is_fractal || (to_blocks ? config.dstFormat : config.srcFormat) == Format::NDC1HWC0);
    refusal = !is_known ? "TransData converts between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D"
              : (to_blocks ? read(src, dst) : read(dst, src))
                  ? nullptr
                  : "the two shapes of TransData do not match";
  }

  static constexpr std::int64_t blocks_in(std::int64_t count) {
    return (count + kBlock - 1) / kBlock;
  }
  [[nodiscard]] std::int64_t padded_images() const { return blocks_in(images) * kBlock; }
  [[nodiscard]] std::int64_t padded_pixels() const { return blocks_in(pixels) * kBlock; }
  // A slab is one block of channels at one depth.
  [[nodiscard]] std::int64_t slabs() const { return depth * blocks_in(channels); }

  // What the vendor's call takes.
  [[nodiscard]] std::int64_t temp_bytes() const {
    const std::int64_t channel = depth * padded_pixels();
    const std::int64_t image = slabs() * padded_pixels() * kBlock;
    if (!is_fractal) return 2 * (image + (to_blocks ? channel : kBlock * kBlock));
    const std::int64_t all = padded_images() * image;
    if (!to_blocks) return 2 * all * (images % kBlock == 0 && channels % kBlock == 0 ? 1 : 2);
    const std::int64_t by_channel = channels * channel, by_image = depth * pixels * padded_images();
    return 2 * (all + (by_channel > by_image ? by_channel : by_image));
  }

  bool to_blocks;
  bool is_fractal;
  std::int64_t images = 0, channels = 0, depth = 0, pixels = 0;
  const char* refusal = nullptr;

 private:
  template <class Plain, class Blocked>
  bool read(const Plain& plain, const Blocked& blocked) {
    if (plain.size() != 5 || blocked.size() != (is_fractal ? 7U : 6U)) return false;
    const std::int64_t* extents = plain.data();
    images = extents[0];
    channels = extents[1];
    depth = extents[2];
    pixels = extents[3] * extents[4];
    const std::int64_t fractal[] = {
        depth, blocks_in(channels), extents[3], extents[4], blocks_in(images), kBlock, kBlock};
    const std::int64_t by_image[] = {images,     depth,      blocks_in(channels),
                                     extents[3], extents[4], kBlock};
    const std::int64_t* wanted = is_fractal ? fractal : by_image;
    for (const std::int64_t extent : blocked) {
      if (extent != *wanted++) return false;
    }
    return true;
  }
};

}  // namespace tiletune::ascendc
