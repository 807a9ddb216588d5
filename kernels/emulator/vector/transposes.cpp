// Transposes of more than one square of 16-bit lanes.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"

namespace tiletune::emu {
namespace {

constexpr int kListRows = ListTransposition::kRows;
constexpr Cycles kListRepeatCycles = 2;  // documented: 256 bytes in a cycle

// The rows of one side of a TransDataTo5HD, as the first repeat finds them.
struct RowList {
  std::array<UbView, kListRows> rows;
  std::int64_t pitch_bytes;
  std::int64_t row_bytes;

  [[nodiscard]] std::int64_t address(int row, std::int64_t repeat) const {
    return rows[row].address + repeat * pitch_bytes;
  }

  // Calls visit(tensor, span), with rows that coincide or adjoin taken together.
  template <class Visitor>
  void for_each_span(std::int64_t repeats, Visitor visit) const {
    auto sorted = rows;
    std::ranges::sort(sorted, {}, &UbView::address);
    for (int first = 0, last = 0; first < kListRows; first = ++last) {
      while (last + 1 < kListRows && sorted[last + 1].end == sorted[first].end &&
             sorted[last + 1].address <= sorted[last].address + row_bytes)
        ++last;
      const std::int64_t begin = sorted[first].address;
      visit(sorted[first],
            Span::strided(begin, sorted[last].address + row_bytes - begin, pitch_bytes, repeats));
    }
  }

  // A bank group serves one block in a cycle (timing/bank_model.h).
  [[nodiscard]] Cycles bank_cycles() const {
    constexpr int kBankGroups = 16;
    std::array<Cycles, kBankGroups> blocks{};
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      if (std::ranges::find(rows.begin(), row, row->address, &UbView::address) == row)
        ++blocks[row->address / kBlockBytes % kBankGroups];
    }
    return std::ranges::max(blocks);
  }
};

RowList decode_rows(CoreState& core, const ListTransposition& in,
                    const ListTransposition::Side& side, VectorIssue& issue, const Label& label) {
  const bool of_bytes = size_bytes(in.type) == 1;
  RowList list{
      {}, std::int64_t{side.repeat_stride} * kBlockBytes, kBlockBytes / (of_bytes ? 2 : 1)};
  std::ranges::copy(side.rows, list.rows.begin());
  if (side.table.buffer != UbView::kUnset) {
    std::array<std::int64_t, kListRows> addresses{};
    check_tensor(core, side.table, kBlockBytes, label);
    issue.touch(Access::kRead, side.table, Span::dense(side.table.address, sizeof addresses));
    if (core.computes()) std::memcpy(&addresses, core.ub.at(side.table.address), sizeof addresses);
    for (int row = 0; row < kListRows; ++row)
      list.rows[row] = {static_cast<std::uint32_t>(addresses[row]), core.device->ub_bytes,
                        UbView::kUnpooled};
  }
  for (UbView& row : list.rows) {
    check_range(core, label, "address of a row", row.address, core.device->ub_bytes);
    check_tensor(core, row, kBlockBytes, label);
    // The chip steps before a lone repeat, but after each of several.
    if (in.repeats == 1) row.address += list.pitch_bytes;
    if (of_bytes && side.high_half) row.address += list.row_bytes;
  }
  return list;
}

// A repeat reads all its rows before it writes one, so it may work in place.
bool reads_earlier_rows(const RowList& dst, const RowList& src, std::int64_t repeats,
                        std::int64_t ub_bytes) {
  std::vector<bool> written(ub_bytes / dst.row_bytes);
  for (std::int64_t repeat = 0; repeat < repeats; ++repeat) {
    for (int row = 0; row < kListRows; ++row) {
      if (written[src.address(row, repeat) / dst.row_bytes]) return true;
    }
    for (int row = 0; row < kListRows; ++row)
      written[dst.address(row, repeat) / dst.row_bytes] = true;
  }
  return false;
}

std::vector<Range> undefined_bytes(UnifiedBuffer& ub, const RowList& list, std::int64_t repeats) {
  std::vector<Range> holes;
  list.for_each_span(repeats, [&](UbView /*tensor*/, const Span& span) {
    span.for_each_run([&](Range run) {
      if (ub.note_read(Span::dense(run.begin, run.size()))) return;
      for (std::int64_t at = run.begin; at < run.end; ++at) {
        if (ub.note_read(Span::dense(at, 1))) continue;
        if (holes.empty() || holes.back().end != at) holes.push_back({at, at});
        ++holes.back().end;
      }
    });
  });
  return holes;
}

// Column c of the sixteen rows fills the next sixteen lanes of dst's rows.
void transpose_rows(UnifiedBuffer& ub, const RowList& dst, const RowList& src, int lane_bytes,
                    std::int64_t repeat, bool has_holes) {
  std::array<std::byte, std::size_t{kListRows} * kBlockBytes> turned{};
  std::array<bool, turned.size()> is_hole{};
  for (int row = 0; row < kListRows; ++row) {
    const std::int64_t from = src.address(row, repeat);
    for (std::int64_t at = 0; at < src.row_bytes; at += lane_bytes) {
      const std::int64_t to = at * kListRows + std::int64_t{row} * lane_bytes;
      std::memcpy(&turned[to], ub.at(from + at), lane_bytes);
      for (int byte = 0; has_holes && byte < lane_bytes; ++byte)
        is_hole[to + byte] = !ub.note_read(Span::dense(from + at + byte, 1));
    }
  }
  for (int row = 0; row < kListRows; ++row) {
    const std::int64_t to = dst.address(row, repeat);
    std::memcpy(ub.at(to), &turned[row * dst.row_bytes], dst.row_bytes);
    if (!has_holes) continue;
    ub.note_write(Span::dense(to, dst.row_bytes));
    for (std::int64_t at = 0; at < dst.row_bytes; ++at) {
      if (is_hole[row * dst.row_bytes + at]) ub.poison({to + at, to + at + 1});
    }
  }
}

}  // namespace

