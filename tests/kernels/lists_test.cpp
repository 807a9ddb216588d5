// The Lists pattern on random lists and knobs.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "tests/support/complaints.h"

namespace tiletune::test {
namespace {

template <class T>
T drawn_from(std::vector<T> values) {
  return *rc::gen::resize(100, rc::gen::elementOf(std::move(values)));
}

std::string any_list() {
  std::vector<int> sizes(drawn_from<std::size_t>({1, 2, 5, 9}));
  for (int& size : sizes) size = drawn_from<int>({1, 7, 16, 67, 255, 256, 259, 1024, 3001});
  return fmt::to_string(fmt::join(sizes, ":"));
}

TEST(ListKernel, IsRightWithAnyListAndKnobs) {
  EXPECT_TRUE(rc::check([] {
    const Case test(
        {drawn_from<std::string>({"foreach_addcdiv_scalar_list", "foreach_norm",
                                  "foreach_div_scalar_list", "foreach_zero"}),
         any_list(), drawn_from<std::string>({"f16", "f32"})},
        drawn_from<std::string>({"ascend910b1", "ascend310p3", "ascend310b4", "ascend950pr"}));
    const std::unique_ptr<Space> space = test.op.planner.space(test.problem, test.device);
    const Fields knobs{{"cores", drawn_from<std::int64_t>({1, 2, 3, 7, 48})},
                       {"tile", drawn_from<std::int64_t>({64, 200, 1024})},
                       {"buffers", drawn_from<std::int64_t>({1, 2, 3, 4})},
                       {"bypass_l2", drawn_from<std::int64_t>({0, 5})},
                       {"fuse", drawn_from<std::int64_t>({0, 1, 1})},
                       {"unroll", drawn_from<std::int64_t>({1, 2, 4})}};
    const auto candidate = std::get<Candidate>(space->realize(space->outline(knobs).knobs));
    if (const std::string wrong = complaint(test, candidate); !wrong.empty())
      RC_FAIL(describe(test, candidate) + ": " + wrong);
  }));
}

TEST(ListKernel, TakesAsManyTensorsAsTheVendorsAndNoMore) {
  const auto list_of = [](std::size_t members) {
    return ProblemText{"foreach_add_list", fmt::to_string(fmt::join(std::vector(members, 9), ":")),
                       "f32"};
  };
  const Case longest(list_of(256));
  EXPECT_EQ(complaint(longest, *longest.subject()->baseline().candidate), "");
  EXPECT_THROW(Case{list_of(257)}, InputError);
}

}  // namespace
}  // namespace tiletune::test
