// Calls with two results: Interleave, DeInterleave and Mull.
#include <cstring>
#include <vector>

#include "kernels/emulator/checks/ub_access.h"
#include "kernels/emulator/core/instructions.h"

namespace tiletune::emu {
namespace {

template <class Word>
std::uint64_t wide_product(const std::byte* first, const std::byte* second) {
  Word a = 0;
  Word b = 0;
  std::memcpy(&a, first, sizeof a);
  std::memcpy(&b, second, sizeof b);
  return static_cast<std::uint64_t>(std::int64_t{a}) * static_cast<std::uint64_t>(std::int64_t{b});
}

// Both sources end to end give both results end to end.
std::vector<std::byte> paired(const Pairing& in, const std::vector<std::byte>& sources) {
  const std::int64_t width = size_bytes(in.type);
  std::vector<std::byte> results(sources.size());
  for (std::int64_t i = 0; i < in.count; ++i) {
    for (const std::int64_t side : {0, 1}) {
      const std::int64_t apart = (side * in.count + i) * width;
      const std::int64_t woven = (2 * i + side) * width;
      if (in.kind == Pairing::Kind::kInterleave) {
        std::memcpy(&results[woven], &sources[apart], width);
      } else if (in.kind == Pairing::Kind::kDeinterleave) {
        std::memcpy(&results[apart], &sources[woven], width);
      } else {
        const auto multiply =
            in.type == DType::kI32 ? wide_product<std::int32_t> : wide_product<std::uint32_t>;
        const std::uint64_t word =
            multiply(&sources[i * width], &sources[(in.count + i) * width]) >> 32 * side;
        std::memcpy(&results[apart], &word, width);
      }
    }
  }
  return results;
}

}  // namespace

void run(CoreState& core, const Pairing& instruction) {
  static constexpr std::array kNames{"Interleave", "DeInterleave", "Mull"};
  const Pairing& in = instruction;
  const Label label{kNames[static_cast<std::size_t>(in.kind)], in.site};
  const bool multiplies = in.kind == Pairing::Kind::kWideProduct;
  const bool has_one_source = in.src1.buffer == UbView::kUnset;
  begin_vector_call(core, label, core.features().extended_calls, in.type);
  check_range(core, label, "count", in.count, INT32_MAX);
  if (!multiplies && !has_one_source && in.count % 2 != 0) {
    core.faults->abort(FaultCode::kRange, label.site, "the count of {} is {}; it must be even",
                       label.name, in.count);
  }
  if (in.count == 0) return;

  const std::int64_t bytes = in.count * size_bytes(in.type);
  const Span src0 = Span::dense(in.src0.address, bytes);
  const Span src1 = Span::dense(has_one_source ? src0.end : in.src1.address, bytes);
  VectorIssue issue(core, label);
  issue.touch_aligned(Access::kRead, in.src0, src0);
  issue.touch_aligned(Access::kRead, has_one_source ? in.src0 : in.src1, src1);
  for (const UbView dst : {in.dst0, in.dst1}) {
    const Span written = Span::dense(dst.address, bytes);
    issue.touch_aligned(Access::kWrite, dst, written);
    for (const Span& read : {src0, src1}) {
      if (!multiplies || written != read) forbid_overlap(core, label, written, read);
    }
  }
  issue.run(VectorIssue::Work::moving(2 * ceil_div(bytes, kRepeatBytes)));
  if (!core.computes()) return;
  std::vector<std::byte> sources(2 * bytes);
  std::memcpy(sources.data(), core.ub.at(src0.begin), bytes);
  std::memcpy(&sources[bytes], core.ub.at(src1.begin), bytes);
  const std::vector<std::byte> results = paired(in, sources);
  std::memcpy(core.ub.at(in.dst0.address), results.data(), bytes);
  std::memcpy(core.ub.at(in.dst1.address), &results[bytes], bytes);
}

}  // namespace tiletune::emu
