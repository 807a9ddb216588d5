// The SoftMax family. A call takes all its rows at once. It sweeps each for its maximum and for its
// exponentials, and divides those in a second loop.
#include <numbers>

#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

class SoftmaxRows {
 public:
  explicit SoftmaxRows(const FunctionCall& call)
      : call_(call),
        y_(call.operands[0]),
        sum_(call.operands[1]),
        max_(call.operands[2]),
        row_(call.panel_rows == 0
                 ? Run{call.columns}
                 : Run{call.columns, 4, kPanelColumns, call.panel_rows * kPanelColumns}),
        table_floats_((call.rows + 7) / 8 * 8) {}

  void softmax(const Argument& x) const {
    const bool works_in_x = call_.reuses_source && x.type == DType::kF32;
    const Argument sums = temp_floats(0), powers = works_in_x ? x : temp_floats(table_floats_);
    require_temp(call_, 4 * (vendors_table_floats() + (works_in_x ? 0 : matrix_floats())));
    repeat(call_.rows, [&](std::uint32_t row) {
      Lanes most = largest(x, row);
      const Lanes carried = carry(row, most);
      keep(max_, row, most);
      Lanes sum = store_powers(powers, x, row, most);
      if (call_.is_update) {
        sum = sum + carried;
        keep(call_.operands[3], row, carried / sum);
      }
      keep(sum_, row, sum);
      store_first(sums, row, sum);
    });
    await_stores();
    if (y_.view.address == x.view.address) await_loads();
    repeat(call_.rows, [&](std::uint32_t row) {
      const Lanes sum = load_everywhere(sums, row);
      map(row, [&](std::int64_t at, const Strip& s) { return load(powers, at, s) / sum; });
    });
  }

  // As (x - max - ln sum) / ln 10, since the quotient itself may underflow.
  void log_softmax(const Argument& x) const {
    const Argument logarithms = temp_floats(0), maxima = temp_floats(table_floats_);
    require_temp(call_, 4 * (vendors_table_floats() + matrix_floats()));
    repeat(call_.rows, [&](std::uint32_t row) {
      const Lanes most = largest(x, row), sum = store_powers({}, x, row, most);
      keep(max_, row, most);
      keep(sum_, row, sum);
      store_first(maxima, row, most);
      store_first(logarithms, row, ln(sum));
    });
    await_stores();
    repeat(call_.rows, [&](std::uint32_t row) {
      const Lanes most = load_everywhere(maxima, row), logarithm = load_everywhere(logarithms, row);
      map(row, [&](std::int64_t at, const Strip& s) {
        return (load_floats(x, at, s) - most - logarithm) / std::numbers::ln10;
      });
    });
  }

  void simple(const Argument& x) const {
    repeat(call_.rows, [&](std::uint32_t row) {
      const Lanes most = kept(max_, row), sum = kept(sum_, row);
      map(row, [&](std::int64_t at, const Strip& s) {
        return e_to_the_difference(load_floats(x, at, s), most) / sum;
      });
    });
  }

  void flash_v2(const Argument& x) const {
    repeat(call_.rows, [&](std::uint32_t row) {
      Lanes most = largest(x, row);
      if (call_.is_update) keep(call_.operands[7], row, most);
      const Lanes carried = carry(row, most);
      keep(max_, row, most);
      const Lanes sum = store_powers(y_, x, row, most);
      keep(sum_, row, call_.is_update ? sum + carried : sum);
    });
  }

  // The temp buffer has a vector for each row, and then the levelled rows.
  void flash_v3(const Argument& x) const {
    const Argument levelled = temp_floats(std::int64_t{64} * call_.rows);
    require_temp(call_,
                 4 * (matrix_floats() + std::uint64_t{call_.rows} * (call_.is_update ? 72 : 64)));
    repeat(call_.rows, [&](std::uint32_t row) { sum_eighths(x, row); });
    await_stores();
    repeat(call_.rows, [&](std::uint32_t row) { find_shifts(row); });
    await_stores();
    repeat(call_.rows, [&](std::uint32_t row) { level(levelled, x, row); });
    await_stores();
    repeat(call_.rows, [&](std::uint32_t row) { join_parts(levelled, row); });
  }

