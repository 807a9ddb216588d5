// Sorting and merging. Both put the greatest score first, and keep the order of equal ones.
//
// A record is a score and a 32-bit index in eight bytes or, on a chip with region proposals, eight
// elements of which the fifth is the score.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"
#include "kernels/emulator/values/numbers.h"

namespace tiletune::emu {
namespace {

constexpr std::int64_t kMostSortRepeats = 255;
constexpr std::int64_t kMostListRecords = 4095;
constexpr std::int64_t kRecordsPerCycle = 2;  // documented for pairs, assumed for proposals
constexpr int kProposalFields = 8;
constexpr int kProposalsPerRepeat = 16;

struct RecordFormat {
  DType type;
  std::int64_t bytes = 8;
  std::int64_t score_offset_bytes = 0;
  std::int64_t per_repeat = 32;

  RecordFormat(const CoreState& core, DType score_type) : type(score_type) {
    if (!core.features().region_proposals) return;
    bytes = std::int64_t{kProposalFields} * size_bytes(type);
    score_offset_bytes = std::int64_t{4} * size_bytes(type);
    per_repeat = kProposalsPerRepeat;
  }

  [[nodiscard]] float score(const std::byte* record) const {
    return static_cast<float>(load_number(type, record + score_offset_bytes));
  }
};

// Assumed: NaN is the greatest score, as it is in the sorts of NumPy and PyTorch.
bool outranks(float a, float b) { return a > b || (std::isnan(a) && !std::isnan(b)); }

void sort_repeat(UnifiedBuffer& ub, const Sorting& in, const RecordFormat& format,
                 std::int64_t repeat) {
  std::array<std::byte, std::size_t{kProposalsPerRepeat} * kBlockBytes> records{};
  std::array<std::pair<float, std::int64_t>, 32> ranks{};
  const std::int64_t first = repeat * format.per_repeat;
  for (std::int64_t i = 0; i < format.per_repeat; ++i) {
    std::byte* record = &records[i * format.bytes];
    if (in.indices.buffer == UbView::kUnset) {
      std::memcpy(record, ub.at(in.src.address + (first + i) * format.bytes), format.bytes);
    } else {
      const int score_bytes = size_bytes(in.type);
      std::memcpy(record, ub.at(in.src.address + (first + i) * score_bytes), score_bytes);
      std::memcpy(record + 4, ub.at(in.indices.address + (first + i) * 4), 4);
    }
    ranks[i] = {format.score(record), i};
  }
  std::stable_sort(ranks.begin(), ranks.begin() + format.per_repeat,
                   [](const auto& a, const auto& b) { return outranks(a.first, b.first); });
  for (std::int64_t i = 0; i < format.per_repeat; ++i) {
    std::memcpy(ub.at(in.dst.address + (first + i) * format.bytes),
                &records[ranks[i].second * format.bytes], format.bytes);
  }
}

using ListCounts = std::array<std::int64_t, Merging::kLists>;

std::int64_t total_of(const ListCounts& counts) {
  return std::reduce(counts.begin(), counts.end());
}

// Appends one repeat's records to `merged`, and returns how many each list gave.
ListCounts merge_lists(UnifiedBuffer& ub, const Merging& in, const RecordFormat& format,
                       const ListCounts& lengths, std::int64_t offset_bytes,
                       std::vector<std::byte>& merged) {
  ListCounts taken{};
  std::array<float, Merging::kLists> scores{};
  const auto head = [&](int list) {
    return ub.at(in.lists[list].address + offset_bytes + taken[list] * format.bytes);
  };
  for (int list = 0; list < Merging::kLists; ++list) {
    if (lengths[list] != 0) scores[list] = format.score(head(list));
  }
  while (taken != lengths) {
    int best = -1;
    for (int list = 0; list < Merging::kLists; ++list) {
      if (taken[list] < lengths[list] && (best < 0 || outranks(scores[list], scores[best])))
        best = list;
    }
    merged.insert(merged.end(), head(best), head(best) + format.bytes);
    if (++taken[best] < lengths[best]) {
      scores[best] = format.score(head(best));
    } else if (in.stops_at_exhaustion) {
      break;
    }
  }
  return taken;
}

// The lengths of the lists that take part.
ListCounts decode_lists(CoreState& core, const Merging& in, const RecordFormat& format,
                        const Label& label) {
  if (in.valid_bits != 3 && in.valid_bits != 7 && in.valid_bits != 15) {
    core.faults->abort(FaultCode::kRange, label.site,
                       "the validBit of {} is {}; it must be 3, 7 or 15", label.name,
                       in.valid_bits);
  }
  check_range(core, label, "repeat count", in.repeats, kMostSortRepeats);
  ListCounts lengths{};
  bool are_alike = in.valid_bits == 15 && !in.stops_at_exhaustion;
  for (int list = 0; list < Merging::kLists && (in.valid_bits >> list & 1) != 0; ++list) {
    lengths[list] = in.lengths[list];
    check_range(core, label, "length of a list", lengths[list], kMostListRecords);
    if (lengths[list] != 0) check_tensor(core, in.lists[list], format.bytes, label);
    are_alike = are_alike && lengths[list] == lengths[0] &&
                in.lists[list].address == in.lists[0].address + list * lengths[0] * format.bytes;
  }
  if (in.repeats > 1 && !are_alike) {
    core.faults->abort(FaultCode::kRange, label.site,
                       "{} repeats only over four lists of one length that lie end to end, and "
                       "without ifExhaustedSuspension",
                       label.name);
  }
  return lengths;
}

}  // namespace

void run(CoreState& core, const Sorting& instruction) {
  const Sorting& in = instruction;
  const bool of_proposals = core.features().region_proposals;
  const Label label{of_proposals ? "RpSort16" : "Sort32", in.site};
  count_vector_call(core, label);
  check_range(core, label, "repeat count", in.repeats, kMostSortRepeats);
  if (in.repeats == 0) return;

  const RecordFormat format(core, in.type);
  const std::int64_t records = in.repeats * format.per_repeat;
  const Span written = Span::dense(in.dst.address, records * format.bytes);
  VectorIssue issue(core, label);
  const auto read = [&](UbView tensor, std::int64_t element_bytes) {
    const Span span = Span::dense(tensor.address, records * element_bytes);
    issue.touch_aligned(Access::kRead, tensor, span);
    // Each repeat reads before it writes, and the writes catch up last at the last repeat.
    const bool trails = written.end - format.per_repeat * format.bytes <=
                        span.end - format.per_repeat * element_bytes;
    if (in.repeats > 1 && !trails) forbid_overlap(core, label, written, span);
  };
  read(in.src, of_proposals ? format.bytes : size_bytes(in.type));
  if (!of_proposals) read(in.indices, 4);
  issue.touch_aligned(Access::kWrite, in.dst, written);
  issue.run(VectorIssue::Work::moving(records / kRecordsPerCycle));
  for (std::int64_t repeat = 0; core.computes() && repeat < in.repeats; ++repeat)
    sort_repeat(core.ub, in, format, repeat);
}

void run(CoreState& core, const Merging& instruction) {
  const Merging& in = instruction;
  const bool of_proposals = core.features().region_proposals;
  const Label label{of_proposals ? "MrgSort4" : "MrgSort", in.site};
  count_vector_call(core, label);
  const RecordFormat format(core, in.type);
  const ListCounts lengths = decode_lists(core, in, format, label);
  const std::int64_t repeat_bytes = total_of(lengths) * format.bytes;
  if (in.repeats == 0) return;
  core.result(ResultRegister::kMerged) = 0;
  if (repeat_bytes == 0) return;

  VectorIssue issue(core, label);
  std::array<Span, Merging::kLists> reads{};
  for (int list = 0; list < Merging::kLists; ++list) {
    if (lengths[list] == 0) continue;
    reads[list] = Span::strided(in.lists[list].address, lengths[list] * format.bytes, repeat_bytes,
                                in.repeats);
    issue.touch(Access::kRead, in.lists[list], reads[list]);
  }
  // Without values, all lists are taken to run out together.
  ListCounts taken = lengths;
  std::vector<std::byte> merged;
  for (std::int64_t repeat = 0; core.computes() && repeat < in.repeats; ++repeat)
    taken = merge_lists(core.ub, in, format, lengths, repeat * repeat_bytes, merged);
  const std::int64_t records = in.repeats * total_of(taken);
  const bool is_unknown = in.stops_at_exhaustion && !core.computes();
  const Span written = Span::dense(in.dst.address, (is_unknown ? 1 : records) * format.bytes);
  check_tensor(core, in.dst, of_proposals ? format.bytes : kBlockBytes, label);
  issue.touch(Access::kWrite, in.dst, written);
  for (int list = 0; list < Merging::kLists; ++list) {
    if (lengths[list] != 0) forbid_overlap(core, label, written, reads[list]);
    core.result(ResultRegister::kMerged) |= static_cast<std::uint64_t>(taken[list]) << 16 * list;
  }
  issue.run(VectorIssue::Work::moving(ceil_div(records, kRecordsPerCycle)));
  if (core.computes()) std::ranges::copy(merged, core.ub.at(in.dst.address));
}

void run(CoreState& core, const FieldMove& instruction) {
  constexpr int kLastField = 5;
  const FieldMove& in = instruction;
  const bool extracts = in.access == Access::kRead;
  const Label label{extracts ? "ProposalExtract" : "ProposalConcat", in.site};
  count_vector_call(core, label);
  check_range(core, label, "repeat count", in.repeats, kMostSortRepeats);
  check_range(core, label, "modeNumber", in.field, kLastField);
  if (in.repeats == 0) return;

  const std::int64_t lane_bytes = size_bytes(in.type);
  const std::int64_t count = std::int64_t{in.repeats} * kProposalsPerRepeat;
  const Span elements = Span::dense(in.elements.address, count * lane_bytes);
  const Span proposals = Span::dense(in.proposals.address, count * lane_bytes * kProposalFields);
  VectorIssue issue(core, label);
  // Proposals count as whole, since most kernels leave fields unset and have them sorted too.
  issue.touch_aligned(extracts ? Access::kWrite : Access::kRead, in.elements, elements);
  issue.touch_aligned(in.access, in.proposals, proposals);
  if (!extracts || elements.begin > proposals.begin)
    forbid_overlap(core, label, proposals, elements);
  if (core.computes()) core.ub.note_filler(proposals.hull());
  issue.run(VectorIssue::Work::moving(proposals.run_bytes / kRepeatBytes));
  for (std::int64_t i = 0; core.computes() && i < count; ++i) {
    std::byte* element = core.ub.at(elements.begin + i * lane_bytes);
    std::byte* field = core.ub.at(proposals.begin + (i * kProposalFields + in.field) * lane_bytes);
    std::memmove(extracts ? element : field, extracts ? field : element, lane_bytes);
  }
}

}  // namespace tiletune::emu
