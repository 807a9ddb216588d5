// The right answers of a row op, in f64, from its definition for one row:
//
//   struct Row {
//     static constexpr int kSweeps;            // over the row, before anything is asked of it
//     void open(double x);                     // the first element, before each sweep
//     void add(double x, int sweep);           // each element, in order
//     void close(const Setting&);              // after the last sweep
//     Expected y(const Element&, const Setting&) const;              // if the op applies
//     Expected result(std::size_t which, const Setting&) const;      // if it has results
//     static Tolerance tolerance(DType, DataKind);
//   };
#pragma once

#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/judge/reference.h"
#include "planner/patterns/rows/descriptor.h"

namespace tiletune::rows {

struct Setting {
  DType dtype;
  double length;
  double eps;          // 0 if the problem has none
  double least_scale;  // of the type
};

struct Element {
  double x;
  std::array<double, 2> parameters{};
};

struct Expected {
  double value;
  double scale;  // that its error is measured against
};

// What most definitions have.
struct UsualRow {
  static constexpr int kSweeps = 1;
  static Tolerance tolerance(DType dtype, DataKind kind) { return usual_tolerance(dtype, kind); }
  void open(double /*x*/) {}
  void close(const Setting&) {}
};

// The tensor as slabs of length x inner. Each column of a slab is a row.
template <class Row>
class RowReference final : public Reference {
 public:
  RowReference(const Descriptor& op, const Problem& problem, InputReader inputs)
      : op_(op),
        inputs_(std::move(inputs)),
        length_(i64(dims_of(op, problem).length)),
        inner_(i64(dims_of(op, problem).inner)),
        setting_{problem.dtype(), static_cast<double>(length_),
                 problem.attrs.find("eps") != nullptr ? problem.attrs.real("eps") : 0,
                 least_scale(problem.dtype())} {}

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const std::size_t first_result = op_.parameters.size() + (op_.applies ? 2 : 1);
    if constexpr (requires { &Row::y; }) {
      if (tensor < first_result) return expect_y(first, values, scales);
    }
    if constexpr (requires { &Row::result; }) {
      const std::vector<Row> fresh =
          op_.applies ? std::vector<Row>() : swept(first, std::ssize(values));
      for (std::int64_t i = 0; i < std::ssize(values); ++i) {
        const Row& row = op_.applies ? slab((first + i) / inner_)[(first + i) % inner_] : fresh[i];
        const Expected one = row.result(tensor - first_result, setting_);
        values[i] = one.value;
        scales[i] = one.scale;
      }
    }
  }

  [[nodiscard]] Tolerance tolerance(DataKind kind) const override {
    return Row::tolerance(setting_.dtype, kind);
  }

 private:
  void expect_y(std::int64_t first, std::span<double> values, std::span<double> scales) {
    const std::int64_t size = length_ * inner_;
    for (std::int64_t done = 0; done < std::ssize(values); done += std::ssize(x_)) {
      const std::int64_t at = (first + done) % size;
      const std::vector<Row>& rows = slab((first + done) / size);
      x_.resize(std::min(std::ssize(values) - done, size - at));
      inputs_(0, first + done, x_);
      hold_parameters({at, at + std::ssize(x_)});
      const auto fill = [&, setting = setting_](auto row_of) {
        for (std::int64_t i = 0; i < std::ssize(x_); ++i) {
          const Expected one =
              row_of(i).y({x_[i], {parameters_[0][i], parameters_[1][i]}}, setting);
          values[done + i] = one.value;
          scales[done + i] = one.scale;
        }
      };
      // With one row, the compiler can vectorise it.
      inner_ == 1 ? fill([row = rows[0]](std::int64_t) { return row; })
                  : fill([&](std::int64_t i) { return rows[(at + i) % inner_]; });
    }
  }

  void hold_parameters(Range columns) {
    if (std::exchange(held_, columns) == columns) return;
    for (std::vector<float>& one : parameters_) one.resize(columns.size());
    for (std::size_t i = 0; i < op_.parameters.size(); ++i)
      inputs_(1 + i, columns.begin, parameters_[i]);
  }

  // They are kept for good only where the results will ask for them again.
  const std::vector<Row>& slab(std::int64_t index) {
    constexpr std::size_t kMostSlabs = 1024;
    if (slabs_.size() > kMostSlabs && op_.results.empty()) slabs_.clear();
    std::vector<Row>& rows = slabs_[index];
    if (rows.empty()) rows = swept(index * inner_, inner_);
    return rows;
  }

  std::vector<Row> swept(std::int64_t first, std::int64_t count) {
    std::vector<Row> rows(count);
    for (int sweep = 0; sweep < Row::kSweeps; ++sweep) {
      if (inner_ == 1) add(rows, first * length_, count * length_, length_, sweep, true);
      for (std::int64_t done = 0, width = 0; done < count && inner_ > 1; done += width) {
        const std::int64_t column = (first + done) % inner_;
        const std::int64_t start = (first + done - column) * length_ + column;
        width = std::min(count - done, inner_ - column);
        // Whole lines lie end to end.
        const std::int64_t lines = width == inner_ ? length_ : 1;
        for (std::int64_t line = 0; line < length_; line += lines)
          add(std::span(rows).subspan(done, width), start + line * inner_, lines * width, 1, sweep,
              line == 0);
      }
    }
    for (Row& row : rows) row.close(setting_);
    return rows;
  }

  // Deals `count` elements of x out to the rows in turn, `run` to each. If they are the first, each
  // row is opened.
  void add(std::span<Row> rows, std::int64_t first, std::int64_t count, std::int64_t run, int sweep,
           bool opens) {
    constexpr std::int64_t kReadElements = 4096;
    std::size_t turn = 0;
    std::int64_t left = run;
    for (std::int64_t at = 0; at < count; at += kReadElements) {
      chunk_.resize(std::min(kReadElements, count - at));
      inputs_(0, first + at, chunk_);
      for (auto x = chunk_.begin(); x != chunk_.end();) {
        Row row = rows[turn];
        if (opens && left == run) row.open(*x);
        const std::int64_t taken = std::min(left, chunk_.end() - x);
        for (const auto end = x + taken; x != end; ++x) row.add(*x, sweep);
        left -= taken;
        rows[turn] = row;
        if (left != 0) break;
        left = run;
        turn = turn + 1 == rows.size() ? 0 : turn + 1;
        opens = opens && turn != 0;
      }
    }
  }

  const Descriptor& op_;
  InputReader inputs_;
  std::int64_t length_, inner_;
  Setting setting_;
  std::unordered_map<std::int64_t, std::vector<Row>> slabs_;
  std::vector<float> chunk_, x_;
  Range held_;  // the columns of these:
  std::array<std::vector<float>, 2> parameters_;
};

}  // namespace tiletune::rows