  void gradient(const Argument& grad, const Argument& y) const {
    repeat(call_.rows, [&](std::uint32_t row) {
      const Lanes sum = over(LaneOp::kAdd, row, [&](std::int64_t at, const Strip& s) {
        return load_floats(grad, at, s) * load_floats(y, at, s);
      });
      if (sum_.is_given()) return keep(sum_, row, sum);
      map(row, [&](std::int64_t at, const Strip& s) {
        return (load_floats(grad, at, s) - sum) * load_floats(y, at, s);
      });
    });
  }

 private:
  static constexpr std::uint32_t kPanelColumns = 16;
  // Within FlashV3's vector for a row.
  enum Place { kHeadSums = 0, kRestSums = 8, kShifts = 16, kMean = 24 };

  [[nodiscard]] Argument temp_floats(std::int64_t skipped) const {
    return part_of(call_.temp, DType::kF32, skipped);
  }
  [[nodiscard]] std::uint64_t matrix_floats() const {
    return std::uint64_t{std::max(call_.rows, call_.panel_rows)} * call_.pitch;
  }
  // Before its copy of the rows: a block for each of them, or else one or two floats.
  [[nodiscard]] std::uint64_t vendors_table_floats() const {
    if (sum_.is_given()) return std::uint64_t{call_.rows} * block_of(sum_);
    return table_floats_ * (call_.columns > 64 && call_.columns % 64 == 0 ? 2 : 1);
  }
  [[nodiscard]] std::int64_t start_of(std::uint32_t row) const {
    return std::int64_t{row} * (call_.panel_rows == 0 ? call_.pitch : kPanelColumns);
  }

  [[nodiscard]] std::uint32_t block_of(const Argument& values) const {
    return call_.is_packed ? 1 : emu::kBlockBytes / size_bytes(values.type);
  }
  [[nodiscard]] Lanes kept(const Argument& values, std::uint32_t row) const {
    return load_float_everywhere(values, std::int64_t{row} * block_of(values));
  }
  void keep(const Argument& values, std::uint32_t row, const Lanes& value) const {
    if (call_.is_packed || !values.is_given()) return store_first(values, row, value);
    store(values, std::int64_t{row} * block_of(values), value, {0, block_of(values), 4});
  }

  template <class Term>
  [[nodiscard]] Lanes over(LaneOp op, std::uint32_t row, Term term) const {
    return total_everywhere(op, row_,
                            [&](const Strip& s) { return term(start_of(row) + s.at, s); });
  }
  template <class Value>
  void map(std::uint32_t row, Value value) const {
    in_strips(row_, [&](const Strip& s) {
      store(y_, start_of(row) + s.at, value(start_of(row) + s.at, s), s);
    });
  }

  [[nodiscard]] Lanes largest(const Argument& x, std::uint32_t row) const {
    return over(LaneOp::kMax, row,
                [&](std::int64_t at, const Strip& s) { return load_floats(x, at, s); });
  }
  // Returns their sum.
  [[nodiscard]] Lanes store_powers(const Argument& powers, const Argument& x, std::uint32_t row,
                                   const Lanes& most) const {
    return over(LaneOp::kAdd, row, [&](std::int64_t at, const Strip& s) {
      const Lanes power = e_to_the_difference(load_floats(x, at, s), most);
      store(powers, at, power, s);
      return power;
    });
  }

  // In an update, it raises `most` to the maximum so far, and returns the earlier sum at that
  // level.
  Lanes carry(std::uint32_t row, Lanes& most) const {
    return call_.is_update ? carry_from(kept(call_.operands[6], row), row, most) : most;
  }
  Lanes carry_from(const Lanes& old_max, std::uint32_t row, Lanes& most) const {
    most = greater(most, old_max);
    const Lanes factor = e_to_the_difference(old_max, most);
    if (call_.function != Function::kFlash) keep(call_.operands[3], row, factor);
    return factor * kept(call_.operands[5], row);
  }

