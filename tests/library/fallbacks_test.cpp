// The tilings that an exported library op works out for problems that were not tuned. Their rules
// ask the vendor's host functions, and must agree with the descriptors that the search goes by.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "base/errors.h"
#include "kernels/ascendc/host/broadcast.h"
#include "kernels/ascendc/host/norm/batchnorm.h"
#include "kernels/ascendc/host/norm/deepnorm.h"
#include "kernels/ascendc/host/norm/layernorm_grad.h"
#include "kernels/ascendc/host/norm/layernorm_grad_beta.h"
#include "kernels/ascendc/host/norm/layernorm_rstd.h"
#include "kernels/ascendc/host/norm/welford.h"
#include "kernels/ascendc/host/quant.h"
#include "kernels/ascendc/host/reduce.h"
#include "kernels/ascendc/host/softmax.h"
#include "kernels/ascendc/host/sort.h"
#include "kernels/ascendc/host/sums.h"
// These need the host functions above.
#include "kernels/ops/library/broadcast/broadcast_lookup.h"
#include "kernels/ops/library/norms/norms_lookup.h"
#include "kernels/ops/library/quant/quant_lookup.h"
#include "kernels/ops/library/reduce/reduce_lookup.h"
#include "kernels/ops/library/softmax/softmax_lookup.h"
#include "kernels/ops/library/sort/sort_lookup.h"
#include "kernels/patterns/call/call_op.h"
#include "kernels/patterns/call/layout.h"
#include "kernels/patterns/call/sources.h"
#include "planner/npu/areas.h"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

using Fallback = tiling::Answer<call::Tiling>;

template <class Rules>
Fallback tiled_by(const call::Variant& variant, const call::Dims& dims,
                  const tiling::Limits& limits) {
  const tiling::Details details{nullptr, nullptr, true,
                                platform_ascendc::PlatformAscendCManager::GetInstance()};
  return call::Tiler<Rules>(variant, dims, limits, details).run();
}

