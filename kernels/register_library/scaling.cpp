// Quantisation in both directions: x * scale + offset, or (x + offset) * scale.
#include "kernels/register_library/families.h"

namespace tiletune::register_library {
namespace {

class ScaledMatrix {
 public:
  explicit ScaledMatrix(const FunctionCall& call)
      : call_(call),
        y_(call.operands[0]),
        x_(call.operands[1]),
        scale_(call.operands[2]),
        offset_(call.operands[3]),
        lane_bytes_(
            std::max({size_bytes(y_.type), size_bytes(x_.type), size_bytes(call.work_type)})) {}

  void run() const {
    const auto [shared_rows, shared_columns] = call_.sharing;
    if (shared_rows == 0 && shared_columns == 0 && call_.pitch == call_.columns &&
        call_.result_pitch == call_.columns)
      return scale_run(0, 0, call_.rows * call_.columns, 0);
    // A run has one scale, or one for each element.
    const std::uint32_t length = shared_columns > 1 ? shared_columns : call_.columns;
    const std::uint32_t runs = (call_.columns + length - 1) / length;
    const std::int64_t terms_of_row = shared_columns == 1 ? call_.columns : runs;
    const std::uint32_t rows_of_term = shared_rows == 0 ? call_.rows : shared_rows;
    repeat(call_.rows, [&](std::uint32_t row) {
      repeat(runs, [&](std::uint32_t nth) {
        scale_run(row, nth * length, std::min(length, call_.columns - nth * length),
                  row / rows_of_term * terms_of_row + nth);
      });
    });
  }

 private:
  void scale_run(std::int64_t row, std::uint32_t column, std::uint32_t count,
                 std::int64_t first_term) const {
    Lanes scale, offset;
    in_strips({count, lane_bytes_}, [&](const Strip& s) {
      const auto renew = [&](Lanes& held, const Argument& terms) {
        const bool varies = terms.is_tensor() && call_.sharing.columns == 1;
        if (varies) held = converted(load_terms(terms, first_term + s.at, s), call_.work_type);
        if (!varies && s.at == 0)
          held = converted(load_everywhere(terms, first_term), call_.work_type);
      };
      renew(scale, scale_);
      if (offset_.is_given()) renew(offset, offset_);
      Lanes values = converted(load(x_, row * call_.pitch + column + s.at, s), call_.work_type);
      if (offset_.is_given() && call_.function == Function::kAntiQuantize) values = values + offset;
      values = values * scale;
      if (offset_.is_given() && call_.function == Function::kQuantize) values = values + offset;
      store(y_, row * call_.result_pitch + column + s.at,
            converted(values, y_.type, call_.rounding), s);
    });
  }

  // The low half of a u64 is a float.
  static Lanes load_terms(const Argument& terms, std::int64_t index, const Strip& s) {
    if (terms.type != DType::kU64) return load(terms, index, s);
    const auto half = [&](std::uint32_t first) {
      if (first >= s.count) return constant(0);
      const Strip words(0, 2 * std::min(32U, s.count - first), 4);
      return choose(words.mask, load(part_of(terms, DType::kF32), 2 * (index + first), words), 0);
    };
    return even_lanes(half(0), half(32));
  }

  const FunctionCall& call_;
  const Argument &y_, &x_, &scale_, &offset_;
  int lane_bytes_;
};

}  // namespace

void run_scaling(const FunctionCall& call) { ScaledMatrix(call).run(); }

}  // namespace tiletune::register_library
