#include <gmock/gmock.h>

#include "kernels/ascendc/lib/intrinsics/comparisons.h"
#include "kernels/ascendc/lib/intrinsics/conversions.h"
#include "kernels/ascendc/lib/intrinsics/copies.h"
#include "kernels/ascendc/lib/intrinsics/inner_calls.h"
#include "kernels/ascendc/lib/intrinsics/reductions.h"
#include "kernels/ascendc/lib/intrinsics/state.h"
#include "kernels/ascendc/lib/language/constants.h"
#include "kernels/ascendc/lib/language/debugging.h"
#include "kernels/ascendc/lib/language/standard.h"
#include "kernels/ascendc/lib/language/traits.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

template <class T>
T* pointer_to(const LocalTensor<T>& tensor) {
  return std::bit_cast<T*>(tensor.GetPhyAddr());
}

TEST(Scalars, CountBits) {
  std::vector<std::int64_t> counts;
  Rig().run([&] {
    counts = {GetBitCount<1>(0xF1),
              GetBitCount<0>(0xF1),
              GetSFFValue<1>(0x500),
              GetSFFValue<0>(7),
              GetSFFValue<1>(0),
              CountLeadingZero(0x100),
              CountLeadingZero(0),
              CountBitsCntSameAsSignBit(0xFF),
              CountBitsCntSameAsSignBit(-2),
              CountBitsCntSameAsSignBit(-1)};
  });
  EXPECT_THAT(counts, ElementsAre(5, 59, 8, 3, -1, 55, 64, 55, 62, -1));
}

TEST(Scalars, CastInEachWayOfRounding) {
  using enum RoundMode;
  std::vector<std::int32_t> wholes;
  std::vector<float> halves;
  Rig().run([&] {
    wholes = {Cast<float, int32_t, CAST_RINT>(2.5F), Cast<float, int32_t, CAST_ROUND>(-2.5F),
              Cast<float, int32_t, CAST_FLOOR>(-0.5F), ScalarCast<float, int32_t, CAST_CEIL>(0.1F),
              Cast<float, int32_t, CAST_RINT>(3e9F)};
    for (const float value : {2048.0F, 2048.5F, -2051.5F, 1e9F, 1e-9F})
      halves.push_back(Cast<float, half, CAST_ODD>(value));
  });
  EXPECT_THAT(wholes, ElementsAre(2, -3, -1, 1, INT32_MAX));
  EXPECT_THAT(halves, ElementsAre(2048, 2050, -2050, 65504, 0x1p-24));
}

TEST(Std, TuplesHoldValuesAndReferences) {
  auto both = Std::make_tuple(3, 1.5F);
  Std::get<0>(both) += 1;
  int whole = 0;
  double real = 0;
  Std::tie(whole, real) = both;
  EXPECT_EQ(whole, 4);
  EXPECT_EQ(real, 1.5);
  static_assert(Std::tuple_size<decltype(both)>::value == 2);
  static_assert(Std::is_same_v<Std::tuple_element<1, decltype(both)>::type, float>);
  static_assert(Std::is_floating_point_v<const half> && !Std::is_class_v<half>);
  static_assert(Std::ceil_align(33, 32) == 64 && SupportType<half, float, half>());
}

TEST(Intrinsics, LoadComputeAndStoreUnderTheMask) {
  Rig rig;
  rig.launch.ub_window = std::uintptr_t{1} << 32;  // so that no pointer into UB is null
  auto memory = rig.global<float>(64);
  std::vector<double> rounded, chosen, sums, stored;
  const auto faults = rig.faults([&] {
    const auto x = ub(0, 64, {-1.5, 2.5}), y = ub(256, 64, {9});
    const auto wholes = ub<int32_t>(512, 64);
    float *px = pointer_to(x), *py = pointer_to(y);
    set_vector_mask(0, 0b0111);
    vmuls(py, px, 3, 1, 1, 1, 8, 8);
    vadd(py, py, px, 1, 1, 1, 1, 8, 8, 8);  // -6, 10, -6, 9, 9...
    set_vector_mask(~0ULL, ~0ULL);
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm_align_b32(memory.GetPhyAddr(0), py, 0, 1, 3 * sizeof(float), 0, 0, 0, 0);
    pipe_barrier(PIPE_ALL);
    vconv_f322s32a(pointer_to(wholes), px, 1, 1, 1, 8, 8);
    rounded = first(2, wholes);
    vcmp_lt(px, py, 1, 1, 1, 1, 8, 8, 8);
    vsel(py, px, py, 1, 1, 1, 1, 8, 8, 8);
    chosen = first(4, y);
    set_mask_count();
    set_vector_mask(0, 3);
    vcadd(px + 8, py, 1, 1, 1, 8);
    vcmax(px + 16, py, 1, 1, 1, 8, ONLY_VALUE);
    set_mask_norm();
    set_vector_mask(~0ULL, ~0ULL);
    sums = {x.GetValue(8), x.GetValue(16)};
    pipe_barrier(PIPE_ALL);
    copy_gm_to_ubuf(px, memory.GetPhyAddr(), 0, 1, 1, 0, 0);
    stored = first(4, x);
  });
  EXPECT_THAT(faults, IsEmpty());
  EXPECT_THAT(rounded, ElementsAre(-2, 3));
  EXPECT_THAT(chosen, ElementsAre(-6, 2.5, -6, 2.5));
  EXPECT_THAT(sums, ElementsAre(-9.5, 2.5));
  EXPECT_THAT(stored, ElementsAre(-6, 10, -6, 0));
}

TEST(Intrinsics, TheVendorsInnerCallsTakePointers) {
  Rig rig;
  auto memory = rig.global<float>(8);
  std::vector<double> back;
  const auto faults = rig.faults([&] {
    const auto x = ub(0, 64, {1, 2, 3}), y = ub(256, 8);
    BlockReduceMaxIntrinsicsImpl(pointer_to(y), pointer_to(x), 1, 1, 1, 8);
    pipe_barrier(PIPE_ALL);
    DataCopyPadUB2GMImpl(memory.GetPhyAddr(0), pointer_to(y), DataCopyExtParams(1, 8, 0, 0, 0));
    pipe_barrier(PIPE_ALL);
    DataCopyGM2UBImpl(pointer_to(x), memory.GetPhyAddr(0), {1, 1, 0, 0});
    back = first(3, x);
  });
  EXPECT_THAT(faults, IsEmpty());
  EXPECT_THAT(back, ElementsAre(3, 3, 0));
}

TEST(Intrinsics, EndWithTheBufferThatTheyPointInto) {
  const auto faults = Rig().faults([] {
    TPipe pipe;
    TBuf<> small, next;
    pipe.InitBuffer(small, 32);
    pipe.InitBuffer(next, 256);
    vector_dup(pointer_to(small.Get<float>()), 1, 1, 1, 1, 8, 8);
  });
  EXPECT_THAT(faults, ElementsAre("BOUNDS"));
}

}  // namespace
}  // namespace tiletune::test
