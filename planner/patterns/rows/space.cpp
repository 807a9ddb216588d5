// The knobs of the row ops, and the values that are worth trying.
#include <fmt/core.h>

#include <algorithm>

#include "planner/npu/areas.h"
#include "planner/npu/fusion.h"
#include "planner/patterns/rows/rows_lookup.h"
#include "planner/patterns/rows/tiler.h"
#include "planner/search/axes.h"

namespace tiletune::rows {
namespace {

constexpr std::uint32_t kMostRoundRows = 255;  // repeats have 8 bits

class RowSpace : public Space {
 public:
  explicit RowSpace(const Tiler& tiler)
      : tiler_(tiler),
        device_(tiler.device),
        call_(tiler.has_call() ? tiler.op.call : nullptr),
        whole_(tiler.whole_work()),
        rows_(i64(tiler.dims.rows)),
        length_(i64(tiler.dims.length)),
        block_(i64(block_elements(tiler.dims))),
        in_ub_(tiler.problem.scope == Scope::kCall) {
    if (call_ == nullptr) return;
    const auto flaw = call_->flaw(tiler.problem);
    option_ = call_->option(tiler.problem);
    if (!flaw || !flaw->option) return;
    ruled_out.push_back({"fails hard data", {{"schedule", "api"}, *flaw->option}, flaw->cause});
    option_ = false;
  }

  [[nodiscard]] Outline outline(const Fields& knobs) const override {
    const Tiling t = tiling(knobs);
    return outline_with(t, knobs_of(tiler_.op, t), device_, tiler_.scratch_bytes(t));
  }

 protected:
  [[nodiscard]] Tiling tiling(const Fields& given) const {
    const auto named = std::ranges::find(kScheduleNames.begin() + (in_ub_ ? kBatchCall : kBatch),
                                         kScheduleNames.end(), given.text("schedule"));
    Knobs knobs{};
    knobs.schedule = static_cast<Schedule>(named - kScheduleNames.begin());
    knobs.cores = knob_or(given, "cores", 1);
    knobs.tile = knob_or(given, "tile", knobs.schedule == kApiCall ? UINT32_MAX : 1);
    knobs.buffers = knob_or(given, "buffers", 1);
    knobs.parts = knob_or(given, "parts", 1);
    knobs.width = knob_or(given, "width", 1);
    knobs.pack = knob_or(given, "pack", 0);
    knobs.bypass = knob_or(given, "bypass_l2", 0);
    knobs.list = knob_or(given, "list", 0);
    knobs.unroll = unroll_of(given);
    knobs.gather = knob_or(given, "gather", 0);
    if (!is_vendors(knobs.schedule)) return tiler_.tiling(knobs);

    if (call_->has_rounds) knobs.round_rows = knob_or(given, "round", 1);
    const VendorCall* second = tiler_.op.second_call;
    knobs.second = second == nullptr ? 0 : knob_or(given, second->knob, 0);
    if (knobs.second != 0) {
      return tiler_.tiling(knobs, second->option_kind == VendorCall::Option::kIfXMayBeDestroyed &&
                                      tiler_.may_destroy_x(*second));
    }
    const Tiling t = tiler_.tiling(knobs, option_);
    const bool option = t.schedule == kApi ? call_->option_for(call_of(t), false) : t.api_option;
    return option == t.api_option ? t : tiler_.tiling(knobs, option);
  }

  // A call on f32 copies may have to take the rows that lie in UB a slice at a time.
  [[nodiscard]] bool slices() const { return call_ != nullptr && tiler_.widens_for(*call_); }

  [[nodiscard]] std::int64_t share(const Fields& knobs) const {
    return i64(largest_share(tiling(knobs).deal));
  }

  void add_call(std::vector<Axis> axes) {
    if (call_ == nullptr) return;
    // It may need less stack than any other tiling.
    if (const VendorCall* second = tiler_.op.second_call)
      families.push_back({{{"schedule", "api"}, {second->knob, std::int64_t{1}}}, axes, false});
    families.push_back({{{"schedule", "api"}}, std::move(axes)});
  }

