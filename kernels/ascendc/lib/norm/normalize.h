// AscendC::Normalize: the second half of LayerNorm, for means and variances that are known.
#pragma once

#include "kernels/ascendc/lib/norm/rows.h"
#include "kernels/ascendc/lib/reduce_pattern.h"

namespace tiletune::ascendc::lib::norm {

inline constexpr Interface kNormalize{
    "Normalize", kHalfAndFloat, kHalfAndFloat,
    {},          kFloatTypes,   "gamma and beta have the type of x, or are f32"};

template <class T>
void copy_as_floats(const Floats& to, const LocalTensor<T>& from, uint32_t count) {
  if constexpr (sizeof(T) == 4) {
    DataCopy(to, from, count);
  } else {
    widen(to, from, count);
  }
  barrier();
}

// In rounds of as many rows as the temp buffer holds twice.
template <class T, class U>
struct Normalising {
  LocalTensor<T> y, x;
  Floats means, rstds, temp;
  Matrix m;
  bool scales, shifts;

  static_assert(std::is_same_v<U, T> || std::is_same_v<U, float>,
                "gamma and beta must be floats or have the type of x");

  void run(const Floats& variances, const LocalTensor<U>& gamma, const LocalTensor<U>& beta,
           float eps) const {
    const uint32_t parameter_floats = sizeof(U) == 4 ? 0 : 2 * m.pitch;
    require(m.columns > 0 && m.columns <= m.pitch && m.pitch * sizeof(T) % ONE_BLK_SIZE == 0,
            "rLengthWithPadding must be whole blocks, and no less than a positive rLength");
    require(temp.GetSize() >= parameter_floats + 2 * m.pitch, kTooLittleTemp);
    const uint32_t most = least(m.rows, (temp.GetSize() - parameter_floats) / (2 * m.pitch));
    Adds(rstds, variances, eps, m.rows);
    barrier();
    Duplicate(temp, 1.0F, AlignUp(m.rows, kBlockFloats));
    barrier();
    Sqrt(rstds, rstds, m.rows);
    barrier();
    Div(rstds, temp, rstds, m.rows);
    barrier();
    const Floats parameters = temp[2 * most * m.pitch];
    const Floats scale = scales ? as_floats(parameters, gamma, m.columns) : Floats();
    const Floats shift =
        shifts ? as_floats(parameters[parameter_floats / 2], beta, m.columns) : Floats();
    for (uint32_t row = 0; row < m.rows; row += most)
      round(row, least(most, m.rows - row), temp[most * m.pitch], scale, shift);
  }

 private:
  void spread(const Floats& to, const Floats& values, uint32_t rows) const {
    for (uint32_t row = 0; row < rows; ++row) {
      const float value = values.GetValue(row);
      order<HardEvent::S_V>();
      Duplicate(to[row * m.pitch], value, m.pitch);
    }
    barrier();
  }

  void round(uint32_t first, uint32_t rows, const Floats& spare, const Floats& scale,
             const Floats& shift) const {
    const uint32_t count = rows * m.pitch;
    copy_as_floats(temp, x[first * m.pitch], count);
    order<HardEvent::V_S>();
    spread(spare, means[first], rows);
    Sub(temp, temp, spare, count);
    barrier();
    spread(spare, rstds[first], rows);
    Mul(temp, temp, spare, count);
    barrier();
    set_count(m.columns);
    for (uint32_t at = 0; at < count; at += m.pitch) {
      if (scales) {
        combine<Op::kMul>(temp[at], temp[at], scale, 1);
        barrier();
      }
      if (shifts) {
        combine<Op::kAdd>(temp[at], temp[at], shift, 1);
        barrier();
      }
    }
    if constexpr (sizeof(T) == 4) {
      Adds(y[first * m.pitch], temp, 0.0F, count);
    } else {
      narrow(y[first * m.pitch], temp, count);
    }
    barrier();
  }
};

}  // namespace tiletune::ascendc::lib::norm

namespace AscendC {

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;  // that of the NormalizePara
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};

constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
  return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}

inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct NormalizePara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd,
               const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const float epsilon, const NormalizePara& para,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  using namespace tiletune::ascendc::lib;
  static_assert(!config.isOnlyOutput, "Normalize does not support isOnlyOutput");

  const auto call = enter<norm::kNormalize, T>(site);
  require(config.reducePattern == ReducePattern::AR, "the config's reducePattern must be AR");
  require(config.aLength == -1 || config.aLength == int64_t{para.aLength},
          "the config's aLength must be -1 or that of the NormalizePara");
  if (uses_registers())
    return in_registers(
        {Function::kNormalize,
         {output, inputMean, inputVariance, outputRstd, inputX,
          config.isNoGamma ? Argument() : gamma, config.isNoBeta ? Argument() : beta, epsilon},
         para.rLength,
         para.aLength,
         para.rLengthWithPadding});
  require(config.aLength != 1, "only later chips take an aLength of 1 in the config");
  const norm::Matrix m{para.aLength, para.rLength, para.rLengthWithPadding};
  norm::Normalising<T, U>{output,
                          inputX,
                          inputMean,
                          outputRstd,
                          sharedTmpBuffer.ReinterpretCast<float>(),
                          m,
                          !config.isNoGamma,
                          !config.isNoBeta}
      .run(inputVariance, gamma, beta, epsilon);
  norm::restore_mask();
}

template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& outputRstd,
               const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
               const LocalTensor<T>& inputX, const LocalTensor<U>& gamma,
               const LocalTensor<U>& beta, const float epsilon, const NormalizePara& para,
               tiletune::emu::Site site = tiletune::emu::caller()) {
  Normalize<U, T, isReuseSource, config>(output, outputRstd, inputMean, inputVariance, inputX,
                                         gamma, beta, tiletune::ascendc::lib::stack_buffer(),
                                         epsilon, para, site);
}

}  // namespace AscendC
