#include "kernels/ascendc/lib/sort/sort.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "kernels/ascendc/host/sort.h"
#include "kernels/ascendc/lib/sort/top_k.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

// Few different values, so that many tie.
std::vector<double> tying_scores(std::size_t count) {
  std::mt19937 random(count);
  std::vector<double> scores(count);
  for (double& score : scores) score = static_cast<int>(random() % 101) - 50;
  return scores;
}

std::vector<std::uint32_t> ranking_of(const double* scores, std::uint32_t count, bool downwards) {
  std::vector<std::uint32_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {},
                           [=](std::uint32_t at) { return downwards ? -scores[at] : scores[at]; });
  return places;
}

// Tensors of exactly their size, one after the other.
struct Shelf {
  template <class T>
  LocalTensor<T> take(std::uint32_t size, const std::vector<double>& values = {}) {
    const std::uint32_t address = used;
    used += u32(round_up(size * std::int64_t{sizeof(T)}, 32));
    return values.empty() ? ub<T>(address, size) : ub<T>(address, size, values);
  }

  std::uint32_t used = 0;
};

constexpr std::uint32_t kFirstIndex = 70000;  // beyond 16 bits

std::vector<double> indices_from_70000(std::uint32_t count) {
  std::vector<double> indices(count);
  std::iota(indices.begin(), indices.end(), kFirstIndex);
  return indices;
}

template <class T>
void check_sort(const char* device, std::uint32_t count) {
  Rig rig(device);
  const fe::PlatFormInfos chip{&rig.device.features()};
  const platform_ascendc::PlatformAscendC platform(&chip);
  const std::vector<double> scores = tying_scores(count);
  const auto kernel = [&] {
    const auto repeats = static_cast<int32_t>(count / (chip.features->region_proposals ? 16 : 32));
    Shelf shelf;
    const auto values = shelf.take<T>(count, scores);
    const auto indices = shelf.take<uint32_t>(count, indices_from_70000(count));
    const auto sorted = shelf.take<T>(GetSortLen<T>(count));
    auto temp = shelf.take<T>(GetSortTmpSize(platform, count, sizeof(T)) / sizeof(T));
    LocalTensor<T> prepared;
    Concat(prepared, values,
           shelf.take<T>(GetConcatTmpSize(platform, count, sizeof(T)) / sizeof(T)), repeats);
    Sort<T, true>(sorted, prepared, indices, temp, repeats);
    Extract(values, indices, sorted, repeats);
    std::uint32_t at = 0;
    for (const std::uint32_t place : ranking_of(scores.data(), count, true)) {
      ASSERT_EQ(indices.GetValue(at), kFirstIndex + place);
      ASSERT_EQ(values.GetValue(at++), scores[place]);
    }
  };
  EXPECT_THAT(rig.faults(kernel), IsEmpty()) << device << ' ' << count;
}

TEST(LibrarySort, IsStableAtEveryNumberOfRuns) {
  for (const char* device : {"ascend910b1", "ascend310p3", "ascend310b1"}) {
    for (const std::uint32_t count : {32, 64, 96, 128, 160, 544, 672, 2080}) {
      check_sort<float>(device, count);
      check_sort<half>(device, count);
    }
  }
  check_sort<float>("ascend910b1", 32 * 200);
}

TEST(LibrarySort, SaysHowFarAMergeGot) {
  EXPECT_THAT(Rig().faults([] {
    const uint16_t lengths[4] = {2, 3};
    uint32_t taken[4] = {};
    MrgSort<float, true>(ub(1024, 16),
                         {ub(0, 4, {9, 0, 5, 0}), ub(64, 6, {7, 0, 4, 0, 3, 0}), {}, {}}, lengths,
                         taken, 3, 1);
    EXPECT_THAT(taken, ElementsAre(2, 1, 0, 0));
  }),
              IsEmpty());
}

struct TopKCase {
  int32_t rows;
  int32_t inner;
  int32_t k;
  bool is_largest;
};

