// Proves each op of the Call pattern against its definition, and its sizes on the emulator.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/errors.h"
#include "kernels/patterns/call/call_op.h"
#include "readers/device_file.h"
#include "tests/support/cases.h"

namespace tiletune::test {
namespace {

std::vector<std::string> library_ops() {
  std::vector<std::string> names;
  for (const Op& op : all_ops()) {
    if (call::descriptor_of(op) != nullptr) names.push_back(op.planner.name());
  }
  return names;
}

// Ragged and whole. The first has several tiles.
std::vector<std::string> shapes_for(const call::Descriptor& op) {
  if (!op.examples.empty()) return op.examples;
  if (op.signature.split == call::kElements) return {"1003", "512", "3"};
  return {"37x83", "16x128", "1x5"};
}

// The defaults, each other value of a switch or a choice alone, and the last values all together.
std::vector<std::string> attribute_sets(const OpInfo& op) {
  std::vector<std::string> sets{""};
  std::string together;
  for (const Parameter& attribute : op.attributes) {
    std::vector<std::string> others = attribute.choices;
    if (attribute.kind == Parameter::Kind::kSwitch) others = {"0", "1"};
    if (attribute.fallback) std::erase(others, to_string(*attribute.fallback));
    for (const std::string& value : others) sets.push_back(attribute.name + "=" + value);
    if (!others.empty()) together += sets.back() + ";";
  }
  if (sets.size() > 2) sets.push_back(together);
  return sets;
}

bool has_registers(std::string_view device) {
  return builtin_device(device).features().vector_registers > 0;
}

// All that the library takes.
std::vector<Case> cases_of(const std::string& name, const std::string& scope,
                           std::size_t most_shapes) {
  const Op& op = find_op(name);
  std::vector<Case> cases;
  for (const char* device : {"ascend910b1", "ascend310p3", "ascend310b4", "ascend950pr"}) {
    for (const DType type : op.planner.info().dtypes) {
      for (const std::string& attributes : attribute_sets(op.planner.info())) {
        const std::size_t before = cases.size();
        for (const std::string& shape : shapes_for(*call::descriptor_of(op))) {
          // Vector functions have no rounds, so the first shape will do.
          if (cases.size() - before == (has_registers(device) ? 1 : most_shapes)) break;
          const Case test({name, shape, tiletune::name(type), {attributes}, scope}, device);
          try {
            (void)op.planner.space(test.problem, test.device);
            cases.push_back(test);
          } catch (const InputError&) {
            continue;
          }
        }
      }
    }
  }
  return cases;
}

std::string command_for(const Case& test, const Candidate& candidate) {
  const Problem& p = test.problem;
  return fmt::format("run {} --shape {} --dtype {} --attr '{}' --scope {} --device {} --knob '{}'",
                     p.op, shape_text(p), dtype_text(p), to_string(p.attrs), name(p.scope),
                     test.device.name, to_string(candidate.knobs));
}

// Returns the cycles. The temp buffer is a tensor of exactly its size, so a step beyond is a fault.
Cycles expect_right(const Case& test, const Fields& knobs, DataKind kind) {
  Realized realized = test.op.planner.space(test.problem, test.device)->realize(knobs);
  if (const auto* rejection = std::get_if<Rejection>(&realized)) {
    ADD_FAILURE() << shape_text(test.problem) << ": " << rejection->arithmetic;
    return 0;
  }
  const Candidate& candidate = std::get<Candidate>(realized);
  const ValueResult values = run_values(test.on_npu(), candidate, {kind});
  const std::string complaint =
      values.run.faults.empty() ? values.mismatch : to_string(values.run.faults[0]);
  if (!complaint.empty()) ADD_FAILURE() << command_for(test, candidate) << "\n  " << complaint;
  EXPECT_GE(values.run.time_us, candidate.lower_bound_us) << command_for(test, candidate);
  return values.run.slowest.cycles;
}

class LibraryCalls : public testing::TestWithParam<std::string> {};

TEST_P(LibraryCalls, AreRightInTheLeastSpaceAndGainNothingBeyondTheMost) {
  const std::vector<Case> cases = cases_of(GetParam(), "call", 3);
  ASSERT_FALSE(cases.empty());
  for (const Case& test : cases) {
    const auto [least, most] = test.op.planner.temp_sizes(test.problem, test.device, {}).sound;
    const auto space = test.op.planner.space(test.problem, test.device);
    ASSERT_EQ(space->outline({{"temp", least}}).stack_bytes, least);
    const Cycles tight = expect_right(test, {{"temp", least}}, DataKind::kHard);
    if (most > least) expect_right(test, {{"temp", (2 * least + most) / 3}}, DataKind::kPlain);
    const Cycles roomy = expect_right(test, {{"temp", most}}, DataKind::kPlain);
    const Realized beyond = space->realize({{"temp", most + 16384}});
    const Candidate& lavish = std::get<Candidate>(beyond);
    const auto cycles_of = [&](const Realized& one) {
      return test.subject()->time(std::get<Candidate>(one)).run.slowest.cycles;
    };
    EXPECT_GE(cycles_of(beyond), roomy) << command_for(test, lavish) << ": it gains";
    EXPECT_EQ(cycles_of(space->realize({{"temp", most}})), roomy)
        << command_for(test, lavish) << ": values change the time";
    if (most >= 8 * least && least != 0 && !has_registers(test.device.name)) {
      EXPECT_GT(tight, roomy) << command_for(test, lavish) << ": less space costs nothing";
    }
    if (HasFailure()) return;
  }
}

TEST_P(LibraryCalls, AreRightInTilesOnSeveralCores) {
  for (const Case& test : cases_of(GetParam(), "operator", 1)) {
    const std::int64_t tile = element_count(test.problem.shape()) / 5;
    const Fields knobs{{"cores", 3}, {"tile", tile}, {"buffers", 2}, {"temp", 0}, {"bypass_l2", 0}};
    expect_right(test, knobs, DataKind::kHard);
    if (HasFailure()) return;
  }
}

TEST_P(LibraryCalls, TuneToAVerifiedWinnerUnderABudget) {
  const Case test = cases_of(GetParam(), "operator", 1).at(0);
  const std::int64_t budget =
      test.op.planner.temp_sizes(test.problem, test.device, {}).sound.min_bytes;
  const Tuned tuned = test.tuned({.budgets = {budget}, .explain = false});
  ASSERT_FALSE(tuned.ranking.empty()) << tuned.why_none;
  EXPECT_EQ(tuned.ranking[0].verdict.verified, Verified::kFull);
  EXPECT_LE(tuned.ranking[0].candidate.stack_bytes, budget);
}

INSTANTIATE_TEST_SUITE_P(Ops, LibraryCalls, testing::ValuesIn(library_ops()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace tiletune::test
