// The four ways in which registers go through a tile. A walk takes it in groups of rows, and each
// group in steps that fill its registers once.
//
//   SideBySide  each register has a row of its own, and a step is the next 64 elements of each
//   Segments    the registers share one long row
//   Columns     over a middle axis: each lane has a row, and a step is the next line
//   Gathered    the same for short rows along the last axis, which would leave most lanes idle
//
// Only the last step can have lanes beyond the row's end. They are loaded all the same, since an
// aligned load takes no mask, so a tiling leaves kOverreadBytes of UB free at the top.
#pragma once

#include "kernels/patterns/rows/register_steps.asc.h"

#ifdef TILETUNE_REGISTERS

namespace tiletune::rows {

// For rows that start on blocks.
template <class T>
struct Padded {
  using Element = T;

  __simd_callee__ static void load(Vector& to, __ubuf__ T* from, Mask& all) {
    load_floats(to, from, all);
  }
  __simd_callee__ static void store(__ubuf__ T* to, Vector& from, Mask& mask, uint32_t /*count*/) {
    store_floats(to, from, mask);
  }
};

// For rows that lie end to end. An unaligned access cannot spread narrow elements on its way.
template <class T>
struct Packed {
  using Element = T;

  __simd_callee__ static void load(Vector& to, __ubuf__ T* from, Mask& all) {
    if constexpr (sizeof(T) == 4) {
      Reg::Load(to, from);
    } else {
      Reg::RegTensor<T> dense, spread;
      Reg::Load(dense, from);
      Reg::UnPack((Reg::RegTensor<uint32_t>&)spread, (Reg::RegTensor<uint16_t>&)dense);
      Reg::Cast<float, T, kWidened>(to, spread, all);
    }
  }
  __simd_callee__ static void store(__ubuf__ T* to, Vector& from, Mask& mask, uint32_t count) {
    if constexpr (sizeof(T) == 4) {
      Reg::Store(to, from, count);
    } else {
      Reg::RegTensor<T> spread, dense;
      Reg::Cast<T, float, kNarrowed>(spread, from, mask);
      Reg::Pack((Reg::RegTensor<uint16_t>&)dense, (Reg::RegTensor<uint32_t>&)spread);
      Reg::Store(to, dense, count);
    }
  }
};

// A tile, within a vector function.
template <class T>
struct Place {
  __ubuf__ T* y;
  __ubuf__ T* x;
  __ubuf__ T* parameters;
  uint32_t rows;
  uint32_t length;
  uint32_t pitch;  // between rows, or over a middle axis between lines
  uint32_t parameter_pitch;
};

// Leaves the sum or the maximum of all lanes in each of them.
template <Reg::ReduceType kType, uint32_t... k>
__simd_callee__ inline void reduce_lanes(Vectors<k...>& v, Mask& mask) {
  (Reg::Reduce<kType>(v[k], v[k], mask), ...);
  (Reg::Duplicate(v[k], v[k], v.all), ...);
}

template <class Access, uint32_t... k>
class SideBySide {
 public:
  using T = typename Access::Element;
  using V = Vectors<k...>;
  using Parameter = OneVector;
  static constexpr uint32_t kGroupRows = sizeof...(k);

  __simd_callee__ explicit SideBySide(const Place<T>& place)
      : last_step((place.length - 1) / kVectorFloats),
        p_(place),
        last_lanes_(place.length - last_step * kVectorFloats),
        head_(first_lanes(place.length)),
        tail_(first_lanes(last_lanes_)) {}

  __simd_callee__ void begin(uint16_t group) { row_ = group * kGroupRows; }

  __simd_callee__ void load(V& v, uint16_t step) {
    (Access::load(v[k], p_.x + at(k, step), v.all), ...);
  }
  __simd_callee__ void load_parameter(Parameter& to, uint32_t which, uint16_t step) {
    load_floats(to[0], p_.parameters + which * p_.parameter_pitch + step * kVectorFloats, to.all);
  }
  __simd_callee__ void store(V& v, uint16_t step) {
    (Access::store(p_.y + at(k, step), v[k], v.all, kVectorFloats), ...);
  }
  __simd_callee__ void store_last(V& v) {
    (Access::store(p_.y + at(k, last_step), v[k], tail_, last_lanes_), ...);
  }

