// The kernel of every fused op. Its body, which is made from the op's formula, calls the steps of
// floats.asc.h or of integers.asc.h.
#pragma once

#include "kernels/patterns/fused/floats.asc.h"
#include "kernels/patterns/fused/integers.asc.h"

namespace tiletune::fused {

// The tiling key.
enum Key : uint32_t { kApart, kTogether };

template <class Machine, class Body>
__aicore__ inline void run(const Body& body, GM_ADDR const* tensors, GM_ADDR workspace,
                           const Tiling& t) {
  begin_kernel();
  const Traffic traffic(tensors, t);
  Scene scene{t, traffic, workspace};
  Machine machine(scene);
  Feed feed(traffic, t);
  Drain tiles(traffic, t, kOutputs), groups(traffic, t, kGroupOutputs);
  const Phases after_passes = before_pass(t.form.passes);
  machine.run(body, kAtStart);
  for (Turn turn(t); !turn.is_over(); turn.advance()) {
    scene.spot = turn.spot();
    scene.item = turn.item;
    scene.starts_pass = turn.starts_pass();
    scene.inputs = feed.take();
    if (turn.before() != 0) machine.run(body, turn.before());
    if (tiles.is_due(turn.during())) scene.outputs = tiles.acquire();
    machine.run(body, turn.during());
    feed.release();
    if (tiles.is_due(turn.during())) tiles.store(scene.outputs, scene.spot);
    if (!turn.ends_item() || !groups.is_due(after_passes)) continue;
    scene.outputs = groups.acquire();
    machine.run(body, after_passes);
    if (turn.item % t.parts == 0) groups.store(scene.outputs, scene.spot);
  }
  tiles.finish();
  groups.finish();
  publish_totals(scene);
  machine.run(body, kAtEnd);
  end_kernel();
}

}  // namespace tiletune::fused