void run(CoreState& core, const ListTransposition& instruction) {
  const ListTransposition& in = instruction;
  const Label label{"TransDataTo5HD", in.site};
  count_vector_call(core, label);
  // The addresses fill four registers.
  for (int i = 0; i < 4; ++i) core.clock.take(step::Scalar::kSync, label);
  if (in.repeats == 0) return;

  VectorIssue issue(core, label);
  const RowList src = decode_rows(core, in, in.src, issue, label);
  const RowList dst = decode_rows(core, in, in.dst, issue, label);
  // Addresses that lie in UB are known only in a value run, so the time must not depend on them.
  const bool has_tables = in.src.table.buffer != UbView::kUnset;
  if (core.computes() || !has_tables) {
    src.for_each_span(in.repeats, [&](UbView tensor, const Span& span) {
      issue.touch(Access::kRead, tensor, span);
    });
    dst.for_each_span(in.repeats, [&](UbView tensor, const Span& span) {
      issue.touch(Access::kWrite, tensor, span);
    });
    if (in.repeats > 1 && reads_earlier_rows(dst, src, in.repeats, core.device->ub_bytes)) {
      core.faults->error(FaultCode::kOverlap, label.site,
                         "a repeat of {} reads what an earlier one wrote", label.name);
    }
  }
  const Cycles bank_cycles = has_tables ? 0 : std::max(src.bank_cycles(), dst.bank_cycles());
  const Cycles conflict_cycles = std::max<Cycles>(bank_cycles - kListRepeatCycles, 0) * in.repeats;
  issue.set(VectorIssue::Work::moving(kListRepeatCycles * in.repeats));
  core.step.work.body_cycles += conflict_cycles;
  core.step.work.conflict_cycles += conflict_cycles;
  if (!core.computes()) return issue_step(core, core.step, label);

  // Ragged matrices are transposed with their padding. It stays undefined, and that is no fault.
  const std::vector<Range> holes = undefined_bytes(core.ub, src, in.repeats);
  for (const Range hole : holes) core.ub.note_write(Span::dense(hole.begin, hole.size()));
  issue_step(core, core.step, label);
  for (const Range hole : holes) core.ub.poison(hole);
  for (std::int64_t repeat = 0; repeat < in.repeats; ++repeat)
    transpose_rows(core.ub, dst, src, size_bytes(in.type), repeat, !holes.empty());
  // It writes whole squares, of which a ragged matrix needs only a part.
  dst.for_each_span(in.repeats, [&](UbView /*tensor*/, const Span& span) {
    span.for_each_run([&](Range rows) { core.ub.note_filler(rows); });
  });
}