  // Puts `neutral` into the lanes of the last step that lie beyond the row.
  __simd_callee__ void trim(V& v, float neutral) {
    Vector filler;
    Reg::Duplicate(filler, neutral);
    (Reg::Select(v[k], v[k], filler, tail_), ...);
  }
  // From what each lane has collected to the statistic of its row.
  template <Reg::ReduceType kType>
  __simd_callee__ void total(V& v) {
    reduce_lanes<kType>(v, v.all);
  }
  // From the first step to the mean of its first 64 elements, of which each is `share`.
  __simd_callee__ void average_head(V& v, float share) {
    reduce_lanes<Reg::ReduceType::SUM>(v, head_);
    v *= share;
  }

  // A table has a float for each row.
  __simd_callee__ void load_statistic(V& v, __ubuf__ float* table) {
    (Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(v[k], table + row_ + k), ...);
  }
  __simd_callee__ void store_statistic(__ubuf__ float* table, V& v) {
    (Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(table + row_ + k, v[k], v.all),
     ...);
  }

  const uint16_t last_step;

 private:
  __simd_callee__ uint32_t at(uint32_t member, uint16_t step) const {
    return (row_ + member) * p_.pitch + step * kVectorFloats;
  }

  Place<T> p_;
  uint32_t last_lanes_;
  uint32_t row_ = 0;
  Mask head_, tail_;
};

template <class Access, uint32_t... k>
class Segments {
 public:
  using T = typename Access::Element;
  using V = Vectors<k...>;
  using Parameter = V;
  static constexpr uint32_t kGroupRows = 1;
  static constexpr uint32_t kStepElements = sizeof...(k) * kVectorFloats;

  __simd_callee__ explicit Segments(const Place<T>& place)
      : last_step((place.length - 1) / kStepElements), p_(place), head_(first_lanes(place.length)) {
    uint32_t left = place.length - last_step * kStepElements;
    ((tails_[k] = Reg::UpdateMask<float>(left)), ...);
  }

  __simd_callee__ void begin(uint16_t group) { row_ = group; }

  __simd_callee__ void load(V& v, uint16_t step) {
    (load_floats(v[k], p_.x + row_ * p_.pitch + at(k, step), v.all), ...);
  }
  __simd_callee__ void load_parameter(Parameter& to, uint32_t which, uint16_t step) {
    (load_floats(to[k], p_.parameters + which * p_.parameter_pitch + at(k, step), to.all), ...);
  }
  __simd_callee__ void store(V& v, uint16_t step) {
    (store_floats(p_.y + row_ * p_.pitch + at(k, step), v[k], v.all), ...);
  }
  __simd_callee__ void store_last(V& v) {
    (store_floats(p_.y + row_ * p_.pitch + at(k, last_step), v[k], tails_[k]), ...);
  }

  __simd_callee__ void trim(V& v, float neutral) {
    Vector filler;
    Reg::Duplicate(filler, neutral);
    (Reg::Select(v[k], v[k], filler, tails_[k]), ...);
  }
  template <Reg::ReduceType kType>
  __simd_callee__ void total(V& v) {
    OneVector joined(v.all);
    joined = v;
    (join<kType, k>(joined[0], v), ...);
    reduce_lanes<kType>(joined, v.all);
    v = joined;
  }
  __simd_callee__ void average_head(V& v, float share) {
    OneVector head(v.all);
    head = v;
    reduce_lanes<Reg::ReduceType::SUM>(head, head_);
    head *= share;
    v = head;
  }

  __simd_callee__ void load_statistic(V& v, __ubuf__ float* table) {
    (Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(v[k], table + row_), ...);
  }
  __simd_callee__ void store_statistic(__ubuf__ float* table, V& v) {
    Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(table + row_, v[0], v.all);
  }

  const uint16_t last_step;

 private:
  __simd_callee__ static uint32_t at(uint32_t member, uint16_t step) {
    return step * kStepElements + member * kVectorFloats;
  }
  template <Reg::ReduceType kType, uint32_t kMember>
  __simd_callee__ static void join(Vector& to, V& v) {
    if constexpr (kMember != 0 && kType == Reg::ReduceType::SUM)
      Reg::Add(to, to, v[kMember], v.all);
    if constexpr (kMember != 0 && kType == Reg::ReduceType::MAX)
      Reg::Max(to, to, v[kMember], v.all);
  }

  Place<T> p_;
  uint32_t row_ = 0;
  Mask head_, tails_[sizeof...(k)];
};

// Where each lane has a row of its own, there is no tail to trim and nothing to add up.
template <uint32_t... k>
class LaneForEachRow {
 public:
  using V = Vectors<k...>;
  static constexpr uint32_t kGroupRows = sizeof...(k) * kVectorFloats;

  __simd_callee__ LaneForEachRow(uint32_t rows, uint32_t length)
      : last_step(length - 1), rows_left_(rows) {}

