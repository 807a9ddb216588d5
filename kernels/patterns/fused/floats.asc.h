// The steps of a fused kernel on the vector unit, in f32.
//
// A kernel's body is a list of calls of these. Each works on all lanes of the place that it writes:
// a tile, the groups of a tile, or one number.
#pragma once

#include "kernels/patterns/fused/lanes.asc.h"
#include "kernels/patterns/fused/sharing.asc.h"

namespace tiletune::fused {

class Sweep;

class InFloats {
  friend class Sweep;
  using View = Operand<float>;

 public:
  // Before the first load, since it may clear the slots.
  __aicore__ explicit InFloats(const Scene& scene) : scene_(scene), t_(scene.t) {
    if (t_.clears != 0) {
      clear({0, t_.areas[kGroups].at + t_.form.groups * group_bytes(t_)});
      clear({t_.areas[kOutputs].at, end_of(t_.areas) - t_.areas[kOutputs].at});
      order<HardEvent::V_MTE2>();
    } else if (t_.form.groups != 0) {
      clear({t_.areas[kGroups].at, t_.form.groups * group_bytes(t_)});
    }
    clear(t_.areas[kTotals]);
    if (ramp_lanes(t_) != 0) make_ramp(in_ub<float>(t_.areas[kViews]), ramp_lanes(t_), 1, 0);
    if (t_.form.pairs != 0)
      make_ramp(in_ub<int32_t>(t_.areas[kPartners]), t_.areas[kPartners].bytes / 4, 4, 1);
    for (uint32_t port = 0, at = 4 * ramp_lanes(t_); port < t_.form.inputs;
         at += view_bytes(t_, port++))
      view_at_[port] = at / 4;
    for (uint32_t port = 0; port < t_.form.inputs; ++port) {
      if (is_folded(t_.dims, port) && t_.form.ports[port].due != 0)
        make_unfolding(unfolding(port).ReinterpretCast<int32_t>(), t_.pitch,
                       layout_at(t_.dims, port),
                       is_taken_raw(t_, port) ? bits_of(t_.form.ports[port].type) / 8 : 4);
    }
  }

  template <class Body>
  __aicore__ void run(const Body& body, Phases phases) {
    phases_ = phases;
    body(*this);
  }
  __aicore__ const Scene& scene() const { return scene_; }
  __aicore__ bool is_due(Phases phases) const { return (phases_ & phases) != 0; }

  __aicore__ void attribute(Value to, uint32_t index) {
    numbers_[to.index] = t_.dims.attributes[index];
  }
  __aicore__ void count(Value to) {
    numbers_[to.index] =
        static_cast<float>(static_cast<int64_t>(elements_of(t_.dims, t_.dims.reduced)));
  }

  template <class T>
  __aicore__ void load_number(Value to, uint32_t port) {
    numbers_[to.index] = first_as_float<T>(scene_.traffic, port);
  }

  // An input that repeats is read where it lies, unless it `must_be_full`.
  template <class T>
  __aicore__ void load(Value to, uint32_t port, bool must_be_full, Value spare = none()) {
    const Rows rows = scene_.traffic.rows_of(port, scene_.spot);
    if (to.place == Place::kGroup) return convert<T>(written(to), port, spare, rows);
    if (fills_tiles(t_, port)) {
      if constexpr (kIs<T, float>)
        return set_view(to, row_by_row(loaded(port).ReinterpretCast<float>(), rows.pitch));
      return convert<T>(written(to), port, spare, rows);
    }
    Floats room = in_ub<float>(t_.areas[kViews]), data = room;
    if (view_bytes(t_, port) != 0) data = room = room[view_at_[port]];
    if constexpr (kIs<T, float>) {
      data = loaded(port).ReinterpretCast<float>();
    } else {
      convert<T>(data, port, spare, rows);
    }
    View view = same_for_each_row(data);
    if (!varies_by_column(t_, port)) {
      view = {room[kIs<T, float> ? 0 : port_lanes(t_, port)], 0, varies_by_row(t_, port) ? 1U : 0U};
      separate();
      make_table(view.data, data, rows.length);
    }
    if (is_folded(t_.dims, port)) {
      const uint32_t pitch = scene_.spot.pitch;
      const Floats whole = unfolding(port)[t_.pitch];
      separate();
      unfold(whole, data, rows, pitch, unfolding(port).template ReinterpretCast<uint32_t>());
      view = varies_by_row(t_, port) ? row_by_row(whole, pitch) : same_for_each_row(whole);
    }
    if (must_be_full) return spread_over(to, view);
    set_view(to, view);
  }

