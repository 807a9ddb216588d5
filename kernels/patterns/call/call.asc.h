// The loop that a user would write around one call of the library: load a tile, call, store.
#pragma once

#include "kernels/ops/common/transfers.asc.h"
#include "kernels/patterns/call/call_tiling.h"

namespace tiletune::call {

using namespace AscendC;
using Bytes = LocalTensor<uint8_t>;

// One tile in UB. The rows of every tensor have one pitch, and those of inputs are padded with
// zeros.
struct Operands {
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;
  Bytes tensors[kMostTensors];
  Bytes temp;
  const Tiling* whole;
  bool is_tail;
};

// What an op's function is given. T is the type of the problem.
template <class T>
struct Call : Operands {
  template <class U = T>
  __aicore__ LocalTensor<U> in(uint32_t index) const {
    return tensors[index].template ReinterpretCast<U>();
  }
  template <class U = T>
  __aicore__ LocalTensor<U> out(uint32_t index = 0) const {
    return in<U>(whole->form.inputs + index);
  }

  __aicore__ float attribute(uint32_t index) const { return whole->dims.attributes[index]; }
  __aicore__ bool is_set(uint32_t index) const { return attribute(index) != 0; }
  __aicore__ bool reuses_source() const { return is_set(0); }

  template <class Struct>
  __aicore__ Struct tiling() const {
    return reinterpret_cast<const Struct&>(is_tail ? whole->tail_tiling : whole->full_tiling);
  }

  // For a function that reads an operand and then overwrites it.
  __aicore__ void start_with(uint32_t output, uint32_t input) const {
    DataCopy(out<uint16_t>(output), in<uint16_t>(input), in<uint16_t>(input).GetSize());
    PipeBarrier<PIPE_V>();
  }
};

// Where a tile's part of a tensor lies in global memory.
struct Piece {
  uint64_t tensor_elements;
  uint64_t first;
  asc::Rows rows;
};

class Loop {
 public:
  __aicore__ Loop(GM_ADDR const* tensors, const Tiling& tiling) : at_(tensors), t_(tiling) {
    pipe_.InitBuffer(inputs_, t_.buffers, t_.areas[kInput].bytes / t_.buffers);
    pipe_.InitBuffer(outputs_, t_.buffers, t_.areas[kOutput].bytes / t_.buffers);
    if (t_.areas[kShared].bytes != 0) pipe_.InitBuffer(shared_, t_.areas[kShared].bytes);
    // A function that needs no temp buffer still takes one.
    pipe_.InitBuffer(temp_, t_.temp_bytes == 0 ? kBlockBytes : t_.temp_bytes);
    call_.temp = temp_.Get<uint8_t>(t_.temp_bytes);
    call_.whole = &t_;
  }

  template <class Function>
  __aicore__ void run(const Function& function) {
    const uint64_t first = first_item(t_.deal, GetBlockIdx());
    for (uint64_t tile = first; tile < end_item(t_.deal, GetBlockIdx()); ++tile) {
      choose(tile);
      if (tile == first && t_.areas[kShared].bytes != 0) load_shared();
      Bytes loaded = inputs_.AllocTensor<uint8_t>();
      if (t_.pads_tail != 0 && units_ < t_.tile_units) clear(loaded);
      load(kInput, loaded);
      inputs_.EnQue(loaded);
      loaded = inputs_.DeQue<uint8_t>();
      clear_padding(kInput);
      Bytes results = outputs_.AllocTensor<uint8_t>();
      share_out(kOutput, results);
      if (t_.in_ub != 0) asc::begin_call();
      function(call_);
      if (t_.in_ub != 0) asc::end_call();
      inputs_.FreeTensor(loaded);
      outputs_.EnQue(results);
      results = outputs_.DeQue<uint8_t>();
      for (uint32_t i = t_.form.inputs; i < t_.form.tensors; ++i) copy(i);
      outputs_.FreeTensor(results);
    }
  }

 private:
  __aicore__ void choose(uint64_t tile) {
    const Dims& d = t_.dims;
    tile_ = tile;
    units_ = smaller(t_.tile_units, units_of(d) - tile * t_.tile_units);
    call_.is_tail = units_ < t_.tile_units && t_.pads_tail == 0;
    const uint32_t called = call_.is_tail ? units_ : t_.tile_units;
    call_.rows = cuts_rows(d) ? called : d.rows;
    call_.columns = cuts_rows(d) ? d.columns : called;
    call_.pitch = align_up(call_.columns, block_elements(d));
  }

  __aicore__ void share_out(AreaId area, const Bytes& buffer) {
    uint32_t offset = 0;
    for (uint32_t i = 0; i < t_.form.tensors; ++i) {
      if (area_of(t_, i) != area) continue;
      call_.tensors[i] = buffer[offset];
      call_.tensors[i].SetSize(bytes_in_ub(t_.form.extents[i], t_.form.element_bytes[i], call_.rows,
                                           pitch_of(t_, i, call_.pitch)));
      offset += full_bytes(t_, i);
    }
  }

