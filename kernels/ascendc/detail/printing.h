// What a kernel prints goes to the host's stdout.
#pragma once

#include "kernels/ascendc/detail/masks.h"

namespace tiletune::ascendc {

template <class T>
T printable(T value) {
  return value;
}
template <class Format>
double printable(Float16<Format> value) {
  return value;
}

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

// A template, so that it and the C library's can both be in view.
template <class... Values>
void printf(const char* format, Values... values) {
  __builtin_printf(format, printable(values)..., 0);
}

template <class... Values>
void PRINTF(const char* format, Values... values) {
  api::printf(format, values...);
}

template <template <class> class Tensor, class T>
void DumpTensor(const Tensor<T>& tensor, uint32_t tag, uint32_t count, Site site = emu::caller()) {
  core().barrier(emu::Pipe::kScalar, site);
  __builtin_printf("DumpTensor %u on core %d:", tag, static_cast<int>(block_idx));
  for (uint32_t i = 0; i < count; ++i)
    __builtin_printf(" %g", static_cast<double>(tensor(i, site)));
  __builtin_printf("\n");
}

// The shape only lays out the vendor's text.
template <template <class> class Tensor, class T, class Shape, class = decltype(Shape::shapeDim)>
void DumpTensor(const Tensor<T>& tensor, uint32_t tag, uint32_t count, const Shape& /*shape*/,
                Site site = emu::caller()) {
  DumpTensor(tensor, tag, count, site);
}

}  // namespace tiletune::ascendc::api
