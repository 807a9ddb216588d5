// How an element-wise function works through its input, as much at a time as its temp buffer
// allows.
#pragma once

#include "kernels/ascendc/lib/helpers.h"

namespace tiletune::ascendc::lib {

// Elements [first, first + count) of the input, and the temp buffer that they may use.
struct Pass {
  uint32_t first;
  uint32_t count;
  uint32_t room;  // the elements of a full pass: whole blocks of the input's type
  LocalTensor<uint8_t> temp;

  // The temp buffer is cut into slots of `room` elements of U.
  template <class U = float>
  [[nodiscard]] LocalTensor<U> slot(uint32_t index) const {
    return temp[index * room * sizeof(U)].template ReinterpretCast<U>();
  }
};

// `bytes_each` is the temp space that an element needs. Beyond `most_bytes`, which is the maximum
// that the host's query gives for this count, the buffer is left alone.
template <class T, class Body>
void in_passes(const LocalTensor<uint8_t>& temp, uint32_t count, uint32_t bytes_each,
               int64_t most_bytes, Body body) {
  constexpr uint32_t kGrain = emu::kBlockBytes / sizeof(T);
  const int64_t usable = temp.GetSize() < most_bytes ? temp.GetSize() : most_bytes;
  const auto room =
      bytes_each == 0 ? count : static_cast<uint32_t>(usable / bytes_each / kGrain * kGrain);
  require(room > 0 || count == 0, "the temp buffer is too small; see `tiletune tmp-size`");
  for (uint32_t first = 0; first < count; first += room)
    body(Pass{first, count - first < room ? count - first : room, room, temp});
}

}  // namespace tiletune::ascendc::lib
