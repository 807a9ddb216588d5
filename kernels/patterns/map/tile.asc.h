// One tile of an element-wise op: from its inputs as they were loaded, through the formula, to its
// outputs as they will be stored.
#pragma once

#include "kernels/patterns/map/flat.asc.h"
#include "kernels/patterns/map/formula.asc.h"
#include "planner/patterns/map/map_tiling.h"

namespace tiletune::map {

// The 310P has no bf16, so its toolkit would not compile a cast of one, even in a branch never
// taken.
using Bf16 = Conditional<__NPU_ARCH__ == 2002, half, bfloat16_t>::type;

// What a tile of these rows needs of one input.
__aicore__ inline Rows rows_of(const Dims& d, uint32_t input, Rows tile) {
  const uint32_t rows = is_repeated(d, input, 1) ? 1 : tile.count;
  if (is_repeated(d, input, 0))
    return {1, rows, AlignUp(rows, kBlockBytes / bytes_of(d.types[input]))};
  return {rows, tile.length, tile.pitch, is_repeated(d, input, 1) ? 0 : tile.gap};
}

// It has the type of the tensors.
__aicore__ inline float rounded_scalar(const Dims& d) {
#if __NPU_ARCH__ != 2002  // which has no bf16
  if (promoted(d) == kBf16) return ToFloat(ToBfloat16(d.scalar));
#endif
  return promoted(d) == kF16 ? static_cast<float>(static_cast<half>(d.scalar)) : d.scalar;
}

// T is the working type.
template <class Formula, class T>
class TileWork {
  static constexpr bool kInFloats = IsSameType<T, float>::value;

 public:
  __aicore__ TileWork(const Tiling& t, const Ports& inputs, const Ports& outputs)
      : t_(t), inputs_(inputs), outputs_(outputs), overwritten_(overwritten_input(t.dims, t.form)) {
    for (uint32_t i = 0; i < Formula::kOutputs; ++i)
      output_types_[i] = output_type(t.dims, t.form, i);
  }

  __aicore__ void operator()(const Bytes& results, const Bytes& slot, Rows rows) {
    patch_ = {rows.count, rows.pitch};
    LocalTensor<T> spare = in_ub<T>(t_.areas[kResults]);
    for (uint32_t i = 0; i < Formula::kOutputs + Formula::kTemps; ++i) {
      const bool is_stored = i < Formula::kOutputs && !differs(output_types_[i]);
      written_[i] = is_stored ? outputs_.all[i].within<T>(results) : spare;
      if (!is_stored) spare = spare[tile_elements(t_)];
    }
    prepare_inputs(slot, rows);
    call_formula();
    if constexpr (kInFloats) narrow_outputs(results);
  }

 private:
  __aicore__ static bool differs(Type type) { return kInFloats && type != kF32; }

  __aicore__ void prepare_inputs(const Bytes& slot, Rows tile) {
    LocalTensor<T> spare = in_ub<T>(t_.areas[kWidened]);
    LocalTensor<T> table = in_ub<T>(t_.areas[kTables]);
    for (uint32_t i = 0; i < inputs_.count; ++i) {
      const Rows rows = rows_of(t_.dims, i, tile);
      LocalTensor<T> data = inputs_.all[i].within<T>(slot);
      if (differs(t_.dims.types[i])) {
        data = i == overwritten_ ? written_[0] : spare;
        if (i != overwritten_) spare = spare[slot_elements(t_, i)];
      }
      if constexpr (kInFloats) fill_floats(data, slot, i, rows);
      const bool has_one_row = is_repeated(t_.dims, i, 1);
      if (is_repeated(t_.dims, i, 0)) {
        make_table(table, data, rows.length);
        barrier();
        read_[i] = {{table, 0, has_one_row ? 0U : 1U}};
        table = table[table_bytes(t_) / sizeof(T)];
      } else {
        read_[i] = {has_one_row ? same_for_each_row(data) : row_by_row(data, rows.pitch)};
      }
    }
  }

  __aicore__ void fill_floats(const Floats& to, const Bytes& slot, uint32_t input,
                              Rows rows) const {
    const Port& port = inputs_.all[input];
    const uint32_t loaded = AlignUp(rows.length, kBlockFloats);
    if (t_.dims.types[input] == kF16) {
      widen(to, port.within<half>(slot), rows.count * rows.pitch);
    } else if (t_.dims.types[input] == kBf16) {
      widen(to, port.within<Bf16>(slot), rows.count * rows.pitch);
    } else if (loaded < rows.pitch) {
      zero_padding(to, {rows.count, loaded, rows.pitch});  // a narrower type has set the pitch
    } else {
      return;
    }
    barrier();
  }

  __aicore__ void narrow_outputs(const Bytes& results) const {
    for (uint32_t i = 0; i < Formula::kOutputs; ++i) {
      if (output_types_[i] == kF32) continue;
      barrier();
      output_types_[i] == kF16
          ? narrow(outputs_.all[i].within<half>(results), written_[i], patch_.lanes())
          : narrow(outputs_.all[i].within<Bf16>(results), written_[i], patch_.lanes());
    }
  }

  __aicore__ Result<T> result(uint32_t index) {
    return {{row_by_row(written_[index], patch_.pitch)}, patch_};
  }

  // Gathers the arguments one at a time.
  template <class... Given>
  __aicore__ void call_formula(const Given&... given) {
    constexpr uint32_t kAt = sizeof...(Given);
    constexpr uint32_t kInputsEnd = Formula::kOutputs + Formula::kInputs;
    constexpr uint32_t kAttributesEnd = kInputsEnd + Formula::kAttributes;
    if constexpr (kAt < Formula::kOutputs) {
      call_formula(given..., result(kAt));
    } else if constexpr (kAt < kInputsEnd) {
      if constexpr (Formula::kTakesScalar && kAt + 1 == kInputsEnd) {
        if (t_.dims.has_scalar != 0)
          return call_formula(given..., static_cast<T>(rounded_scalar(t_.dims)));
      }
      call_formula(given..., read_[kAt - Formula::kOutputs]);
    } else if constexpr (kAt < kAttributesEnd) {
      call_formula(given..., static_cast<T>(t_.dims.attributes[kAt - kInputsEnd]));
    } else if constexpr (kAt < kAttributesEnd + Formula::kTemps) {
      call_formula(given..., result(Formula::kOutputs + kAt - kAttributesEnd));
    } else {
      Formula::compute(given...);
    }
  }

  const Tiling& t_;
  const Ports& inputs_;
  const Ports& outputs_;
  uint32_t overwritten_;
  Type output_types_[Formula::kOutputs];
  Patch patch_{};
  Lanes<T> read_[Formula::kInputs];
  LocalTensor<T> written_[Formula::kOutputs + Formula::kTemps];
};

}  // namespace tiletune::map
