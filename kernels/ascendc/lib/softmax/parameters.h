// The structs that the SoftMax family takes.
#pragma once

#include <cstdint>

namespace AscendC {

// With the padding, and without.
struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

// Whether a row's sum or maximum fills a block, or is a single element.
enum class SoftmaxMode { SOFTMAX_NORMAL = 0, SOFTMAX_OUTPUT_WITHOUT_BRC = 1 };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks_tiling) : isCheckTiling(checks_tiling) {}
  constexpr SoftmaxConfig(bool checks_tiling, uint32_t rows, uint32_t columns,
                          SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks_tiling), oriSrcM(rows), oriSrcK(columns), mode(output) {}

  bool isCheckTiling;
  uint32_t oriSrcM = 0, oriSrcK = 0;  // a shape that is known at compile time
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

}  // namespace AscendC