  template <class T>
  __aicore__ void store(uint32_t port, Value from, Value spare = none()) {
    separate();
    from_floats<T>(scene_.traffic.within(scene_.outputs, port), view(from).data, at(spare),
                   from.place == Place::kGroup ? groups() : lanes(from));
  }

  template <Arithmetic kOp>
  __aicore__ void compute(Value to, Value x, Value spare = none()) {
    if (to.place != Place::kNumber) {
      const Floats from = full(to, x);
      return unary<kOp>(written(to), from, lanes(to));
    }
    const float number = number_of(x);
    if (kOp == Arithmetic::kAbs) return void(numbers_[to.index] = number < 0 ? -number : number);
    fill(at(spare), number, kBlockFloats);
    unary<kOp>(at(spare), at(spare), kBlockFloats);
    order<HardEvent::V_S>();
    numbers_[to.index] = at(spare).GetValue(0);
  }

  template <Arithmetic kOp>
  __aicore__ void combine(Value to, Value a, Value b) {
    if (to.place == Place::kNumber)
      return void(numbers_[to.index] = of_numbers<kOp>(number_of(a), number_of(b)));
    if (is_number(b.place)) {
      const Floats from = full(to, a);
      return with_number<kOp>(written(to), from, number_of(b), lanes(to));
    }
    const View left = view(a), right = view(b);
    separate();
    if (is_full(left, to) && is_full(right, to))
      return of_tensors<kOp>(written(to), left.data, right.data, lanes(to));
    sweep<kRowOp<kOp>>(to, left, right);
  }

