// The functions that fill, repeat, pad or choose elements.
#include <boost/container/static_vector.hpp>

#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

void fill_run(const Argument& to, std::int64_t start, std::uint32_t count, const Lanes& values) {
  in_strips({count, size_bytes(to.type)},
            [&](const Strip& s) { store(to, start + s.at, values, s); });
}

void copy_run(const Argument& to, std::int64_t start, const Argument& from,
              std::int64_t source_start, std::uint32_t count) {
  in_strips({count, size_bytes(to.type)}, [&](const Strip& s) {
    store(to, start + s.at, load(from, source_start + s.at, s), s);
  });
}

// Each term is worked out anew, so that errors do not add up.
void arange(const FunctionCall& call) {
  const Argument& y = call.operands[0];
  const DType work = is_float(y.type) ? DType::kF32 : y.type;
  const Lanes first = converted(constant(call.operands[1]), work),
              step = converted(constant(call.operands[2]), work), lanes = counting(work);
  in_strips({call.columns, size_bytes(work)},
            [&](const Strip& s) { store(y, s.at, multiply_add(lanes + s.at, step, first), s); });
}

class Broadcasting {
 public:
  // Neighbouring axes that are both repeated, or both not, become one.
  explicit Broadcasting(const FunctionCall& call)
      : y_(call.operands[0]), x_(call.operands[1]), bytes_(size_bytes(y_.type)) {
    for (std::uint32_t axis = call.axes.rank; axis-- > 0;) {
      const std::uint32_t extent = call.axes.extents[axis];
      const bool repeats = call.axes.source_extents[axis] != extent;
      if (extent == 1) continue;
      if (axes_.empty() || axes_.back().repeats != repeats) axes_.push_back({1, repeats});
      axes_.back().extent *= extent;
    }
    while (axes_.size() < 2) axes_.push_back({1, !axes_.empty() && !axes_.back().repeats});
    columns_ = axes_[0].extent;
    rows_ = axes_[1].extent;
  }

  void run() const {
    std::uint32_t matrices = rows_ * columns_ == 0 ? 0 : 1;
    for (std::size_t axis = 2; axis < axes_.size(); ++axis) matrices *= axes_[axis].extent;
    if (matrices == 0) return;
    const std::uint32_t rows_at_once =
        bytes_ == 2 || bytes_ == 4 ? emu::kVectorBytes / bytes_ / columns_ : 0;
    if (rows_at_once < 2)
      return repeat(matrices, [&](std::uint32_t matrix) { row_by_row(matrix); });
    const Lanes lane = reinterpreted(counting(bytes_ == 2 ? DType::kI16 : DType::kI32),
                                     unsigned_type(bytes_)),
                row = lane / columns_;
    const Lanes indices = axes_[0].repeats ? row : lane - row * columns_;
    repeat(matrices, [&](std::uint32_t matrix) { by_gathers(matrix, indices, rows_at_once); });
  }

 private:
  struct Axis {
    std::uint32_t extent;
    bool repeats;
  };

  [[nodiscard]] std::int64_t start_of(std::uint32_t matrix, std::uint32_t row) const {
    return (std::int64_t{matrix} * rows_ + row) * columns_;
  }
  // The source of a matrix is a column or a row.
  [[nodiscard]] std::int64_t source_of(std::uint32_t matrix) const {
    std::int64_t start = 0, stride = axes_[0].repeats ? rows_ : columns_;
    for (std::size_t axis = 2; axis < axes_.size(); matrix /= axes_[axis++].extent) {
      if (axes_[axis].repeats) continue;
      start += matrix % axes_[axis].extent * stride;
      stride *= axes_[axis].extent;
    }
    return start;
  }

  // The last rows go first, so that y may be x.
  void row_by_row(std::uint32_t matrix) const {
    const std::int64_t source = source_of(matrix);
    if (axes_[0].repeats) {
      return repeat(rows_, [&](std::uint32_t turn) {
        const std::uint32_t row = rows_ - 1 - turn;
        fill_run(y_, start_of(matrix, row), columns_, load_everywhere(x_, source + row));
      });
    }
    if (rows_ == 1) return copy_run(y_, start_of(matrix, 0), x_, source, columns_);
    in_strips({columns_, bytes_}, [&](const Strip& s) {
      const Lanes values = load(x_, source + s.at, s);
      repeat(rows_, [&](std::uint32_t row) { store(y_, start_of(matrix, row) + s.at, values, s); });
    });
  }