#define TILETUNE_RULES(Name) \
  { "rules::" #Name, tiled_by<call::rules::Name> }
const std::map<std::string, decltype(&tiled_by<call::Rules>)> kTilers{
    {"Rules", tiled_by<call::Rules>},
    TILETUNE_RULES(AscendDequant),
    TILETUNE_RULES(BatchNorm),
    TILETUNE_RULES(Broadcast),
    TILETUNE_RULES(CumSum),
    TILETUNE_RULES(DeepNorm),
    TILETUNE_RULES(FlashV1),
    TILETUNE_RULES(FlashV2),
    TILETUNE_RULES(FlashV3),
    TILETUNE_RULES(LayerNormGrad),
    TILETUNE_RULES(LayerNormGradBeta),
    TILETUNE_RULES(LayerNormRstd),
    TILETUNE_RULES(LogSoftmax),
    TILETUNE_RULES(Normalize),
    TILETUNE_RULES(ReduceAll),
    TILETUNE_RULES(ReduceAny),
    TILETUNE_RULES(ReduceMax),
    TILETUNE_RULES(ReduceMean),
    TILETUNE_RULES(ReduceMin),
    TILETUNE_RULES(ReduceProd),
    TILETUNE_RULES(ReduceSum),
    TILETUNE_RULES(ReduceXorSum),
    TILETUNE_RULES(SoftmaxGradient),
    TILETUNE_RULES(Sum),
    TILETUNE_RULES(TopK),
    TILETUNE_RULES(WelfordFinalize)};
#undef TILETUNE_RULES

Case random_call(const Op& op, std::mt19937& random) {
  const auto among = [&](const auto& all) { return all[random() % std::size(all)]; };
  const auto extent = [&](double most) {
    const double any = std::pow(most, static_cast<double>(random()) / std::mt19937::max());
    return round_up(std::llround(any), among(std::array<std::int64_t, 4>{1, 8, 32, 64}));
  };
  const OpInfo& info = op.planner.info();
  std::vector<std::string> settings;
  for (const Parameter& one : info.attributes) {
    if (one.kind == Parameter::Kind::kSwitch)
      settings.push_back(fmt::format("{}={}", one.name, random() % 2));
    if (!one.choices.empty()) settings.push_back(one.name + "=" + among(one.choices));
  }
  const std::size_t rank = call::descriptor_of(op)->rank;
  const std::int64_t columns = extent(6000), rows = extent(6e4 / static_cast<double>(columns));
  const Shape shape = rank == 1   ? Shape{columns}
                      : rank == 3 ? Shape{rows, 1, columns}
                                  : Shape{rows, columns};
  return Case({info.name, to_string(shape), name(among(info.dtypes)), settings},
              among(std::array{"ascend910b1", "ascend910b1", "ascend310p3", "ascend310b4"}));
}

Fallback fallback_for(const Case& test, std::int64_t budget) {
  const call::Descriptor& op = *call::descriptor_of(test.op);
  const OpInfo& info = test.op.planner.info();
  const Features& chip = test.device.features();
  if (!op.function.types_on(chip.npu_arch).has(test.problem.dtype())) return {};
  const call::Dims dims = call::Matrix(op, test.problem).dims;
  ascendc::host::platform.features = &chip;
  const tiling::Limits limits{
      {target_of(test.device), 80, 30, 900}, static_cast<std::uint64_t>(budget), false, false};
  for (const call::Variant& variant : call::variants_of(op, info, chip)) {
    const call::Variant one[] = {variant};
    if (call::variant_for(one, dims) != nullptr)
      return kTilers.at(test.op.kernels->sources(info, chip, test.problem).lookup.rules)(
          variant, dims, limits);
  }
  return {};
}

bool search_finds_one(const Case& test, std::int64_t budget) {
  try {
    return test.op.planner.baseline(test.problem, test.device, budget).candidate.has_value();
  } catch (const InputError&) {
    return false;
  }
}

// Returns whether there is one.
bool expect_right_fallback(const Case& test, std::int64_t budget) {
  SCOPED_TRACE(fmt::format("{} {} {} {} on {} within {}", test.problem.op, shape_text(test.problem),
                           dtype_text(test.problem), to_string(test.problem.attrs),
                           test.device.name, budget));
  const Fallback answer = fallback_for(test, budget);
  if (!answer.found) {
    EXPECT_FALSE(search_finds_one(test, budget))
        << (answer.refusal != nullptr ? answer.refusal : "no variant");
    return false;
  }
  EXPECT_LE(answer.temp_bytes, budget);
  EXPECT_LE(answer.block_dim, test.device.cores);
  Candidate candidate;
  candidate.tiling = answer.tiling;
  candidate.block_dim = answer.block_dim;
  candidate.classes = every_core(candidate.block_dim);
  const Verdict verdict = test.subject()->verify(candidate);
  EXPECT_EQ(verdict.failure, "");
  // Some data is too hard for the library's function itself.
  if (!verdict.hard_failure.empty()) {
    const Candidate stock = test.subject()->baseline().candidate.value();
    EXPECT_NE(test.subject()->verify(stock).hard_failure, "") << verdict.hard_failure;
  }
  return true;
}

TEST(LibraryFallbacks, AreRightAndWithinTheBudgetWhereverTheLibraryCanDoTheShape) {
  std::mt19937 random(1);
  for (const Op& op : all_ops()) {
    const call::Descriptor* descriptor = call::descriptor_of(op);
    if (descriptor == nullptr) continue;
    const int wanted = descriptor->signature.split == call::kElements ? 2 : 12;
    int found = 0;
    for (int tries = 0; found < wanted && tries < 60 * wanted; ++tries)
      found +=
          expect_right_fallback(random_call(op, random), tries % 3 == 0 ? 8192 : 1 << 20) ? 1 : 0;
    EXPECT_EQ(found, wanted) << descriptor->name;
  }
}

}  // namespace
}  // namespace tiletune::test