  // Only `b` and one of the choices may be numbers, unless all are.
  __aicore__ void select(Value to, Relation relation, Value a, Value b, Value if_so, Value if_not) {
    if (to.place == Place::kNumber)
      return void(numbers_[to.index] =
                      number_of(holds(relation, number_of(a), number_of(b)) ? if_so : if_not));
    const Bytes mask = in_ub<uint8_t>(t_.areas[kMask]);
    const uint32_t count = lanes(to), compared = AlignUp(count, kRepeatFloats);
    separate();
    is_number(b.place)
        ? CompareScalar(mask, view(a).data, number_of(b), mode_of(relation), compared)
        : Compare(mask, view(a).data, view(b).data, mode_of(relation), compared);
    barrier();
    const bool swaps = is_number(if_so.place);
    if (swaps) {
      Not(mask.ReinterpretCast<uint16_t>(), mask.ReinterpretCast<uint16_t>(), compared / 16);
      barrier();
    }
    const Floats first = view(swaps ? if_not : if_so).data;
    const Value second = swaps ? if_so : if_not;
    if (is_number(second.place))
      return Select(written(to), mask, first, number_of(second), SELMODE::VSEL_TENSOR_SCALAR_MODE,
                    count);
    const Floats other = view(second).data;
    Select(written(to), mask, first, other, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
  }

  __aicore__ void spread(Value to, Value from) {
    if (is_number(from.place)) return fill(written(to), number_of(from), lanes(to));
    if (to.place != Place::kTable) return spread_over(to, view(from));
    tables_[to.index] = from.index;
    if (runs_down(t_.dims)) return;
    separate();
    make_table(at(to), at(from), groups());
  }

  __aicore__ void partner(Value to, Value x, bool turns) {
    separate();
    swap_pairs(written(to), view(x).data, lanes(to), t_.areas[kPartners], turns);
  }

  template <Arithmetic kOp>
  __aicore__ void reduce(Value to, Value x) {
    const Floats scratch = in_ub<float>(t_.areas[kFolds]);
    const Spot& spot = scene_.spot;
    const Matrix m{spot.rows, spot.columns, spot.pitch};
    separate();
    if (runs_down(t_.dims))
      return fold_down<kRowOp<kOp>>(at(to), scene_.starts_pass, view(x).data, m, scratch);
    const Floats own = scene_.starts_pass ? at(to) : scratch;
    reduce_rows<kRowOp<kOp>>(own, view(x).data, m, scratch[group_lanes(t_)]);
    if (scene_.starts_pass) return;
    barrier();
    of_tensors<kOp>(at(to), at(to), own, groups());
  }

  template <Arithmetic kOp>
  __aicore__ void merge(Value statistic, uint32_t reduction) {
    if (t_.parts == 1) return;
    merge_parts<kRowOp<kOp>>(scene_, at(statistic), AlignUp(groups(), kBlockFloats), reduction,
                             is_due(before_pass(t_.form.passes)));
  }

  __aicore__ void add_to_total(uint32_t total, Value x) {
    const Spot& spot = scene_.spot;
    separate();
    fold_down<RowOp::kAdd>(totals_of(t_, total)[spot.chunk * t_.pitch], false, view(x).data,
                           {spot.rows, spot.pitch, spot.pitch}, in_ub<float>(t_.areas[kFolds]));
  }

 private:
  template <Arithmetic kOp>
  static constexpr RowOp kRowOp = static_cast<RowOp>(kOp);

  // Each instruction may read what the one before it wrote.
  __aicore__ void separate() {
    if (has_begun_) barrier();
    has_begun_ = true;
  }
  __aicore__ void fill(const Floats& to, float number, uint32_t count) {
    separate();
    Duplicate(to, number, count);
  }
  __aicore__ void clear(Area area) {
    if (area.bytes != 0) Duplicate(in_ub<float>(area), 0.0F, area.bytes / 4);
    has_begun_ = has_begun_ || area.bytes != 0;
  }

  __aicore__ Bytes loaded(uint32_t port) const {
    return scene_.traffic.within(scene_.inputs, port);
  }

  // The offsets of a folded port, after its widened rows. The rows that they gather follow.
  __aicore__ Floats unfolding(uint32_t port) const {
    const uint32_t widened = t_.form.ports[port].type == kF32 ? 0 : port_lanes(t_, port);
    return in_ub<float>(t_.areas[kViews])[view_at_[port] + widened];
  }

  template <class T>
  __aicore__ void convert(const Floats& to, uint32_t port, Value spare, Rows rows) {
    const uint32_t pitch = AlignUp(rows.pitch, kBlockFloats);
    separate();
    if constexpr (kIs<T, Index>) {
      const int64_t first = offset_of(t_, port, scene_.spot), between = rows.length + rows.gap;
      for (uint32_t row = 0; row < rows.count; ++row)
        Adds(to[row * pitch], in_ub<float>(t_.areas[kViews]),
             static_cast<float>(first + row * between), pitch);
    } else {
      to_floats<T>(to, loaded(port), at(spare), rows.count * pitch);
    }
  }

  __aicore__ uint32_t groups() const {
    return runs_down(t_.dims) ? scene_.spot.pitch : scene_.spot.rows;
  }
  __aicore__ uint32_t lanes(Value x) const {
    return x.place == Place::kBlock   ? kBlockFloats
           : x.place == Place::kGroup ? groups()
                                      : scene_.spot.rows * scene_.spot.pitch;
  }
  __aicore__ float number_of(Value x) const {
    return x.place == Place::kConstant ? x.number : numbers_[x.index];
  }

  // A value's own room.
  __aicore__ Floats at(Value x) const {
    const uint64_t blocks = t_.areas[kGroups].at + t_.form.groups * group_bytes(t_);
    const uint64_t tables = blocks + t_.form.blocks * kBlockBytes;
    switch (x.place) {
      case Place::kTile:
        return in_ub<float>({x.index * tile_bytes(t_), tile_bytes(t_)});
      case Place::kGroup:
        return in_ub<float>({t_.areas[kGroups].at + x.index * group_bytes(t_), group_bytes(t_)});
      case Place::kBlock:
        return in_ub<float>({blocks + x.index * kBlockBytes, kBlockBytes});
      case Place::kTable:
        return in_ub<float>({tables + x.index * (table_bytes(t_) + kBlockBytes), table_bytes(t_)});
      case Place::kOutput:
        return scene_.traffic.within(scene_.outputs, x.index).ReinterpretCast<float>();
      default:
        return Floats();
    }
  }
  // The same, for a step that fills it.
  __aicore__ Floats written(Value to) {
    const Floats room = at(to);
    if (to.place == Place::kTile) tiles_[to.index] = row_by_row(room, scene_.spot.pitch);
    return room;
  }
  __aicore__ void set_view(Value to, const View& view) {
    (to.place == Place::kInput ? inputs_ : tiles_)[to.index] = view;
  }

  __aicore__ View view(Value x) const {
    switch (x.place) {
      case Place::kTile:
        return tiles_[x.index];
      case Place::kInput:
        return inputs_[x.index];
      case Place::kBlock:
        return {at(x), 0, 0};
      case Place::kTable:
        return runs_down(t_.dims) ? same_for_each_row(at(group(tables_[x.index])))
                                  : one_for_each_row(at(x));
      default:
        return row_by_row(at(x), scene_.spot.pitch);
    }
  }
  __aicore__ bool is_full(const View& x, Value like) const {
    return x.along_row == 1 &&
           (like.place == Place::kGroup || x.between_rows != 0 || scene_.spot.rows == 1);
  }

  // Where nothing depends on the row, a tile is one long row.
  template <RowOp kOp>
  __aicore__ void sweep(Value to, const View& a, const View& b) {
    const auto is_flat = [&](const View& x) __aicore__ {
      return is_full(x, to) || (x.along_row == 0 && x.between_rows == 0);
    };
    if (is_flat(a) && is_flat(b))
      return asc::combine<kOp>(written(to), a, b, 1, AlignUp(lanes(to), kBlockFloats));
    const uint32_t rows = scene_.spot.rows, pitch = scene_.spot.pitch;
    is_narrow(rows, pitch)
        ? combine_block_columns<kOp>(row_by_row(written(to), pitch), a, b, rows, pitch)
        : asc::combine<kOp>(written(to), a, b, rows, pitch);
  }
  // By Max, as v200 has no Copy.
  __aicore__ void spread_over(Value to, View x) {
    separate();
    sweep<RowOp::kMax>(to, x, x);
  }
  // Where x has a lane for each element, which may be the room of `to`.
  __aicore__ Floats full(Value to, Value x) {
    if (is_full(view(x), to)) return view(x).data;
    spread_over(to, view(x));
    return at(to);
  }

  template <Arithmetic kOp>
  __aicore__ void unary(const Floats& to, const Floats& x, int32_t count) {
    separate();
    if constexpr (kOp == Arithmetic::kAbs) Abs(to, x, count);
    if constexpr (kOp == Arithmetic::kExp) Exp(to, x, count);
    if constexpr (kOp == Arithmetic::kLn) Ln(to, x, count);
    if constexpr (kOp == Arithmetic::kSqrt) Sqrt(to, x, count);
  }
  template <Arithmetic kOp>
  __aicore__ void with_number(const Floats& to, const Floats& a, float b, int32_t count) {
    separate();
    if constexpr (kOp == Arithmetic::kAdd) Adds(to, a, b, count);
    if constexpr (kOp == Arithmetic::kMul) Muls(to, a, b, count);
    if constexpr (kOp == Arithmetic::kMax) Maxs(to, a, b, count);
    if constexpr (kOp == Arithmetic::kMin) Mins(to, a, b, count);
  }
  template <Arithmetic kOp>
  __aicore__ static void of_tensors(const Floats& to, const Floats& a, const Floats& b,
                                    int32_t count) {
    if constexpr (kOp == Arithmetic::kAdd) Add(to, a, b, count);
    if constexpr (kOp == Arithmetic::kSub) Sub(to, a, b, count);
    if constexpr (kOp == Arithmetic::kMul) Mul(to, a, b, count);
    if constexpr (kOp == Arithmetic::kDiv) Div(to, a, b, count);
    if constexpr (kOp == Arithmetic::kMax) Max(to, a, b, count);
    if constexpr (kOp == Arithmetic::kMin) Min(to, a, b, count);
  }

  __aicore__ static CMPMODE mode_of(Relation relation) {
    const CMPMODE modes[] = {CMPMODE::LT, CMPMODE::LE, CMPMODE::GT, CMPMODE::GE, CMPMODE::EQ};
    return modes[static_cast<uint32_t>(relation)];
  }

  const Scene& scene_;
  const Tiling& t_;
  Phases phases_ = 0;
  bool has_begun_ = false;
  float numbers_[kMostValues];
  View tiles_[kMostValues];
  View inputs_[kMostValues];
  uint32_t tables_[kMostValues];  // the group that each stands for
  uint32_t view_at_[kMostPorts];
};

}  // namespace tiletune::fused