// The second row is finished, in the mode that can say so.
template <class T, bool kHasIndices, TopKMode kMode>
void check_top_k(const char* device, TopKCase c) {
  constexpr bool kIsNormal = kMode == TopKMode::TOPK_NORMAL;
  Rig rig(device);
  const fe::PlatFormInfos chip{&rig.device.features()};
  const platform_ascendc::PlatformAscendC platform(&chip);
  optiling::TopkTiling tiling;
  uint32_t most = 0;
  uint32_t least = 0;
  ASSERT_TRUE(TopKTilingFunc(platform, c.inner, c.rows, c.k, sizeof(T), kHasIndices, kMode,
                             c.is_largest, tiling));
  ASSERT_TRUE(GetTopKMaxMinTmpSize(platform, c.inner, c.rows, false, kHasIndices, kMode,
                                   c.is_largest, sizeof(T), most, least));
  const std::uint32_t count = c.rows * c.inner;
  const std::vector<double> scores = tying_scores(count);
  const std::uint32_t value_pitch = u32(round_up(c.k, kIsNormal ? 32 / sizeof(T) : 1));
  const std::uint32_t index_pitch = u32(round_up(c.k, kIsNormal ? 8 : 1));
  const auto kernel = [&] {
    Shelf shelf;
    const auto src = shelf.take<T>(count, scores);
    const auto given =
        shelf.take<int32_t>(kIsNormal ? c.inner : count, indices_from_70000(c.inner));
    const auto finished = shelf.take<bool>(c.rows, {0, 1, 0});
    const auto values = shelf.take<T>(c.rows * value_pitch);
    const auto indices = shelf.take<int32_t>(c.rows * index_pitch);
    TopK<T, kHasIndices, kIsNormal, false, kMode>(values, indices, src, given, finished,
                                                  shelf.take<uint8_t>(least), c.k, tiling,
                                                  {c.rows, c.inner, c.inner}, c.is_largest);
    EXPECT_EQ(first(count, src), scores);
    for (int32_t row = 0; row < c.rows; ++row) {
      const double* own = &scores[row * std::size_t{u32(c.inner)}];
      const auto places = ranking_of(own, c.inner, c.is_largest);
      for (int32_t i = 0; i < c.k; ++i) {
        ASSERT_EQ(values.GetValue(row * value_pitch + i), own[places[i]]);
        ASSERT_EQ(indices.GetValue(row * index_pitch + i),
                  kIsNormal && row == 1 ? c.inner : places[i] + (kHasIndices ? kFirstIndex : 0));
      }
    }
  };
  EXPECT_THAT(rig.faults(kernel), IsEmpty())
      << device << ' ' << sizeof(T) << ' ' << c.inner << ' ' << c.k << ' ' << c.is_largest;
}

template <TopKMode kMode>
void check_every_form(int32_t rows, int32_t inner, int32_t k) {
  for (const char* device : {"ascend910b1", "ascend310p3"}) {
    for (const bool is_largest : {true, false}) {
      check_top_k<float, false, kMode>(device, {rows, inner, k, is_largest});
      check_top_k<float, true, kMode>(device, {rows, inner, k, is_largest});
      check_top_k<half, false, kMode>(device, {rows, inner, k, is_largest});
      check_top_k<half, true, kMode>(device, {rows, inner, k, is_largest});
    }
  }
}

TEST(LibraryTopK, KeepsTheFirstOfEachRowInTheLeastTempBuffer) {
  check_every_form<TopKMode::TOPK_NORMAL>(3, 32, 5);
  check_every_form<TopKMode::TOPK_NORMAL>(3, 160, 160);
  check_every_form<TopKMode::TOPK_NORMAL>(3, 672, 1);
  check_every_form<TopKMode::TOPK_NSMALL>(1, 32, 32);
  check_every_form<TopKMode::TOPK_NSMALL>(7, 32, 3);
  check_every_form<TopKMode::TOPK_NSMALL>(5, 32, 19);
}

TEST(LibraryTopK, PutsNanFirstInBothDirectionsAndChecksK) {
  const fe::PlatFormInfos chip;
  const auto top = [&](bool is_largest, int32_t k) {
    optiling::TopkTiling tiling;
    TopKTilingFunc(platform_ascendc::PlatformAscendC(&chip), 32, 1, k, 4, false,
                   TopKMode::TOPK_NORMAL, is_largest, tiling);
    return Rig().faults([&] {
      const auto src = ub(0, 32, {1});
      src.SetValue(3, -HUGE_VAL);
      src.SetValue(5, HUGE_VAL);
      src.SetValue(9, NAN);
      const auto indices = ub<int32_t>(512, 64);
      TopK(ub(256, 64), indices, src, {}, {}, ub<uint8_t>(1024, 640), k, tiling, {1, 32, 32},
           is_largest);
      EXPECT_THAT(first(3, indices), ElementsAre(9, is_largest ? 5 : 3, 0));
    });
  };
  EXPECT_THAT(top(true, 3), IsEmpty());
  EXPECT_THAT(top(false, 3), IsEmpty());
  EXPECT_THAT(top(true, 33), ElementsAre("RANGE"));
}

}  // namespace
}  // namespace tiletune::test
