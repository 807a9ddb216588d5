#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

// Of records that are a score and an index.
template <class T>
std::vector<double> indices_in(const LocalTensor<T>& records, std::uint32_t count) {
  std::vector<double> indices;
  for (std::uint32_t i = 0; i < count; ++i)
    indices.push_back(records.template ReinterpretCast<uint32_t>().GetValue(2 * i + 1));
  return indices;
}

// Each score's index is `first_index` and its place.
LocalTensor<float> sorted_list(std::uint32_t address, const std::vector<float>& scores,
                               std::uint32_t first_index) {
  const auto list = ub(address, 2 * u32(scores.size()));
  for (std::uint32_t i = 0; i < scores.size(); ++i) {
    list.SetValue(2 * i, scores[i]);
    list.ReinterpretCast<uint32_t>().SetValue(2 * i + 1, first_index + i);
  }
  return list;
}

template <class T>
void check_sort32() {
  const auto scores = ub<T>(0, 64, {-1});
  for (const auto& [at, score] : {std::pair{3, 2.0F}, {9, 7.0F}, {20, 2.0F}, {31, NAN}, {40, 0.0F}})
    scores.SetValue(at, score);
  const auto indices = ub<int32_t>(1024, 64);
  CreateVecIndex(indices, 100, 64);
  const auto sorted = ub<T>(2048, 512 / sizeof(T));
  Sort32(sorted, scores, indices.ReinterpretCast<uint32_t>(), 2);
  EXPECT_THAT(indices_in(sorted, 6), ElementsAre(131, 109, 103, 120, 100, 101));
  EXPECT_EQ(sorted.GetValue(8 / sizeof(T)), 7);
  EXPECT_THAT(indices_in(sorted[256 / sizeof(T)], 2), ElementsAre(140, 132));
}

TEST(Sort32, SortsEachRepeatDownwardsAndKeepsTheOrderOfTies) {
  EXPECT_THAT(Rig().faults(check_sort32<float>), IsEmpty());
  EXPECT_THAT(Rig("ascend310b1").faults(check_sort32<half>), IsEmpty());
  EXPECT_THAT(Rig("ascend310p3").faults(check_sort32<half>), ElementsAre("UNSUPPORTED"));
}

TEST(MrgSort, MergesTheValidListsOrStopsWhenOneRunsOut) {
  EXPECT_THAT(Rig().faults([] {
    const MrgSortSrcList<float> lists(sorted_list(8, {9, 5, 1}, 10), sorted_list(64, {7, 5}, 20),
                                      sorted_list(128, {8, 0}, 30), {});
    const uint16_t lengths[4] = {3, 2, 2, 9};
    const auto merged = ub(1024, 14);
    MrgSort(merged, lists, {lengths, false, 7, 1});
    EXPECT_THAT(indices_in(merged, 7), ElementsAre(10, 30, 20, 11, 21, 12, 31));

    const auto start = ub(2048, 10);
    MrgSort(start, lists, {lengths, true, 7, 1});
    std::array<uint16_t, 4> taken{};
    GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
    EXPECT_THAT(taken, ElementsAre(2, 2, 1, 0));
    EXPECT_THAT(indices_in(start, 5), ElementsAre(10, 30, 20, 11, 21));
  }),
              IsEmpty());
}

TEST(MrgSort, RepeatsOnlyOverFourEqualListsAndNotInPlace) {
  const auto merge = [](uint16_t valid_bits, uint16_t last_length, std::uint32_t dst_address) {
    return Rig().faults([=] {
      const auto all = sorted_list(0, {1, 2, 3, 4, 8, 5, 7, 6}, 0);
      const uint16_t lengths[4] = {1, 1, 1, last_length};
      const auto merged = ub(dst_address, 16);
      MrgSort(merged, {all, all[2], all[4], all[6]}, {lengths, false, valid_bits, 2});
      EXPECT_THAT(indices_in(merged, 8), ElementsAre(3, 2, 1, 0, 4, 6, 7, 5));
    });
  };
  EXPECT_THAT(merge(15, 1, 1024), IsEmpty());
  EXPECT_THAT(merge(15, 2, 1024), ElementsAre("RANGE"));
  EXPECT_THAT(merge(7, 1, 1024), ElementsAre("RANGE"));
  EXPECT_THAT(merge(5, 1, 1024), ElementsAre("RANGE"));
  EXPECT_THAT(merge(15, 1, 32), ElementsAre("OVERLAP"));
}

TEST(RegionProposals, AreSortedWholeByTheirScores) {
  EXPECT_THAT(Rig("ascend310p3").faults([] {
    const auto scores = ub<half>(0, 32, {0});
    const auto labels = ub<half>(64, 32);
    CreateVecIndex(labels, half(0), 32);
    scores.SetValue(4, 3);
    scores.SetValue(20, 5);
    scores.SetValue(30, 1);
    const auto proposals = ub<half>(1024, 256);
    ProposalConcat(proposals, scores, 2, 4);
    ProposalConcat(proposals, labels, 2, 5);
    RpSort16(proposals, proposals, 2);
    const uint16_t lengths[4] = {16, 16};
    const auto merged = ub<half>(2048, 256);
    MrgSort4(merged, {proposals, proposals[128], {}, {}}, {lengths, false, 3, 1});
    ProposalExtract(labels, merged, 2, 5);
    EXPECT_THAT(first(5, labels), ElementsAre(20, 4, 30, 0, 1));
  }),
              IsEmpty());
}

}  // namespace
}  // namespace tiletune::test
