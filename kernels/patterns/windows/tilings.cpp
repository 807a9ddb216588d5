#include "kernels/patterns/windows/tilings.h"

#include "planner/npu/areas.h"

namespace tiletune::windows {
namespace {

// A stride may leave lines out.
double used_sources(const Lines& l) {
  std::int64_t used = 0, end = 0;
  for (std::int64_t i = 0; i < l.results; ++i) {
    const Span span = span_of(l, i);
    used += Span{std::max(span.first, end), span.end}.size();
    end = span.end;
  }
  return static_cast<double>(used);
}

// Without those of the next tile, which may then come from L2.
double own_sources(const Lines& l, Span results) {
  return Span{span_of(l, results.first).first,
              std::min(span_of(l, results.end - 1).end, span_of(l, results.end).first)}
      .size();
}

// For each element of the forward op's result.
double marks_bytes(const Dims& d) {
  return d.marks == kMask ? taps_of(d) / 8.0 : d.marks == kIndices ? 4 : 0;
}

// From the elements that are read and written. No instruction takes more than 64 in a cycle.
Work work_of(const Dims& d, double read, double written) {
  const double pooled = d.is_gradient != 0 ? read : written;
  Work work{read * d.element_bytes, written * d.element_bytes, written / 64};
  // A gradient loads only those bits of a mask that reach its tile.
  if (d.is_gradient == 0) work.stored_bytes += pooled * marks_bytes(d);
  if (d.is_gradient != 0 && d.marks == kIndices) work.loaded_bytes += pooled * marks_bytes(d);
  if (d.marks != kNoMarks && d.is_gradient == 0) work.vector_cycles += pooled * taps_of(d) / 64;
  return work;
}

Fields knobs_of(const Tiling& t) {
  return {{"cores", i64(t.deal.cores)}, {"depth", t.depth},
          {"columns", t.columns},       {"rows", t.rows},
          {"buffers", t.input_slots},   {"bypass_l2", t.bypass}};
}

// Cores are alike if they start at the same place of a group, and alike within the lines of L2.
std::vector<CoreClass> core_classes(const Tiling& t) {
  const Dims& d = t.dims;
  const std::uint64_t layers = div_up(d.channels, t.depth), group = tiles_in_group(t);
  return classify_cores(i64(t.deal.cores), [&](std::uint64_t core) {
    const std::uint64_t first = first_item(t.deal, core), end = end_item(t.deal, core);
    const Box box = tile_at(t, first).written;
    const std::uint64_t planes = d.has_planes != 0 ? box.channel : box.image * d.channels;
    const std::uint64_t pooled = planes * d.rows.results * d.columns.results;
    const std::uint64_t marks = d.marks == kMask ? 2 * box.image * taps_of(d) * mask_words(d) : 0;
    const bool is_ragged = d.channels % t.depth != 0 && end + group > t.deal.items;
    return CoreKey{i64((end - first) << 8 | (is_ragged ? core % 255 + 1 : 0)),
                   i64(first % (d.has_planes != 0 ? group : group * layers)),
                   i64(planes * d.rows.sources * d.columns.sources * d.element_bytes % kLineBytes),
                   i64(pooled * d.element_bytes % kLineBytes), i64(marks % kLineBytes)};
  });
}

// Roughly, for each tile.
std::int64_t instructions_of(const Tiling& t, bool copies_by_row) {
  const Dims& d = t.dims;
  const Lines down = directed(d, d.rows), across = directed(d, d.columns);
  const std::uint64_t read_rows = reach(down, t.rows);
  const std::uint64_t sweeps = t.columns > widest_strip(d, t.depth) ? t.rows : div_up(t.depth, 64);
  const std::uint64_t lines = t.rows * reach(down, 1) + t.columns * reach(across, 1) * sweeps;
  const std::uint64_t taps =
      d.marks == kNoMarks ? 0 : 4 * taps_of(d) + window_of(d.columns) * read_rows;
  const std::uint64_t runs = d.has_planes != 0       ? t.depth
                             : t.depth == d.channels ? 1
                                                     : t.read_columns * read_rows;
  return i64(20 + lines + taps + read_rows + (copies_by_row ? 4 * runs : 0));
}

}  // namespace

Work whole_work(const Dims& d, L2State l2) {
  const Lines down = directed(d, d.rows), across = directed(d, d.columns);
  const auto planes = static_cast<double>(d.images * d.channels);
  Work whole = work_of(d, planes * used_sources(down) * used_sources(across),
                       planes * static_cast<double>(down.results * across.results));
  whole.l2 = l2;
  return whole;
}

std::vector<UbRegion> regions_of(const Tiling& t) {
  const std::array<std::string, kAreaCount> names{"f32 source",
                                                  "between passes",
                                                  "f32 result",
                                                  "chosen gradients",
                                                  "indices",
                                                  "bits",
                                                  "zeros",
                                                  "transposed",
                                                  buffered("inputs", t.input_slots),
                                                  buffered("outputs", t.output_slots)};
  return named_regions(t.areas, names);
}

Tilings::Tilings(const Dims& dims, const Problem& problem, const Device& device)
    : dims_(dims),
      problem_(problem),
      device_(device),
      target_(target_of(device)),
      height_(directed(dims, dims.rows).results),
      width_(directed(dims, dims.columns).results) {
  if (dims.marks == kMask && !device.features().padded_copies) {
    throw InputError(
        "format", fmt::format("{} cannot copy the parts of a block that a mask needs", device.name),
        "Use nchw or nhwc, which have indices");
  }
  if (!fits(tiling({}))) {
    throw InputError(shape_field(problem), "one window of 16 channels does not fit UB",
                     "Use reduce_mean or reduce_max for windows that cover the image");
  }
  const Work whole = whole_work(dims, problem.l2);
  Work busy = whole;
  busy.loaded_bytes = std::max(whole.loaded_bytes, whole.stored_bytes / 2);
  // A column of 16 channels fills a quarter of each repeat.
  busy.vector_cycles += static_cast<double>(elements_of(dims)) / 8;
  const std::int64_t grain = depth_grain(dims);
  const auto size = [this](const char* knob, Values (Tilings::*usual)(const Fields&) const,
                           const Cut& cut) {
    Axis axis = size_axis(knob, std::bind_front(usual, this),
                          [cut](const Fields&) { return std::vector{cut}; });
    axis.makes_items = true;
    return axis;
  };
  families = {{{},
               {cores_axis(device, busy,
                           i64(dims.images * div_up(dims.channels, grain)) * height_ * width_),
                buffers_axis({1, 2}), bypass_axis(device, whole),
                size("depth", &Tilings::depths, {i64(dims.channels), {grain}}),
                size("columns", &Tilings::widths, {width_, {1}}),
                size("rows", &Tilings::heights, {height_, {1}})}}};
}

Tiling Tilings::tiling(const Fields& knobs) const {
  return make_tiling(
      dims_,
      {knob_or(knobs, "cores", 1), knob_or(knobs, "depth", 1), knob_or(knobs, "columns", 1),
       knob_or(knobs, "rows", 1), knob_or(knobs, "buffers", 1), knob_or(knobs, "bypass_l2", 0)},
      target_);
}

bool Tilings::fits(const Tiling& t) const {
  return outline_with(t, {}, device_, reserved_bytes(dims_)).fits_ub;
}

Outline Tilings::outline(const Fields& knobs) const {
  const Tiling t = tiling(knobs);
  return outline_with(t, knobs_of(t), device_, reserved_bytes(dims_));
}

Realized Tilings::build(const Fields& knobs) const {
  const Tiling t = tiling(knobs);
  if (auto overflow = beyond_ub(knobs_of(t), regions_of(t), device_, i64(reserved_bytes(dims_))))
    return *overflow;
  return candidate_of(t);
}

Baseline Tilings::even_split(const StockLoop& loop) const {
  Baseline way{loop.name.empty()
                   ? "an even split over all cores with the largest double-buffered tile"
                   : "an even, double-buffered split" + loop.name,
               std::nullopt,
               true,
               {}};
  const Tiling t =
      plain_tiling(dims_, {loop.cores, 0, 0, 0, 2, loop.bypass_l2}, loop.cores * loop.least_tiles,
                   target_, std::bind_front(&Tilings::fits, this));
  adopt(way, candidate_of(t), regions_of(t), device_);
  return way;
}

Candidate Tilings::candidate_of(const Tiling& t) const {
  constexpr std::uint64_t kMostCounted = 512;
  Candidate candidate = candidate_with(t, 0, t.deal.cores, knobs_of(t));
  flag_side_effects(candidate, t.bypass != 0, false);
  candidate.classes = core_classes(t);
  const Lines down = directed(dims_, dims_.rows), across = directed(dims_, dims_.columns);
  double read = 0, written = 0;
  for (std::uint64_t item = 0; item < std::min(end_item(t.deal, 0), kMostCounted); ++item) {
    const Box box = tile_at(t, item).written;
    read += own_sources(down, box.rows) * own_sources(across, box.columns) * box.channels;
    written += 1.0 * box.rows.size() * box.columns.size() * box.channels;
  }
  Work first = work_of(dims_, read, written);
  // There the ends of runs may go through the scalar unit.
  if (target_.whole_blocks) first.stored_bytes = 0;
  candidate.lower_bound_us = bound_of(problem_, device_, candidate.block_dim, first);
  candidate.steps = i64(t.deal.per_core) * instructions_of(t, target_.whole_blocks);
  return candidate;
}

Values Tilings::depths(const Fields& knobs) const {
  // Planes are copied one by one anyway, but the channels of a pixel should come in long runs.
  const bool is_small = dims_.rows.sources * dims_.columns.sources <= 1024;
  const Values wishes = dims_.has_planes == 0 ? Values{64, 256}
                        : is_small            ? Values{16, 64}
                                              : Values{16};
  const std::int64_t grain = depth_grain(dims_), channels = i64(dims_.channels);
  const std::int64_t most =
      std::max(grain, largest_size(*this, knobs, "depth", {channels, {grain}}));
  std::set<std::int64_t> all;
  for (const std::int64_t wish : wishes)
    all.insert(even_size(channels, std::min(wish, most), grain));
  return {all.begin(), all.end()};
}

// As wide as can be, and narrower if that leaves few rows or few tiles.
Values Tilings::widths(const Fields& knobs) const {
  const std::int64_t depth = tiling(knobs).depth;
  const std::int64_t most = std::clamp(largest_size(*this, knobs, "columns", {width_, {1}}),
                                       std::int64_t{1}, i64(widest_strip(dims_, depth)));
  const std::int64_t all_rows = i64(dims_.images * div_up(dims_.channels, depth)) * height_;
  Values all{even_size(width_, most)};
  Fields tall = knobs;
  tall.set("rows", std::min<std::int64_t>(height_, 8));
  const std::int64_t square = largest_size(*this, tall, "columns", {width_, {1}});
  if (square != 0 && square < all[0]) all.push_back(even_size(width_, square));
  const std::int64_t strips = ceil_div(knobs.integer("cores"), all_rows);
  if (ceil_div(width_, strips) < all.back()) all.push_back(ceil_div(width_, strips));
  return all;
}

Values Tilings::heights(const Fields& knobs) const {
  const Tiling t = tiling(knobs);
  const std::int64_t strips =
      i64(dims_.images * div_up(dims_.channels, t.depth)) * ceil_div(width_, t.columns);
  const std::int64_t share = ceil_div(height_, ceil_div(knobs.integer("cores"), strips));
  const std::int64_t most =
      std::clamp(largest_size(*this, knobs, "rows", {height_, {1}}), std::int64_t{1}, share);
  std::set<std::int64_t> all;
  for (const std::int64_t wish : ladder(ceil_div(most, 2), most))
    all.insert(even_size(height_, wish));
  return {all.begin(), all.end()};
}

}  // namespace tiletune::windows
