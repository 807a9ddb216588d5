// The compiler's intrinsics take pointers where Ascend C takes tensors, and always use the mask
// that was set before. Their names are global, so they stand in `extern "C++"` blocks, by which
// kernels/user/compile/library_index.h finds them.
#pragma once

#include "kernels/ascendc/kernel_operator.h"

#define TILETUNE_SITE tiletune::emu::Site site = tiletune::emu::caller()

namespace tiletune::ascendc::raw {

using namespace AscendC;

// It ends with the buffer that it points into.
template <class T>
LocalTensor<T> at(const void* pointer) {
  return LocalTensor<T>(core().view_at(ub_offset_of(reinterpret_cast<uintptr_t>(pointer))));
}

template <class T>
using Same = typename std::enable_if<true, T>::type;

}  // namespace tiletune::ascendc::raw
