// The kernel of every op on lists of tensors. Its body is that of a fused op, and its loads run
// ahead from one tensor into the next.
#pragma once

#include "kernels/ops/common/tensor_list.asc.h"
#include "kernels/patterns/fused/floats.asc.h"
#include "kernels/patterns/lists/lists_tiling.h"

namespace tiletune::lists {

using namespace asc;
using fused::Bytes;

// The tiling key.
enum Key : uint32_t { kApart, kTogether };

// `Unit` is as wide as an element.
template <class Unit, class Body>
class Kernel {
 public:
  // `arguments` are the lists of inputs, any scalars, and the list of results.
  __aicore__ Kernel(const Body& body, GM_ADDR* arguments, GM_ADDR workspace, const Tiling& t)
      : body_(body),
        t_(t),
        form_(t.flat.form),
        last_input_(arguments[form_.inputs - 1]),
        scalars_(last_input_),
        traffic_(arguments, t.flat),
        scene_{t.flat, traffic_, workspace},
        machine_(scene_),
        inputs_({in_ub<uint8_t>(t.flat.areas[fused::kInputs]), t.flat.input_slots}),
        outputs_({in_ub<uint8_t>(t.flat.areas[reduces(t) ? fused::kGroupOutputs : fused::kOutputs]),
                  t.flat.output_slots}),
        next_(t, GetBlockIdx()) {
    for (uint32_t port = 0; port < form_.inputs; ++port) {
      if (is_moved(form_.ports[port])) lists_[port].open(arguments[port]);
    }
    load_ahead();
    results_.open(arguments[form_.inputs]);
    scene_.spot.rows = 1;
  }

  __aicore__ void run() {
    if (t_.has_scalar_for_each == 0) machine_.run(body_, fused::kAtStart);
    for (Walk walk(t_, GetBlockIdx()); !walk.is_over(); walk.advance()) {
      if (walk.starts_run()) start_run(walk);
      work_on_tile(walk);
      if (reduces(t_) && walk.ends_run()) end_run(walk);
    }
    if (crosses_cores(t_)) merge_runs();
    outputs_.finish();
  }

 private:
  __aicore__ bool has_inputs() const { return t_.flat.areas[fused::kInputs].bytes != 0; }

  __aicore__ void load_ahead() {
    for (; has_inputs() && !next_.is_over() && inputs_.has_room(); next_.advance(), ++loaded_) {
      const Bytes slot = inputs_.begin_load();
      for (uint32_t port = 0; port < form_.inputs; ++port) {
        if (!is_moved(form_.ports[port])) continue;
        if (next_.starts_run()) sources_[port] = lists_[port][next_.member];
        const Source<Unit> from(bind<Unit>(sources_[port], next_.member_size()), t_.flat.bypass);
        load(traffic_.within(slot, port).template ReinterpretCast<Unit>(),
             from.for_tile(loaded_)[next_.at], next_.count());
      }
      inputs_.end_load();
    }
  }

  __aicore__ void start_run(const Walk& walk) {
    result_ = results_[walk.member];
    if (t_.has_scalar_for_each == 0) return;
    last_input_ = scalars_ + walk.member * sizeof(float);
    machine_.run(body_, fused::kAtStart);
  }

  __aicore__ void work_on_tile(const Walk& walk) {
    scene_.spot.columns = walk.count();
    scene_.spot.pitch = AlignUp(walk.count(), t_.flat.grain);
    scene_.starts_pass = walk.starts_run();
    if (has_inputs()) scene_.inputs = inputs_.take();
    if (!reduces(t_)) scene_.outputs = outputs_.acquire();
    machine_.run(body_, fused::in_pass(0));
    inputs_.release();
    load_ahead();
    if (!reduces(t_)) store_result(bind<Unit>(result_, walk.member_size())[walk.at], walk.count());
  }

  __aicore__ void store_result(const Bounded<Unit>& to, uint32_t count) {
    order<HardEvent::V_MTE3>();
    store(to, scene_.outputs.template ReinterpretCast<Unit>(), count);
    outputs_.commit();
  }

  // The body keeps its sum in the first of its statistics.
  __aicore__ Floats sum() const { return in_ub<float>(t_.flat.areas[fused::kGroups]); }
  // The runs of one member get neighbouring lines.
  __aicore__ Bounded<float> line_of(uint64_t core, uint64_t member) const {
    return bind<float>(scene_.workspace,
                       flags_offset_bytes(t_) / 4)[(core + member) * kLineBytes / 4];
  }

  __aicore__ void store_from_sum() {
    scene_.outputs = outputs_.acquire();
    machine_.run(body_, fused::before_pass(1));
    store_result(bind<Unit>(result_, 1), 1);
  }

  __aicore__ void end_run(const Walk& walk) {
    if (walk.end - walk.first == walk.member_size()) return store_from_sum();
    order<HardEvent::V_MTE3>();
    DataCopy(line_of(GetBlockIdx(), walk.member), sum(), kBlockFloats);
    order<HardEvent::MTE3_V>();
  }

  // A member that several cores have worked on is finished by the last of them.
  __aicore__ void merge_runs() {
    PipeBarrier<PIPE_ALL>();
    sync_cores(scene_.workspace + flags_offset_bytes(t_), t_.areas[kFlags]);
    const Walk head(t_, GetBlockIdx());
    if (head.first == 0 || head.end != head.member_size()) return;
    const uint32_t earlier = div_up(head.first / kGranuleElements, t_.deal.per_core);
    const Floats room = in_ub<float>(t_.areas[kPartials]);
    load(room, line_of(GetBlockIdx() - earlier, head.member),
         Rows{earlier + 1, kBlockFloats, kBlockFloats, kLineBytes / 4 - kBlockFloats});
    order<HardEvent::MTE2_V>();
    fold_down<RowOp::kAdd>(sum(), true, room, {earlier + 1, kBlockFloats, kBlockFloats}, room);
    result_ = results_[head.member];
    store_from_sum();
  }

  const Body& body_;
  const Tiling& t_;
  const fused::Form& form_;
  GM_ADDR& last_input_;  // where the body reads its scalar
  GM_ADDR scalars_;
  fused::Traffic traffic_;
  fused::Scene scene_;
  fused::InFloats machine_;
  LoadRing<uint8_t> inputs_;
  StoreRing<uint8_t> outputs_;
  Walk next_;  // to load
  uint32_t loaded_ = 0;
  TensorList lists_[kMostLists];
  TensorList results_;
  GM_ADDR sources_[kMostLists] = {};
  GM_ADDR result_ = nullptr;
};

template <class Unit, class Body>
__aicore__ inline void run(const Body& body, GM_ADDR* arguments, GM_ADDR workspace,
                           const Tiling& t) {
  begin_kernel();
  Kernel<Unit, Body>(body, arguments, workspace, t).run();
  end_kernel();
}

}  // namespace tiletune::lists