  // Several short rows to a vector.
  void by_gathers(std::uint32_t matrix, const Lanes& indices, std::uint32_t rows_at_once) const {
    const std::uint32_t turns = (rows_ + rows_at_once - 1) / rows_at_once;
    Lanes values;
    repeat(turns, [&](std::uint32_t turn) {
      const std::uint32_t first = (turns - 1 - turn) * rows_at_once,
                          rows = std::min(rows_at_once, rows_ - first);
      if (axes_[0].repeats || turn == 0) {
        const Strip given(0, axes_[0].repeats ? rows : columns_, bytes_);
        const Lanes source = load(x_, source_of(matrix) + (axes_[0].repeats ? first : 0), given);
        values = gathered(choose(given.mask, source, 0), indices);
      }
      store(y_, start_of(matrix, first), values, {0, rows * columns_, bytes_});
    });
  }

  const Argument &y_, &x_;
  int bytes_;
  boost::container::static_vector<Axis, ascendc::lib::Axes::kMost> axes_;  // from the innermost
  std::uint32_t columns_, rows_;
};

void pad(const FunctionCall& call) {
  const Argument& y = call.operands[0];
  const Lanes value = constant(call.operands[2]);
  const auto left = static_cast<std::uint32_t>(call.operands[3].bits),
             right = static_cast<std::uint32_t>(call.operands[4].bits);
  // Rows that keep their length keep all their elements.
  const std::uint32_t copied = call.pitch == call.result_pitch ? call.pitch : call.columns;
  repeat(call.rows, [&](std::uint32_t row) {
    const std::int64_t start = std::int64_t{row} * call.result_pitch,
                       source = std::int64_t{row} * call.pitch;
    const std::uint32_t end = call.columns + right;
    fill_run(y, start, left, value);
    copy_run(y, start + left, call.operands[1], source, call.columns);
    fill_run(y, start + left + call.columns, right, value);
    if (copied > end) copy_run(y, start + end, call.operands[1], source + end, copied - end);
  });
}

Lanes times(const Lanes& values, const Argument& factor) {
  return factor.is_given() ? values * constant(factor) : values;
}

void select_by_bytes(const FunctionCall& call) {
  const Argument &y = call.operands[0], &mask = call.operands[3];
  const auto mask_pitch = static_cast<std::int64_t>(call.operands[4].bits);
  const bool is_dense = mask_pitch == call.columns;
  const Run run{call.columns * (is_dense ? call.rows : 1),
                std::max(size_bytes(y.type), size_bytes(mask.type))};
  repeat(is_dense ? 1 : call.rows, [&](std::uint32_t row) {
    in_strips(run, [&](const Strip& s) {
      const std::int64_t at = std::int64_t{row} * call.columns + s.at;
      const Mask is_clear = equals(load(mask, row * mask_pitch + s.at, s), 0);
      store(y, at,
            times(choose(is_clear, load(call.operands[1], at, s), load(call.operands[2], at, s)),
                  call.operands[5]),
            s);
    });
  });
}

// A vector of the mask serves as many vectors as a lane has bits.
void select_by_bits(const FunctionCall& call) {
  const Argument& y = call.operands[0];
  const Run run{call.columns, size_bytes(y.type)};
  const std::uint32_t runs = 8 * run.lane_bytes, mask_bytes = (call.columns + 7) / 8;
  repeat(call.rows, [&](std::uint32_t row) {
    Lanes bits;
    in_strips(run, [&](const Strip& s) {
      const std::uint32_t nth = s.at / run.piece % runs;
      if (nth == 0) {
        const Strip bytes(s.at / 8,
                          std::min<std::uint32_t>(emu::kVectorBytes, mask_bytes - s.at / 8), 1);
        bits =
            choose(bytes.mask,
                   load(call.operands[2],
                        static_cast<std::int64_t>(row * call.operands[3].bits) + bytes.at, bytes),
                   0);
      }
      const std::int64_t at = std::int64_t{row} * call.columns + s.at;
      const Mask keeps = mask_of_bits(bits, static_cast<int>(nth), run.lane_bytes);
      store(y, at, times(choose(keeps, load(call.operands[1], at, s), 0), call.operands[4]), s);
    });
  });
}

}  // namespace

void run_move(const FunctionCall& call) {
  switch (call.function) {
    case Function::kArange:
      return arange(call);
    case Function::kBroadcast:
      return Broadcasting(call).run();
    case Function::kPad:
      return pad(call);
    case Function::kSelectBytes:
      return select_by_bytes(call);
    default:
      return select_by_bits(call);
  }
}

}  // namespace tiletune::register_library
