// Stores the means and variances of consecutive groups together, since a short store is slow.
//
// On v200 a core whose groups fill no block cannot store them at all. Then every core *relays* its
// groups through the workspace, and after a barrier they are dealt again in whole blocks.
#pragma once

#include "kernels/ops/groupnorm/context.asc.h"

namespace tiletune::groupnorm {

template <class T>
class StatisticsWriter {
 public:
  __aicore__ explicit StatisticsWriter(const Context<T>& context)
      : context_(context),
        held_(context.area(kStatistics)),
        blocks_(context.area(kPartials)),
        relayed_(context.workspace[relay_offset_bytes(context.tiling) / sizeof(float)]),
        end_(div_up(context.end, context.tiling.parts)) {}

  __aicore__ void add(uint64_t group, float mean, float variance) {
    if (context_.tiling.relays == 0) return hold(group, mean, variance);
    order<HardEvent::MTE3_S>();
    for (uint32_t i = 0; i < kBlockFloats; ++i) blocks_.SetValue(i, i == 0 ? mean : variance);
    order<HardEvent::S_MTE3>();
    DataCopy(relayed_[group * kBlockFloats], blocks_, kBlockFloats);
  }

  // Every core must call it, once.
  __aicore__ void finish() {
    if (context_.tiling.relays == 0) return;
    context_.sync();
    const Deal deal =
        deal_runs(group_count(context_.dims), GetBlockNum(), kPerBlock<T>, kPerBlock<T>);
    if (static_cast<uint64_t>(GetBlockIdx()) >= deal.cores) return;
    end_ = end_item(deal, GetBlockIdx());
    for (uint64_t group = first_item(deal, GetBlockIdx()); group < end_;) {
      const uint32_t count = smaller(end_ - group, kStatisticsBatch);
      order<HardEvent::S_MTE2>();
      DataCopy(blocks_, relayed_[group * kBlockFloats], count * kBlockFloats);
      order<HardEvent::MTE2_S>();
      for (uint32_t at = 0; at < count * kBlockFloats; at += kBlockFloats) {
        hold(group++, blocks_.GetValue(at), blocks_.GetValue(at + 1));
      }
    }
  }

 private:
  __aicore__ void hold(uint64_t group, float mean, float variance) {
    if (count_ == 0) due_ = next_piece<T>(end_ - group, kStatisticsBatch);
    held_.SetValue(count_, mean);
    held_.SetValue(kStatisticsBatch + count_, variance);
    if (++count_ == due_) flush(group + 1 - count_);
  }

  __aicore__ void flush(uint64_t first_group) {
    const LocalTensor<T> leaving = held_[2 * kStatisticsBatch].template ReinterpretCast<T>();
    if (has_stored_) order<HardEvent::MTE3_V>();
    order<HardEvent::S_V>();
    narrow(leaving, held_, count_);
    narrow(leaving[kStatisticsBatch], held_[kStatisticsBatch], count_);
    order<HardEvent::V_MTE3>();
    store(context_.mean[first_group], leaving, count_);
    store(context_.variance[first_group], leaving[kStatisticsBatch], count_);
    if (first_group + count_ < end_) order<HardEvent::V_S>();
    has_stored_ = true;
    count_ = 0;
  }

  const Context<T>& context_;
  Floats held_;
  Floats blocks_;
  Bounded<float> relayed_;
  uint64_t end_;  // of the groups that this core stores
  uint32_t count_ = 0;
  uint32_t due_ = 0;
  bool has_stored_ = false;
};

}  // namespace tiletune::groupnorm