  // Where the op can fuse, calls on tensors are listed only for a budget or a pin, unless registers
  // would leave lanes idle or spend most of their time on the ends of rows.
  void add_ours(Family family) {
    const bool rivals_registers =
        tiler_.dims.inner > 1
            ? tiler_.dims.inner < 64
            : !tiler_.op.applies && !usually_gathers(tiler_.dims) && length_ < 512;
    if (tiler_.needs.fuses != 0) {
      family.fixed.set("fuse", 0);
      family.is_usual = family.is_usual && rivals_registers;
    }
    families.push_back(std::move(family));
  }

  void add_fused(Family family, std::int64_t most_unroll = kMostUnroll / 2) {
    if (tiler_.needs.fuses == 0) return;
    families.push_back(fused_family(std::move(family), usual_unroll(tiler_.dims), most_unroll));
    // One call has no other knob, and a poor first value would keep it out of refinement.
    Axis& unroll = families.back().axes[0];
    if (in_ub_) unroll = count_axis(unroll.knob, unroll.counts, unroll.counts);
  }

  void add_both(const Family& family) {
    add_ours(family);
    add_fused(family);
  }

  // Whole rows in registers: side by side, and short ones also one to a lane.
  void add_fused_batches(std::vector<Axis> axes) {
    const bool is_short = usually_gathers(tiler_.dims);
    if (is_short) add_fused({{{"schedule", "batch"}, {"gather", std::int64_t{1}}}, axes});
    if (!in_ub_) axes.insert(axes.begin(), packs());
    add_fused({{{"schedule", "batch"}}, std::move(axes), !is_short || length_ > 8}, kMostUnroll);
  }

  // Packing costs by the element, and a ragged store by the row.
  [[nodiscard]] Axis packs() const {
    const bool ragged = length_ % block_ != 0;
    const Values usual = !ragged || length_ > 4096 ? Values{0}
                         : length_ < 256           ? Values{1}
                                                   : Values{0, 1};
    return count_axis("pack", usual, ragged ? Values{0, 1} : Values{});
  }

  // Tiles of a fused batch have whole groups of rows, if there are that many.
  [[nodiscard]] std::int64_t group_rows(const Fields& knobs) const {
    const std::int64_t lanes = knob_or(knobs, "gather", 0) != 0 ? 64 : 1;
    const std::int64_t rows = std::max<std::int64_t>(lanes * unroll_of(knobs), 1);
    const std::int64_t bytes = rows * length_ * i64(tiler_.dims.element_bytes);
    return rows <= share(knobs) && 4 * bytes <= device_.ub_bytes ? rows : 1;
  }

  // Usual tiles take at least this many bytes of UB for each element.
  [[nodiscard]] Family columns(std::int64_t element_bytes) const {
    const Dims whole = tiler_.dims;
    const std::int64_t most = device_.ub_bytes / element_bytes;
    const Values all_tiles{most / 16, most / 4, most / 2, most * 3 / 4};
    const auto widths_for = [=](const Fields& knobs, std::int64_t tile) {
      const std::int64_t usual = usual_width(whole, knobs.integer("cores"), tile);
      return Values{usual, ceil_div(usual, 2), std::min(4 * usual, tile)};
    };
    const auto widths = [=](const Fields& knobs) {
      Values all;
      for (const std::int64_t tile : all_tiles)
        std::ranges::copy(widths_for(knobs, tile), std::back_inserter(all));
      return all;
    };
    const auto tiles = [=](const Fields& knobs) {
      Values suited = all_tiles;
      std::erase_if(suited, [&](std::int64_t tile) {
        return std::ranges::count(widths_for(knobs, tile), knobs.integer("width")) == 0;
      });
      return suited.empty() ? all_tiles : suited;
    };
    Axis width = size_axis("width", widths, [=, this](const Fields&) {
      return std::vector<Cut>{{i64(whole.inner), {block_, 64}}};
    });
    width.makes_items = true;
    const auto whole_rows = [this](const Fields& knobs) {
      const std::int64_t pitch = tiling(knobs).pitch;
      return std::vector<Cut>{{length_ * pitch, {pitch}}};
    };
    return {{{"schedule", "columns"}},
            {cores_axis(device_, whole_, rows_ * ceil_div(i64(whole.inner), 64)),
             buffers_axis({2, 3}), width, size_axis("tile", tiles, whole_rows)}};
  }

