// The loads and stores of a fused kernel, and the order in which a core takes its tiles.
#pragma once

#include "kernels/ops/common/rings.asc.h"
#include "planner/patterns/fused/fused_tiling.h"

namespace tiletune::fused {

using namespace asc;
using Bytes = LocalTensor<uint8_t>;

// A core takes its items in order, each in passes, and each pass chunk by chunk.
class Turn {
 public:
  __aicore__ explicit Turn(const Tiling& t)
      : item(first_item(t.deal, GetBlockIdx())),
        chunk(first_chunk(t, item)),
        t_(t),
        end_(end_item(t.deal, GetBlockIdx())) {}

  __aicore__ bool is_over() const { return item == end_; }
  __aicore__ bool starts_pass() const { return chunk == first_chunk(t_, item); }
  __aicore__ bool ends_item() const {
    return chunk + 1 == end_chunk(t_, item) && pass + 1 == passes_of(t_);
  }
  __aicore__ Spot spot() const { return spot_at(t_, item / t_.parts, chunk); }
  // Those before the tile's own, and that.
  __aicore__ Phases before() const {
    return t_.chunks != 1 && starts_pass() ? before_pass(pass) : 0;
  }
  __aicore__ Phases during() const {
    return t_.chunks == 1 ? before_pass(t_.form.passes) - before_pass(0) : in_pass(pass);
  }

  __aicore__ void advance() {
    if (++chunk < end_chunk(t_, item)) return;
    if (++pass == passes_of(t_)) {
      pass = 0;
      ++item;
    }
    chunk = first_chunk(t_, item);
  }

  uint64_t item;
  uint64_t chunk;
  uint32_t pass = 0;

 private:
  const Tiling& t_;
  uint64_t end_;
};

// The tensors, and their places within the slots. Copies need only the size of an element.
class Traffic {
 public:
  __aicore__ Traffic(GM_ADDR const* tensors, const Tiling& t) : tensors_(tensors), t_(t) {
    uint32_t used[3] = {};
    for (uint32_t port = 0; port < port_count(t.form); ++port) {
      uint32_t& bytes = used[port < t.form.inputs                   ? 0
                             : t.form.ports[port].role == kPerGroup ? 1
                                                                    : 2];
      at_bytes_[port] = bytes;
      bytes += slot_bytes(t, port);
      elements_[port] = reach_of(t.dims, port) + layout_at(t.dims, port).second_half;
    }
  }

  __aicore__ Bytes within(const Bytes& slot, uint32_t port) const { return slot[at_bytes_[port]]; }

  template <class T>
  __aicore__ Bounded<T> tensor(uint32_t port) const {
    const Port& p = t_.form.ports[port];
    return bind<T>(tensors_[p.tensor], div_up(elements_[port] * bits_of(p.type), 8 * sizeof(T)));
  }

  // What a tile needs of one port.
  __aicore__ Rows rows_of(uint32_t port, const Spot& spot) const {
    const uint32_t count = varies_by_row(t_, port) ? spot.rows : 1;
    if (!varies_by_column(t_, port)) return {1, count, count};
    const uint32_t length = elements_for(layout_at(t_.dims, port), spot.columns);
    const uint32_t pitch = is_folded(t_.dims, port) ? folded_row_lanes(t_, port) : spot.pitch;
    return {count, length, pitch, count == 1 ? 0 : stride_of(t_.dims, port, t_.row_axis) - length};
  }

  __aicore__ void load_tile(const Bytes& slot, uint32_t port, uint64_t offset, Rows rows,
                            uint32_t bypassed, uint32_t turn) const {
    in_units(port, offset, rows, [&](auto unit, uint64_t first, Rows units) __aicore__ {
      using T = decltype(unit);
      const LocalTensor<T> to = within(slot, port).template ReinterpretCast<T>();
      const Bounded<T> from = Source<T>(tensor<T>(port), bypassed).for_tile(turn)[first];
      units.count == 1 ? load(to, from, units.length) : load(to, from, units);
    });
  }

  __aicore__ void store_tile(const Bytes& data, uint32_t port, uint64_t offset, Rows rows) const {
    in_units(port, offset, rows, [&](auto unit, uint64_t first, Rows units) __aicore__ {
      using T = decltype(unit);
      const LocalTensor<T> from = data.ReinterpretCast<T>();
      const Bounded<T> to = tensor<T>(port)[first];
      if ((t_.by_scalars >> port & 1) == 0)
        return units.count == 1 ? store(to, from, units.length) : store(to, from, units);
      for (uint32_t row = 0; row < units.count; ++row)
        store_by_scalars(to[row * (units.length + units.gap)], from[row * units.pitch],
                         units.length);
    });
  }