  __aicore__ Piece piece_of(uint32_t tensor) const {
    const Dims& d = t_.dims;
    const uint64_t first = tile_ * t_.tile_units;
    const uint64_t row = cuts_rows(d) ? first : 0, column = cuts_rows(d) ? 0 : first;
    const uint32_t rows = cuts_rows(d) ? units_ : d.rows,
                   columns = cuts_rows(d) ? d.columns : units_;
    const uint32_t block = kBlockBytes / t_.form.element_bytes[tensor];
    switch (t_.form.extents[tensor]) {
      case kMatrix:
        return {d.rows * d.columns,
                row * d.columns + column,
                {rows, columns, call_.pitch, rows == 1 ? 0 : d.columns - columns}};
      case kPerRow:
        return {d.rows, row, {1, rows, AlignUp(rows, block)}};
      case kRowBlocks:
        return {d.rows * block, row * block, {rows, block, block}};
      case kLeading:
        return {d.rows * leading_columns(d),
                row * leading_columns(d),
                {rows, leading_columns(d), AlignUp(leading_columns(d), block)}};
      case kPerColumn:
        return {d.columns, column, {1, columns, call_.pitch}};
      default:
        return {1, 0, {1, 1, block}};
    }
  }

  // Copies need only the size of an element.
  template <class Word>
  __aicore__ void copy_as(uint32_t tensor) const {
    const Piece piece = piece_of(tensor);
    const LocalTensor<Word> local = call_.tensors[tensor].ReinterpretCast<Word>();
    const asc::Bounded<Word> global = asc::bind<Word>(at_[tensor], piece.tensor_elements);
    if (tensor >= t_.form.inputs) return asc::store(global[piece.first], local, piece.rows);
    const asc::Source<Word> source(global, is_shared(t_, tensor) ? 0 : t_.bypass);
    asc::load(local, source.for_tile(tile_)[piece.first], piece.rows);
  }
  __aicore__ void copy(uint32_t tensor) const {
    const uint32_t bytes = t_.form.element_bytes[tensor];
    bytes == 1   ? copy_as<uint8_t>(tensor)
    : bytes == 2 ? copy_as<uint16_t>(tensor)
                 : copy_as<uint32_t>(tensor);
  }

  __aicore__ void load(AreaId area, const Bytes& buffer) {
    share_out(area, buffer);
    for (uint32_t i = 0; i < t_.form.inputs; ++i) {
      if (area_of(t_, i) == area) copy(i);
    }
  }

  __aicore__ void load_shared() {
    load(kShared, shared_.Get<uint8_t>());
    asc::order<HardEvent::MTE2_V>();
    clear_padding(kShared);
  }

  __aicore__ static void clear(const Bytes& buffer) {
    PipeBarrier<PIPE_ALL>();
    Duplicate(buffer.ReinterpretCast<uint16_t>(), uint16_t{0}, buffer.GetSize() / 2);
    asc::order<HardEvent::V_MTE2>();
  }

  // A load zeroes the rest of a row's last block. v200's does not, and a tensor of a wider type
  // than the problem's may have one more block in its pitch.
  __aicore__ void clear_padding(AreaId area) const {
    for (uint32_t i = 0; i < t_.form.inputs && t_.dims.split != kElements; ++i) {
      const Extent extent = t_.form.extents[i];
      if (area_of(t_, i) != area || (extent != kMatrix && extent != kPerColumn)) continue;
      const asc::Rows rows = piece_of(i).rows;
      const uint32_t bytes = t_.form.element_bytes[i];
      const uint32_t end = align_up(rows.length, block_elements(t_.dims)) * bytes;
      const uint32_t start = align_up(rows.length * bytes, asc::pads_copies() ? kBlockBytes : 1);
      if (start == end) continue;
      const uint32_t block = start / kBlockBytes * kBlockBytes;
      uint64_t lanes[2] = {
          (uint64_t{1} << (end - block) / 2) - (uint64_t{1} << (start - block) / 2), 0};
      for (uint32_t row = 0; row < rows.count; ++row)
        Duplicate(call_.tensors[i][row * rows.pitch * bytes + block].ReinterpretCast<uint16_t>(),
                  uint16_t{0}, lanes, 1, 1, 8);
      PipeBarrier<PIPE_V>();
    }
  }

  GM_ADDR const* at_;
  const Tiling& t_;
  TPipe pipe_;
  TQue<TPosition::VECIN, 1> inputs_;
  TQue<TPosition::VECOUT, 1> outputs_;
  TBuf<TPosition::VECCALC> shared_, temp_;
  Operands call_;
  uint64_t tile_ = 0;
  uint32_t units_ = 0;  // that this tile really has
};

// `Function` is an op's struct, with `template <class T> static void run(const Call<T>&)`.
template <class Function, class T>
struct Typed {
  __aicore__ void operator()(const Operands& operands) const { Function::run(Call<T>{operands}); }
};

}  // namespace tiletune::call