  const Tiler tiler_;
  const Device& device_;
  const VendorCall* call_;
  Work whole_;
  std::int64_t rows_, length_, block_;
  bool in_ub_;

 private:
  [[nodiscard]] Realized build(const Fields& wish) const override {
    const Tiling t = tiling(wish);
    const Fields knobs = knobs_of(tiler_.op, t);
    if (auto overflow =
            beyond_ub(knobs, regions_of(tiler_.op, t), device_, tiler_.scratch_bytes(t)))
      return *overflow;
    if (shares_a_line(t, tiler_.target))
      return Rejection{
          "cores would share a block", knobs,
          fmt::format("v200 cannot store the {} of one row alone", tiler_.op.results[0])};
    if (crosses_cores(t) && !device_.features().any_sync_all)
      return Rejection{"needs SyncAll", knobs, "this chip has none"};
    if (has_too_many_parts(t))
      return Rejection{
          "too many parts", knobs,
          fmt::format("{} parts; the first core can add up {}", t.deal.items, kMostParts)};
    if (!is_vendors(t.schedule)) return tiler_.candidate(t);
    if (!can_store_each_call(t, tiler_.target))
      return Rejection{
          "cores would share a block", knobs,
          fmt::format("the results of {} rows are not two or more of the blocks that v200 stores",
                      t.tile_rows)};
    const VendorCall& call = function_of(tiler_.op, t);
    if (!call.exists_on(device_))
      return Rejection{"no such call", knobs, "this chip's library has no " + call.function};
    if (const auto flaw = tiler_.flaw_of(t); flaw && !flaw->option)
      return Rejection{"fails hard data", knobs, flaw->cause};
    auto defect = call.kernel_defect(call_of(t), t.round_rows);
    if (t.round_rows > kMostRoundRows) defect = {"", "a round has more than 255 rows"};
    if (defect) return Rejection{"the vendor's kernel is wrong here", knobs, defect->cause};
    return tiler_.candidate(t);
  }

  bool option_ = false;
};

// An op that applies needs many bytes of UB for each element, so its largest tiles are its best.
class ApplyingSpace final : public RowSpace {
 public:
  explicit ApplyingSpace(const Tiler& tiler) : RowSpace(tiler) {
    if (tiler.dims.inner > 1) {
      add_ours(columns(6 + 4 * i64(tiler.dims.element_bytes + tiler.needs.spare_tiles)));
      add_fused(columns(4 * i64(tiler.dims.element_bytes)));
    } else if (in_ub_) {
      add_ours({{{"schedule", "batch"}}, {whole_rows(64)}});
      add_fused_batches({});
      add_call(slices() ? std::vector{whole_rows(64), rounds()} : std::vector{rounds()});
    } else {
      const Axis cores = cores_axis(device_, whole_, rows_);
      const Axis bypass = bypass_axis(device_, whole_);
      add_ours({{{"schedule", "batch"}}, {cores, packs(), batch_buffers(), whole_rows(4), bypass}});
      // Each pair of slots is a vector function to be timed, so more buffers are left to
      // refinement.
      add_fused_batches({cores, buffers_axis(Values{2}), whole_rows(4), bypass});
      add_call({cores, buffers_axis(length_ > 4096 ? Values{1, 2} : Values{2}), whole_rows(2),
                rounds()});
      add_both(streams());
      if (tiler.needs.merges_early != 0 && length_ > 128) add_ours(short_lists());
    }
  }