 private:
  // Calls copy(unit, offset, rows). Bits go as bytes, and 64 bits as two words, since v300 has no
  // DataCopyPad for them.
  template <class Copy>
  __aicore__ void in_units(uint32_t port, uint64_t offset, Rows rows, Copy copy) const {
    const uint32_t bits = bits_of(t_.form.ports[port].type);
    if (bits == 1) {
      copy(uint8_t{0}, offset / 8, Rows{1, DivCeil(rows.count * rows.length, 8U), 0});
    } else if (bits == 8) {
      copy(uint8_t{0}, offset, rows);
    } else if (bits == 16) {
      copy(uint16_t{0}, offset, rows);
    } else {
      const uint32_t words = bits / 32;
      copy(uint32_t{0}, words * offset,
           Rows{rows.count, words * rows.length, words * rows.pitch, words * rows.gap});
    }
  }

  GM_ADDR const* tensors_;
  const Tiling& t_;
  uint32_t at_bytes_[kMostPorts];
  uint64_t elements_[kMostPorts];
};

// Keeps the input slots full. What a slot still holds is not loaded again.
class Feed {
  static constexpr uint32_t kMostSlots = 4;

 public:
  __aicore__ Feed(const Traffic& traffic, const Tiling& t)
      : traffic_(traffic),
        t_(t),
        ring_({in_ub<uint8_t>(t.areas[kInputs]), t.input_slots}),
        next_(t) {
    for (auto& slot : held_) {
      for (uint32_t port = 0; port < t.form.inputs; ++port) slot[port] = ~uint64_t{0};
    }
    fill();
  }

  __aicore__ Bytes take() { return has_inputs() ? ring_.take() : Bytes(); }
  __aicore__ void release() {
    ring_.release();
    fill();
  }

 private:
  __aicore__ bool has_inputs() const { return t_.areas[kInputs].bytes != 0; }

  __aicore__ void fill() {
    for (; has_inputs() && !next_.is_over() && ring_.has_room(); next_.advance(), ++loaded_) {
      const Bytes slot = ring_.begin_load();
      const Spot spot = next_.spot();
      const Phases due = next_.before() | next_.during();
      for (uint32_t port = 0; port < t_.form.inputs; ++port) {
        const Port& p = t_.form.ports[port];
        if ((p.due & due) == 0 || !is_moved(p)) continue;
        const uint64_t offset = offset_of(t_, port, spot);
        uint64_t& held = held_[loaded_ % t_.input_slots][port];
        if (held == offset) continue;
        held = offset;
        const bool is_last_use =
            p.due < 2 * next_.during() && reach_of(t_.dims, port) >= elements_of(t_.dims);
        traffic_.load_tile(slot, port, offset, traffic_.rows_of(port, spot),
                           is_last_use ? t_.bypass : 0, loaded_);
      }
      ring_.end_load();
    }
  }

  const Traffic& traffic_;
  const Tiling& t_;
  LoadRing<uint8_t> ring_;
  Turn next_;
  uint32_t loaded_ = 0;
  uint64_t held_[kMostSlots][kMostPorts];
};

// The outputs of tiles, or those of groups.
class Drain {
 public:
  __aicore__ Drain(const Traffic& traffic, const Tiling& t, AreaId area)
      : traffic_(traffic),
        t_(t),
        ring_({in_ub<uint8_t>(t.areas[area]), t.output_slots}, area == kOutputs ? 0 : 2) {
    for (uint32_t port = t.form.inputs; port < port_count(t.form); ++port) {
      const Port& p = t.form.ports[port];
      if (is_moved(p) && (p.role == kPerGroup) == (area == kGroupOutputs)) due_ = p.due;
    }
  }

  __aicore__ bool is_due(Phases phases) const { return (due_ & phases) != 0; }
  __aicore__ Bytes acquire() { return ring_.acquire(); }
  __aicore__ void store(const Bytes& slot, const Spot& spot) {
    order<HardEvent::V_MTE3>();
    for (uint32_t port = t_.form.inputs; port < port_count(t_.form); ++port) {
      if (t_.form.ports[port].due != due_) continue;
      traffic_.store_tile(traffic_.within(slot, port), port, offset_of(t_, port, spot),
                          traffic_.rows_of(port, spot));
    }
    ring_.commit();
  }
  __aicore__ void finish() { ring_.finish(); }

 private:
  const Traffic& traffic_;
  const Tiling& t_;
  StoreRing<uint8_t> ring_;
  Phases due_ = 0;
};

// What the steps are working on.
struct Scene {
  const Tiling& t;
  const Traffic& traffic;
  GM_ADDR workspace;
  Spot spot{};
  uint64_t item = 0;
  bool starts_pass = true;
  Bytes inputs{};
  Bytes outputs{};
};

}  // namespace tiletune::fused
