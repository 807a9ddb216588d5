// AscendC::SwiGLU, GeGLU and ReGlu: src0 times an activation of src1.
#pragma once

#include "kernels/ascendc/lib/activation/steps.h"

namespace tiletune::ascendc::lib::activation {

inline constexpr Interface kSwiGlu{"SwiGLU", kHalfAndFloat, kHalfAndFloat,
                                   {},       kHalfAndFloat, "f32 in place only on v350"};
inline constexpr Interface kGeGlu{"GeGLU",       kHalfAndFloat,
                                  kHalfAndFloat, {},
                                  kHalfAndFloat, "The tanh form. f32 in place only on v350"};
inline constexpr Interface kReGlu{"ReGlu",
                                  kHalfAndFloat,
                                  {DType::kF16, DType::kBf16, DType::kF32},
                                  {},
                                  {DType::kF16, DType::kBf16, DType::kF32},
                                  "In f32, dst may be src0 only on v350"};

template <class T>
struct Gated {
  LocalTensor<T> dst, src0, src1;
  LocalTensor<uint8_t> temp;
  uint32_t count;

  // activate(y, x) works on floats, in y. f32 has no temp buffer, so there y is dst.
  template <class Activate>
  void run(const Copies& copies, Activate activate) const {
    if (sizeof(T) == 4) require_apart(dst, src0, count);
    in_counted_passes<T>(temp, count, copies, [&](const Pass& pass) {
      if constexpr (std::is_same_v<T, float>) {
        activate(dst, src1);
        step(Op::kMul, dst, src0, dst);
      } else {
        const Floats input = pass.slot(0), gate = pass.slot(1);
        convert(input, src1[pass.first]);
        activate(gate, input);
        convert(input, src0[pass.first]);
        step(Op::kMul, gate, input, gate);
        convert(dst[pass.first], gate);
      }
    });
  }
};

template <class T>
void swiglu(const Gated<T>& gated, float beta, Site site) {
  const auto call = enter<kSwiGlu, T>(site);
  if (uses_registers())
    return activate_in_registers(Function::kSwish, gated.dst, gated.src1, gated.count, DType::kF32,
                                 beta, gated.src0);
  if (sizeof(T) == 4) require_apart(gated.dst, gated.src1, gated.count);
  gated.run(kSwiGluCopies, [&](const Floats& y, const Floats& x) { swish(y, x, y, beta); });
}

template <class T>
void geglu(const Gated<T>& gated, Site site) {
  const auto call = enter<kGeGlu, T>(site);
  if (uses_registers())
    return in_registers({Function::kGelu, {gated.dst, gated.src1, gated.src0}, gated.count});
  if (sizeof(T) == 4) require_apart(gated.dst, gated.src1, gated.count);
  gated.run(kGeGluCopies, [](const Floats& y, const Floats& x) {
    gelu_exponent(y, x, -1);
    damp(y, x, y);
  });
}

template <class T>
void reglu(const Gated<T>& gated, Site site) {
  const auto call = enter<kReGlu, T>(site);
  if (uses_registers())
    return in_registers({Function::kRelu, {gated.dst, gated.src1, gated.src0}, gated.count});
  gated.run(kReGluCopies, [](const Floats& y, const Floats& x) { step(Op::kRelu, y, x); });
}

}  // namespace tiletune::ascendc::lib::activation

namespace AscendC {

// The vendor's takes no temporary for dst, nor in its shortest form for the sources.
template <class T, bool isReuseSource = false>
void SwiGLU(LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            const float& beta, const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
            tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::lib::activation::swiglu<T>({dst, src0, src1, sharedTmpBuffer, count}, beta,
                                                site);
}
template <class T, bool isReuseSource = false>
void SwiGLU(LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            const float& beta, const LocalTensor<uint8_t>& sharedTmpBuffer,
            tiletune::emu::Site site = tiletune::emu::caller()) {
  SwiGLU(dst, src0, src1, beta, sharedTmpBuffer, src0.GetSize(), site);
}
template <class T, bool isReuseSource = false>
void SwiGLU(LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            const float& beta, uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  SwiGLU(dst, src0, src1, beta, tiletune::ascendc::lib::stack_buffer(), count, site);
}
template <class T, bool isReuseSource = false>
void SwiGLU(LocalTensor<T>& dst, LocalTensor<T>& src0, LocalTensor<T>& src1, const float& beta,
            tiletune::emu::Site site = tiletune::emu::caller()) {
  SwiGLU(dst, src0, src1, beta, src0.GetSize(), site);
}

template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::lib::activation::geglu<T>({dst, src0, src1, sharedTmpBuffer, count}, site);
}
template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& sharedTmpBuffer,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  GeGLU(dst, src0, src1, sharedTmpBuffer, src0.GetSize(), site);
}
template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  GeGLU(dst, src0, src1, tiletune::ascendc::lib::stack_buffer(), count, site);
}
template <class T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  GeGLU(dst, src0, src1, src0.GetSize(), site);
}

template <class T, bool isReuseSource = false>
void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count,
           tiletune::emu::Site site = tiletune::emu::caller()) {
  tiletune::ascendc::lib::activation::reglu<T>({dst, src0, src1, sharedTmpBuffer, count}, site);
}
template <class T, bool isReuseSource = false>
void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           uint32_t count, tiletune::emu::Site site = tiletune::emu::caller()) {
  ReGlu(dst, src0, src1, tiletune::ascendc::lib::stack_buffer(), count, site);
}

}  // namespace AscendC