 private:
  // Even tiles, from the largest that fits UB down to one `shrink` times smaller.
  [[nodiscard]] Values tiles(Fields knobs, const Cut& cut, std::int64_t shrink) const {
    knobs.set("round", INT32_MAX);
    const std::int64_t unit = cut.grains[0];
    const auto fits = [&](std::int64_t units) {
      knobs.set("tile", units * unit);
      return outline(knobs).fits_ub;
    };
    const std::int64_t all = ceil_div(cut.total, unit);
    const std::int64_t most =
        std::max<std::int64_t>(largest_passing(std::min(all, device_.ub_bytes / unit), fits), 1);
    Values sizes;
    if (shrink > 2) sizes = {unit, unit * ceil_div(most, 4 * shrink)};
    for (const std::int64_t units : ladder(ceil_div(most, shrink), most))
      sizes.push_back(unit * even_size(all, units));
    return sizes;
  }

  [[nodiscard]] Axis whole_rows(std::int64_t shrink) const {
    const auto cuts = [this](const Fields& knobs) {
      return std::vector<Cut>{{share(knobs) * length_, {length_, 8 * length_}}};
    };
    return size_axis(
        "tile",
        [=, this](const Fields& knobs) {
          return tiles(knobs, {cuts(knobs)[0].total, {group_rows(knobs) * length_}}, shrink);
        },
        cuts);
  }

  [[nodiscard]] Axis rounds() const {
    const auto most = [this](const Fields& knobs) {
      return std::min<std::int64_t>(tiling(knobs).tile_rows, kMostRoundRows);
    };
    const auto usual = [=, this](const Fields& knobs) {
      return in_ub_ && !slices() ? ladder(1, most(knobs)) : Values{most(knobs)};
    };
    return size_axis("round", usual, [=](const Fields& knobs) {
      return std::vector<Cut>{{most(knobs), {1, 8}}};
    });
  }

  [[nodiscard]] Axis batch_buffers() const {
    return buffers_axis([this](const Fields& knobs) {
      return share(knobs) <= 8 || length_ > 4096 ? Values{1, 2, 3} : Values{2, 3};
    });
  }

  [[nodiscard]] Family streams() const {
    const std::int64_t most_parts =
        std::max<std::int64_t>(1, std::min(device_.cores / rows_, length_ / 1024));
    const auto cores = [=, this](const Fields& knobs) {
      return knobs.integer("parts") == 1 ? core_counts(device_, whole_, rows_)
                                         : Values{device_.cores};
    };
    const auto cuts = [this](const Fields& knobs) {
      return std::vector<Cut>{{ceil_div(length_, knobs.integer("parts")), {64, 256}}};
    };
    const auto usual = [=, this](const Fields& knobs) {
      return tiles(knobs, cuts(knobs)[0], knobs.integer("parts") == 1 ? 3 : 1);
    };
    // A row that fits a tile with room to spare is no work for a stream.
    return {{{"schedule", "stream"}},
            {parts_axis(ladder(1, most_parts), device_.cores / rows_), cores_axis(device_, cores),
             buffers_axis({2, 3}), size_axis("tile", usual, cuts)},
            length_ > 4096};
  }

