// Two forms of a fused add and RMS norm on f16 rows of 1024, written anew from their descriptions.
#pragma once

#include "kernels/ops/common/vector_rows.asc.h"
#include "tests/accuracy/sample_kernels.asc.h"

namespace tiletune::accuracy {

constexpr int32_t kWidth = 1024;

struct RmsNormCase {
  GlobalTensor<half> x, residual, weight, sum, y;  // from the core's first row on
  uint32_t rows;
  // In UB. A form with one buffer for each uses the first.
  LocalTensor<half> ub_x[2], ub_residual[2], ub_sum[2], ub_y[2], raw_weight;
  Floats w, r, squares, total;
};

// The descriptions give the addresses of their buffers and only count the queue operations, so a
// queue that orders nothing stands in for those.
class QueueWork {
 public:
  __aicore__ QueueWork() { pipe_.InitBuffer(queue_, 1, ONE_BLK_SIZE); }

  __aicore__ void operator()(int operations) {
    for (int i = 0; i < operations; ++i, held_ = !held_) {
      if (held_) {
        queue_.FreeTensor(tensor_);
      } else {
        tensor_ = queue_.AllocTensor<half>();
      }
    }
  }

 private:
  TPipe pipe_;
  TQue<TPosition::VECCALC, 1> queue_;
  LocalTensor<half> tensor_;
  bool held_ = false;
};

__aicore__ inline void load_weight(const RmsNormCase& c) {
  DataCopy(c.raw_weight, c.weight, kWidth);
  PipeBarrier<PIPE_ALL>();
  widen(c.w, c.raw_weight, kWidth);
}

__aicore__ inline void sum_squares(const Floats& total, const Floats& squares, const Floats& row) {
  Mul(squares, row, row, kWidth);
  BlockReduceSum(squares, squares, 16, 64, 1, 1, 8);
  BlockReduceSum(squares, squares, 2, 64, 1, 1, 8);
  WholeReduceSum(total, squares, 16, 1, 1, 1, 8);
}

__aicore__ inline void rmsnorm_row_serial(const RmsNormCase& c) {
  QueueWork queue;
  const auto emit = [&](const GlobalTensor<half>& to, const LocalTensor<half>& through) {
    narrow(through, c.r, kWidth);
    queue(2);
    order<HardEvent::V_MTE3>();
    DataCopy(to, through, kWidth);
    PipeBarrier<PIPE_ALL>();
    queue(1);
  };
  load_weight(c);
  for (uint32_t row = 0, at = 0; row < c.rows; ++row, at += kWidth) {
    queue(2);
    DataCopy(c.ub_x[row % 2], c.x[at], kWidth);
    PipeBarrier<PIPE_ALL>();
    DataCopy(c.ub_residual[row % 2], c.residual[at], kWidth);
    PipeBarrier<PIPE_ALL>();
    queue(4);
    order<HardEvent::MTE2_V>();
    widen(c.r, c.ub_x[row % 2], kWidth);
    PipeBarrier<PIPE_ALL>();
    widen(c.squares, c.ub_residual[row % 2], kWidth);
    Add(c.r, c.r, c.squares, kWidth);
    queue(3);
    emit(c.sum[at], c.ub_sum[row % 2]);
    sum_squares(c.total, c.squares, c.r);
    order<HardEvent::V_S>();
    Duplicate(c.squares, c.total.GetValue(0) / kWidth + 1e-6F, kWidth);
    Sqrt(c.squares, c.squares, kWidth);
    Div(c.r, c.r, c.squares, kWidth);
    Mul(c.r, c.r, c.w, kWidth);
    queue(1);
    emit(c.y[at], c.ub_y[row % 2]);
  }
}

__aicore__ inline void rmsnorm_chunk(const RmsNormCase& c) {
  QueueWork queue;
  load_weight(c);
  queue(3);
  DataCopy(c.ub_x[0], c.x, c.rows * kWidth);
  DataCopy(c.ub_residual[0], c.residual, c.rows * kWidth);
  order<HardEvent::MTE2_V>();
  for (uint32_t row = 0, at = 0; row < c.rows; ++row, at += kWidth) {
    widen(c.r[at], c.ub_x[0][at], kWidth);
    widen(c.squares, c.ub_residual[0][at], kWidth);
    Add(c.r[at], c.r[at], c.squares, kWidth);
    narrow(c.ub_sum[0][at], c.r[at], kWidth);
    sum_squares(c.total[kBlockFloats * row], c.squares, c.r[at]);
  }
  order<HardEvent::V_S>();
  for (uint32_t row = 0, at = 0; row < c.rows; ++row, at += kWidth) {
    Muls(c.r[at], c.r[at], 1 / sqrt(c.total.GetValue(kBlockFloats * row) / kWidth + 1e-6F), kWidth);
    Mul(c.r[at], c.r[at], c.w, kWidth);
    narrow(c.ub_y[0][at], c.r[at], kWidth);
  }
  queue(9);
  order<HardEvent::V_MTE3>();
  DataCopy(c.sum, c.ub_sum[0], c.rows * kWidth);
  DataCopy(c.y, c.ub_y[0], c.rows * kWidth);
}

}  // namespace tiletune::accuracy
