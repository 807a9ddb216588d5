// The algorithms of Sin and Cos. Kernels and host code both name them.
#pragma once

namespace AscendC {

enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };

struct SinConfig {
  SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};

inline constexpr SinConfig defaultSinConfig{};
inline constexpr CosConfig defaultCosConfig{};

}  // namespace AscendC