  // A list of all chunks grows with the row, so under a small budget they are merged on the way.
  [[nodiscard]] Family short_lists() const {
    Family family = streams();
    family.axes[0] = parts_axis({1}, 1);
    family.axes.insert(family.axes.begin() + 1,
                       count_axis("list", Values{2, kShortList}, every_count(2, 64)));
    family.is_usual = false;
    return family;
  }
};

// An op that only sums waits for its loads, so small tiles, which start sooner, can win too.
class SummingSpace final : public RowSpace {
 public:
  explicit SummingSpace(const Tiler& tiler) : RowSpace(tiler) {
    const Axis tile = size_axis("tile", std::bind_front(&SummingSpace::tiles, this),
                                [this](const Fields& knobs) { return std::vector{cut(knobs)}; });
    if (tiler.dims.inner > 1) {
      add_both(columns(10));
    } else if (in_ub_) {
      add_ours({{{"schedule", "batch"}}, {tile}});
      add_fused_batches({});
      add_call(slices() ? std::vector{tile} : std::vector<Axis>{});
    } else {
      const Axis cores = cores_axis(device_, whole_, rows_);
      const Axis buffers = buffers_axis({1, 2, 3});
      add_ours({{{"schedule", "batch"}}, {cores, buffers, tile}});
      add_fused_batches({cores, buffers, tile});
      add_call({cores, buffers_axis(Values{2}), tile});
      // Rows that fit a tile are no work for a stream.
      add_both({{{"schedule", "stream"}}, {cores, buffers, tile}, length_ > 1024});
      add_both(splits(buffers, tile));
    }
  }

 private:
  // A split pays for a barrier, so it is for long rows that whole ones deal out badly.
  [[nodiscard]] Family splits(const Axis& buffers, const Axis& tile) const {
    const std::int64_t granule = tiler_.target.whole_blocks ? block_ : 1;
    const std::int64_t most = std::min({device_.cores, length_ / 2048, 4 * device_.cores / rows_});
    const auto cores = [=, this](const Fields& knobs) {
      return Values{core_counts(device_, whole_, rows_ * knobs.integer("parts")).back()};
    };
    return {{{"schedule", "split"}},
            {parts_axis(ladder(1, std::max<std::int64_t>(most, 1)), device_.cores),
             cores_axis(device_, cores), buffers, tile},
            length_ >= 4096 && rows_ < 4 * granule * device_.cores};
  }

  [[nodiscard]] Cut cut(const Fields& knobs) const {
    const Tiling dealt = tiling(knobs);
    if (!takes_whole_rows(dealt.schedule)) return {i64(dealt.part_elements), {block_, 64, 256}};
    return {i64(largest_share(dealt.deal)) * length_, {length_, block_ * length_}};
  }

  [[nodiscard]] Values tiles(const Fields& knobs) const {
    const Tiling dealt = tiling(knobs);
    const bool whole_rows = takes_whole_rows(dealt.schedule);
    const std::int64_t unit = whole_rows ? length_ : 1;
    const std::int64_t all = whole_rows ? i64(end_item(dealt.deal, 0)) : i64(dealt.part_elements);
    const std::int64_t room = device_.ub_bytes / (tiler_.dims.element_bytes == 4 ? 4 : 6) /
                              (whole_rows ? std::max<std::int64_t>(length_, 8) : 1);
    const std::int64_t most = std::clamp<std::int64_t>(room, 1, all);
    const std::int64_t least = std::max<std::int64_t>(
        is_call(dealt.schedule) ? 1 : std::min(most / 16, 512 / unit), whole_rows ? 1 : 64);
    // The vendor's call works row by row, so its tile hardly matters.
    const std::int64_t fitting = std::max<std::int64_t>(std::min(most, room / 2), 1);
    Values sizes = dealt.schedule == kApi
                       ? Values{ceil_div(fitting, 8), ceil_div(fitting, 3), fitting}
                       : ladder(least, most);
    for (std::int64_t& size : sizes) {
      // Even tiles, and a whole number of blocks of results or of L2 lines where that costs little.
      const std::int64_t step = !whole_rows ? (size >= 2048 ? 256 : 64)
                                            : std::max(size >= 24 ? block_ : 1, group_rows(knobs));
      size = unit * even_size(all, size, step);
    }
    return sizes;
  }
};

}  // namespace

std::unique_ptr<Space> make_space(const Tiler& tiler) {
  if (tiler.op.applies) return std::make_unique<ApplyingSpace>(tiler);
  return std::make_unique<SummingSpace>(tiler);
}

}  // namespace tiletune::rows