  __simd_callee__ void begin(uint16_t group) {
    row_ = group * kGroupRows;
    ((masks_[k] = Reg::UpdateMask<float>(rows_left_)), ...);
  }

  __simd_callee__ void trim(V& /*v*/, float /*neutral*/) {}
  template <Reg::ReduceType kType>
  __simd_callee__ void total(V& /*v*/) {}
  __simd_callee__ void average_head(V& /*v*/, float /*share*/) {}

  __simd_callee__ void load_statistic(V& v, __ubuf__ float* table) {
    (Reg::LoadAlign(v[k], table + first_row(k)), ...);
  }
  __simd_callee__ void store_statistic(__ubuf__ float* table, V& v) {
    (Reg::StoreAlign(table + first_row(k), v[k], masks_[k]), ...);
  }

  const uint16_t last_step;

 protected:
  __simd_callee__ uint32_t first_row(uint32_t member) const {
    return row_ + member * kVectorFloats;
  }

  Mask masks_[sizeof...(k)];

 private:
  uint32_t rows_left_;
  uint32_t row_ = 0;
};

template <class Access, uint32_t... k>
class Columns : public LaneForEachRow<k...> {
 public:
  using T = typename Access::Element;
  using V = Vectors<k...>;

  __simd_callee__ explicit Columns(const Place<T>& place)
      : LaneForEachRow<k...>(place.rows, place.length), p_(place) {}

  __simd_callee__ void load(V& v, uint16_t step) {
    (load_floats(v[k], p_.x + step * p_.pitch + this->first_row(k), v.all), ...);
  }
  __simd_callee__ void store(V& v, uint16_t step) {
    (store_floats(p_.y + step * p_.pitch + this->first_row(k), v[k], this->masks_[k]), ...);
  }
  __simd_callee__ void store_last(V& v) { store(v, this->last_step); }

 private:
  Place<T> p_;
};

// A narrow element has an index of 16 bits. That is the low half of a lane, where a cast expects
// the element, and a mask of floats leaves the high halves out.
template <class Access, uint32_t... k>
class Gathered : public LaneForEachRow<k...> {
 public:
  using T = typename Access::Element;
  using V = Vectors<k...>;
  using Parameter = OneVector;

  __simd_callee__ explicit Gathered(const Place<T>& place)
      : LaneForEachRow<k...>(place.rows, place.length), p_(place) {
    Mask all = Reg::CreateMask<float>();
    Reg::Arange(starts_, 0);
    Reg::Muls(starts_, starts_, static_cast<int32_t>(place.pitch), all);
  }

  __simd_callee__ void load(V& v, uint16_t step) {
    Reg::Adds(indices_, starts_, static_cast<int32_t>(step), v.all);
    (gather(v[k], p_.x + this->first_row(k) * p_.pitch, this->masks_[k]), ...);
  }
  __simd_callee__ void load_parameter(Parameter& to, uint32_t which, uint16_t step) {
    load_one_float(to[0], p_.parameters + which * p_.parameter_pitch + step, to.all);
  }
  // To the step that was loaded last.
  __simd_callee__ void store(V& v, uint16_t /*step*/) { store_last(v); }
  __simd_callee__ void store_last(V& v) {
    (scatter(p_.y + this->first_row(k) * p_.pitch, v[k], this->masks_[k]), ...);
  }

 private:
  __simd_callee__ void gather(Vector& to, __ubuf__ T* from, Mask& mask) {
    if constexpr (sizeof(T) == 4) {
      Reg::Gather(to, from, (Reg::RegTensor<uint32_t>&)indices_, mask);
    } else {
      Reg::RegTensor<T> narrow;
      Reg::Gather(narrow, from, (Reg::RegTensor<uint16_t>&)indices_, mask);
      Reg::Cast<float, T, kWidened>(to, narrow, mask);
    }
  }
  __simd_callee__ void scatter(__ubuf__ T* to, Vector& from, Mask& mask) {
    if constexpr (sizeof(T) == 4) {
      Reg::Scatter(to, from, (Reg::RegTensor<uint32_t>&)indices_, mask);
    } else {
      Reg::RegTensor<T> narrow;
      Reg::Cast<T, float, kNarrowed>(narrow, from, mask);
      Reg::Scatter(to, narrow, (Reg::RegTensor<uint16_t>&)indices_, mask);
    }
  }

  Place<T> p_;
  Reg::RegTensor<int32_t> starts_, indices_;
};

}  // namespace tiletune::rows

#endif
