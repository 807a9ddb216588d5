// The kernel side of functions whose temp buffer holds copies of the input, and their usual forms.
#pragma once

#include "kernels/ascendc/lib/copy_counts.h"
#include "kernels/ascendc/lib/passes.h"

namespace tiletune::ascendc::lib {

template <class T, class Body>
void in_passes(const LocalTensor<uint8_t>& temp, uint32_t count, const Copies& copies,
               bool reuses_source, Body body) {
  in_passes<T>(temp, count, copies.of(sizeof(T), reuses_source) * sizeof(T),
               copies.bytes_for(count, sizeof(T), reuses_source), body);
}

}  // namespace tiletune::ascendc::lib

// Each of these stands in `namespace AscendC`, after Name(dst, src, sharedTmpBuffer, count, site),
// and declares other forms of it.
#define TILETUNE_FORM_WITHOUT_TEMP(Name)                                                   \
  template <class T, bool isReuseSource = false>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,          \
            tiletune::emu::Site site = tiletune::emu::caller()) {                          \
    Name<T, isReuseSource>(dst, src, tiletune::ascendc::lib::stack_buffer(), count, site); \
  }

#define TILETUNE_FORMS_WITHOUT_TEMP_OR_COUNT(Name)                          \
  TILETUNE_FORM_WITHOUT_TEMP(Name)                                          \
  template <class T, bool isReuseSource = false>                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,           \
            const LocalTensor<uint8_t>& sharedTmpBuffer,                    \
            tiletune::emu::Site site = tiletune::emu::caller()) {           \
    Name<T, isReuseSource>(dst, src, sharedTmpBuffer, src.GetSize(), site); \
  }                                                                         \
  template <class T, bool isReuseSource = false>                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,           \
            tiletune::emu::Site site = tiletune::emu::caller()) {           \
    Name<T, isReuseSource>(dst, src, src.GetSize(), site);                  \
  }
