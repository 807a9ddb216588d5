// How the SoftMax family cuts its rows into rounds. Host code and kernels both work this out, by
// rules that are alike but not the same, so this header needs neither side.
#pragma once

#include "kernels/ascendc/lib/tilings.h"

namespace tiletune::ascendc::lib::softmax {

struct Extents {
  int64_t rows;
  int64_t pitch;  // of a row with its padding
  int64_t data_bytes;
  int64_t value_bytes = data_bytes;  // of a sum or a maximum
  bool in_registers = false;         // then a call has no rounds, and other sizes

  [[nodiscard]] constexpr bool is_narrow() const { return data_bytes == 2; }
  [[nodiscard]] constexpr int64_t block_values() const { return 32 / value_bytes; }
  [[nodiscard]] constexpr bool is_in_strips() const { return rows % 8 == 0 && pitch % 64 == 0; }
};

inline constexpr const char* kBasicBlockRule =
    "a basic block has a multiple of 8 rows, whose length is a multiple of 64 under 2048";
constexpr bool is_basic_block(int64_t rows, int64_t columns) {
  return Extents{rows, columns, 4}.is_in_strips() && columns < 2048;
}

inline constexpr const char* kFlashV3Rule =
    "it takes a multiple of 8 rows, whose length is a multiple of 64 from 512 on";
constexpr bool suits_flash_v3(int64_t rows, int64_t columns) {
  return Extents{rows, columns, 4}.is_in_strips() && columns >= 512;
}

// Whether a round's reduction takes over 255 repeats, which the vendor's kernels get wrong.
inline constexpr int64_t kLongestRow = 16895;
constexpr bool cuts_repeats(int64_t rows, int64_t columns) {
  return columns > kLongestRow || (rows > 255 && columns >= 128 && columns < 512);
}

// The floats of the temp buffer that each row of a round takes.

constexpr int64_t softmax_floats(Extents e) { return e.block_values() + e.pitch + 64; }
// Kernels know that f32 needs no copy of the row.
constexpr int64_t lean_floats(Extents e) {
  return softmax_floats(e) - (e.is_narrow() ? 0 : e.pitch);
}
constexpr int64_t flash_floats(Extents e, bool is_update) {
  return is_update ? 4 * e.block_values() + 2 * e.pitch : softmax_floats(e);
}
constexpr int64_t flash_v2_floats(Extents e) {
  return lean_floats(e) + (e.is_narrow() ? e.block_values() : 0);
}
constexpr int64_t flash_v2_block_floats(Extents e) {
  return lean_floats(e) + (e.pitch == 1024 ? 64 : 0);
}
constexpr int64_t flash_v3_floats(Extents e) { return 5 * e.block_values() + 2 * e.pitch + 64; }
constexpr int64_t grad_floats(Extents e, bool is_front) {
  if (e.is_narrow()) return 2 * e.block_values() + 3 * e.pitch + 64;
  return softmax_floats(e) + (is_front ? 0 : e.block_values());
}

// The rows of a round, which each step may lower. 0: there is no tiling.
class Split {
 public:
  constexpr Split(Extents whole, int64_t rows) : whole_(whole), rows_(rows) {}

  static constexpr Split within(Extents whole, int64_t row_floats, int64_t bytes) {
    const int64_t rows = bytes / 4 / row_floats;
    return {whole, rows < whole.rows ? rows : whole.rows};
  }

  // Unless it is all the rows, or less than one multiple.
  [[nodiscard]] constexpr Split in_multiples(int64_t of = 8) const {
    return {whole_, rows_ > of && rows_ < whole_.rows ? rows_ - rows_ % of : rows_};
  }
  // Until one instruction can serve a round.
  [[nodiscard]] constexpr Split halved() const {
    int64_t rows = rows_;
    while (rows * whole_.pitch >= 256 * 64) rows /= 2;
    return {whole_, rows};
  }
  // So that no shorter round is left over.
  [[nodiscard]] constexpr Split evened() const {
    if (!can_be_evened()) return *this;
    int64_t rows = rows_ - rows_ % 8;
    while (whole_.rows % rows != 0) rows -= 8;
    return {whole_, rows};
  }
  [[nodiscard]] constexpr Split as_basic_blocks() const {
    return can_be_evened() && whole_.is_in_strips() ? evened().halved() : *this;
  }

  [[nodiscard]] constexpr int64_t rows() const { return rows_; }

  // The fields of SoftMaxTiling in their order. Only the first `used_rows` get rounds.
  template <class Tiling = SoftMaxTiling, class Word = uint32_t>
  [[nodiscard]] constexpr Tiling tiling(int64_t used_rows) const {
    const auto all = static_cast<Word>(whole_.rows), pitch = static_cast<Word>(whole_.pitch);
    const auto block = static_cast<Word>(whole_.block_values());
    const auto rows = static_cast<Word>(rows_ < used_rows ? rows_ : used_rows);
    const Word rounds = rows == 0 ? 0 : static_cast<Word>(used_rows) / rows;
    const Word tail = rows == 0 ? 0 : static_cast<Word>(used_rows) % rows;
    return {all,    pitch, all * pitch,  all,         block, all * block,
            rows,   pitch, rows * pitch, rows,        block, rows * block,
            rounds, tail,  tail * pitch, tail * block};
  }
  template <class Tiling = SoftMaxTiling, class Word = uint32_t>
  [[nodiscard]] constexpr Tiling tiling() const {
    return tiling<Tiling, Word>(whole_.rows);
  }

 private:
  [[nodiscard]] constexpr bool can_be_evened() const { return rows_ > 8 && whole_.rows % 8 == 0; }

  Extents whole_;
  int64_t rows_;
};

struct FlashV2Options {
  bool is_basic_block = false;
  bool is_packed = false;  // SOFTMAX_OUTPUT_WITHOUT_BRC
  bool is_update = false;
};

// Packed values of each round must start on a block.
constexpr Split flash_v2_split(Extents e, FlashV2Options options, int64_t block_floats,
                               int64_t bytes) {
  const Split most = options.is_basic_block && e.is_in_strips()
                         ? Split::within(e, block_floats, bytes).as_basic_blocks()
                         : Split::within(e, flash_v2_floats(e), bytes);
  return most.in_multiples(options.is_packed && e.is_narrow() ? 16 : 8);
}

}  // namespace tiletune::ascendc::lib::softmax