  // As the manual defines them, an eighth has one of the first eight vectors, and one block of each
  // later vector.
  void sum_eighths(const Argument& x, std::uint32_t row) const {
    const Argument table = temp_floats(std::int64_t{64} * row);
    Lanes rest = constant(0);
    in_strips(row_, [&](const Strip& s) {
      const Lanes values = load_floats(x, start_of(row) + s.at, s);
      if (s.at < 512)
        return store_first(table, kHeadSums + s.at / 64, reduced(LaneOp::kAdd, values, s.mask));
      rest = rest + values;
    });
    store(table, kRestSums, sums_of_blocks(rest), {0, 8, 4});
  }

  [[nodiscard]] double gain() const {
    const double alpha = number_of(call_.operands[9]);
    return alpha / (1 - alpha);
  }

  void find_shifts(std::uint32_t row) const {
    const Argument table = temp_floats(std::int64_t{64} * row);
    const Strip eight(0, 8, 4);
    const Lanes means =
        (load(table, kHeadSums, eight) + load(table, kRestSums, eight)) * (8.0 / call_.columns);
    const Lanes mean = first_everywhere(reduced(LaneOp::kAdd, means, eight.mask)) * 0.125;
    store(table, kShifts, (mean - means) * gain(), eight);
    store_first(table, kMean, mean);
  }

  // Moves each eighth of a row to where it would be had the whole row been shifted at once.
  void level(const Argument& levelled, const Argument& x, std::uint32_t row) const {
    const std::uint32_t length = call_.columns / 8;
    repeat(8, [&](std::uint32_t eighth) {
      const Lanes shift = load_everywhere(temp_floats(std::int64_t{64} * row), kShifts + eighth);
      const std::int64_t start = start_of(row) + std::int64_t{eighth} * length;
      in_strips({length}, [&](const Strip& s) {
        store(levelled, start + s.at, load_floats(x, start + s.at, s) - shift, s);
      });
    });
  }

  // Maxima are compared at the level of the mean of all parts.
  void join_parts(const Argument& levelled, std::uint32_t row) const {
    const Argument& mean = call_.operands[7];
    const Lanes own_mean = load_everywhere(temp_floats(std::int64_t{64} * row), kMean);
    Lanes most = largest(levelled, row);
    if (!call_.is_update) {
      keep(mean, row, own_mean);
      keep(max_, row, most);
      return keep(sum_, row, store_powers(y_, levelled, row, most));
    }
    const double parts = number_of(call_.operands[10]);
    const Lanes old_mean = kept(call_.operands[8], row);
    const Lanes new_mean = (old_mean * (parts - 1) + own_mean) * (1 / parts);
    const Lanes shift = (own_mean - new_mean) * gain();
    most = most + shift;
    const Lanes carried =
        carry_from(kept(call_.operands[6], row) + (old_mean - new_mean) * gain(), row, most);
    keep(mean, row, new_mean);
    keep(max_, row, most);
    keep(sum_, row, store_powers(y_, levelled, row, most - shift) + carried);
  }

  const FunctionCall& call_;
  const Argument &y_, &sum_, &max_;
  Run row_;
  std::int64_t table_floats_;  // of a table with a float for each row
};

}  // namespace

void run_softmax(const FunctionCall& call) {
  const SoftmaxRows rows(call);
  switch (call.function) {
    case Function::kSoftmax:
      return rows.softmax(call.operands[3]);
    case Function::kLogSoftmax:
      return rows.log_softmax(call.operands[3]);
    case Function::kSimpleSoftmax:
      return rows.simple(call.operands[3]);
    case Function::kFlash:
      return rows.softmax(call.operands[4]);
    case Function::kFlashV2:
      return rows.flash_v2(call.operands[4]);
    case Function::kFlashV3:
      return rows.flash_v3(call.operands[4]);
    default:
      return rows.gradient(call.operands[2], call.operands[3]);
  }
}

}  // namespace tiletune::register_library