void run(CoreState& core, const ImageTransposition& instruction) {
  constexpr std::int64_t kMostOnAxis = 4095;
  const ImageTransposition& in = instruction;
  const Label label{"Transpose", in.site};
  count_vector_call(core, label);
  check_range(core, label, "channel count", in.channels, kMostOnAxis);
  check_range(core, label, "height times width", in.pixels, kMostOnAxis);
  const int lane_bytes = size_bytes(in.type);
  const std::int64_t image_bytes = in.channels * in.pixels * lane_bytes;
  if (in.images * image_bytes == 0) return;
  if (in.pixels * lane_bytes % kBlockBytes != 0) {
    core.faults->abort(FaultCode::kAlign, label.site,
                       "a channel of Transpose has {} bytes, which is no multiple of 32",
                       in.pixels * lane_bytes);
  }

  VectorIssue issue(core, label);
  const Span read = Span::dense(in.src.address, in.images * image_bytes);
  const Span written = Span::dense(in.dst.address, in.images * image_bytes);
  issue.touch_aligned(Access::kRead, in.src, read);
  issue.touch_aligned(Access::kWrite, in.dst, written);
  forbid_overlap(core, label, written, read);
  auto work = VectorIssue::Work::moving(ceil_div(in.images * image_bytes, kRepeatBytes));
  Range used;
  if (!core.features().image_instructions && in.channels > 1) {
    // Assumed: a strip of pixels is transposed twice and copied twice, each time to its end.
    constexpr int kPasses = 4;
    const std::int64_t tile_bytes = std::int64_t{lane_bytes == 1 ? 32 : 16} * kBlockBytes;
    const std::int64_t tiles = in.to_channels_last ? in.channels + 2 : 2 * in.channels + 1;
    used = {in.work.address, in.work.address + tiles * tile_bytes};
    issue.touch_aligned(Access::kWrite, in.work, Span::dense(used.begin, used.size()));
    const std::int64_t strips = in.images * ceil_div(in.pixels * lane_bytes, tile_bytes);
    work = VectorIssue::Work::moving(kPasses * strips * in.channels * tile_bytes / kRepeatBytes);
    work.extra_cycles =
        (kPasses * strips - 1) * core.device->cost(work.cost, lane_bytes).drain_cycles;
  }
  issue.run(work);
  if (!core.computes()) return;

  core.ub.poison(used);
  const std::int64_t rows = in.to_channels_last ? in.channels : in.pixels;
  const std::int64_t columns = in.to_channels_last ? in.pixels : in.channels;
  for (std::int64_t image = 0; image < in.images; ++image) {
    const std::byte* from = core.ub.at(read.begin + image * image_bytes);
    std::byte* to = core.ub.at(written.begin + image * image_bytes);
    for (std::int64_t at = 0; at < rows * columns; ++at) {
      std::memmove(to + (at % columns * rows + at / columns) * lane_bytes, from + at * lane_bytes,
                   lane_bytes);
    }
  }
}

}  // namespace tiletune::emu
