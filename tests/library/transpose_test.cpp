#include "kernels/ascendc/lib/transpose/transpose.h"

#include <gmock/gmock.h>

#include <numeric>

#include "kernels/ascendc/host/transpose.h"
#include "kernels/ascendc/lib/transpose/trans_data.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::uint32_t kDstAddress = 65536;
constexpr std::uint32_t kTempAddress = 131072;

// Each element is its offset and one.
template <class T>
LocalTensor<T> numbered(std::uint32_t size) {
  std::vector<double> values(size);
  std::iota(values.begin(), values.end(), 1);
  return ub<T>(0, size, values);
}

struct Heads {
  int batches = 2, heads = 3, rows = 48, columns;

  [[nodiscard]] int split() const { return static_cast<int>(round_up(columns, 16)); }
  [[nodiscard]] int joined() const {
    return static_cast<int>(round_up(std::int64_t{heads} * columns, 16));
  }
  [[nodiscard]] int nz(int row, int column) const {
    return (column / 16 * rows + row) * 16 + column % 16;
  }

  // Where an element lies before and after each type of the manual.
  [[nodiscard]] std::pair<int, int> places(int type, int b, int n, int s, int d) const {
    const int head = (b * heads + n) * rows * split();
    const int batch = b * rows * joined();
    const int by_row = (b * rows + s) * heads * split();
    const int in_head = head + nz(s, d);
    const int in_batch = batch + nz(s, n * columns + d);
    const std::array<std::pair<int, int>, 6> all{
        {{in_head, by_row + n * split() + d},
         {in_head, by_row + (d / 16 * heads + n) * 16 + d % 16},
         {in_batch, in_head},
         {in_batch, head + s * split() + d},
         {in_head, batch + s * joined() + n * columns + d},
         {in_head, in_batch}}};
    return all[type - 1];
  }
};

// Returns the time.
template <class T>
double check_transpose(const char* device, int type, const Heads& h, std::uint32_t more_bytes) {
  const ge::Shape shape({h.batches, h.heads, h.rows, h.columns});
  uint32_t most = 0;
  uint32_t least = 0;
  GetTransposeMaxMinTmpSize(shape, sizeof(T), type, most, least);
  optiling::ConfusionTransposeTiling tiling;
  GetTransposeTilingInfo(shape, least + more_bytes, sizeof(T), type, tiling);
  const auto size = [&](bool is_joined) {
    return h.batches * h.rows * (is_joined ? h.joined() : h.heads * h.split());
  };
  const emu::RunResult result = Rig(device).run([&] {
    const auto dst = ub<T>(kDstAddress, size(type >= 5));
    Transpose(dst, numbered<T>(size(type == 3 || type == 4)),
              ub<uint8_t>(kTempAddress, least + more_bytes), static_cast<TransposeType>(type),
              tiling);
    for (int i = 0; i < h.batches * h.heads * h.rows * h.columns; ++i) {
      const int row = i / h.columns;
      const auto [from, to] = h.places(type, row / h.rows / h.heads, row / h.rows % h.heads,
                                       row % h.rows, i % h.columns);
      ASSERT_EQ(dst.GetValue(to), from + 1) << "type " << type << " of " << h.columns;
    }
  });
  EXPECT_THAT(result.faults, IsEmpty()) << to_string(result.faults[0]);
  return result.time_us;
}

TEST(LibraryTranspose, MovesHeadsOfAnyWidthInTheLeastTempBuffer) {
  for (int type = 1; type <= 6; ++type) {
    for (const int columns : {5, 16, 27}) {
      check_transpose<int16_t>("ascend910b1", type, {.columns = columns}, 0);
      check_transpose<float>("ascend310p3", type, {.columns = columns}, 0);
    }
  }
}

TEST(LibraryTranspose, GainsFromTempSpaceUpToItsMaximum) {
  const auto time_us = [](std::uint32_t more_bytes) {
    return check_transpose<int16_t>("ascend910b1", 1, {.columns = 16}, more_bytes);
  };
  EXPECT_GT(time_us(0), time_us(512));
  EXPECT_GT(time_us(512), time_us(1024));
  EXPECT_EQ(time_us(1024), time_us(8192));
}

TEST(LibraryTranspose, TransposesAMatrixBesideTheBasicCall) {
  EXPECT_THAT(Rig().faults([] {
    optiling::ConfusionTransposeTiling tiling;
    GetConfusionTransposeOnlyTilingInfo(ge::Shape({32, 48}), 0, 4, tiling);
    const auto dst = ub<int32_t>(kDstAddress, 32 * 48);
    AscendC::ConfusionTranspose(dst, numbered<int32_t>(32 * 48), {},
                                TransposeType::TRANSPOSE_ND2ND_ONLY, tiling);
    for (int i = 0; i < 32 * 48; ++i) ASSERT_EQ(dst.GetValue(i), i % 32 * 48 + i / 32 + 1);
    AscendC::Transpose(ub<half>(kTempAddress, 256), ub<half>(0, 256));
  }),
              IsEmpty());
}

constexpr TransDataConfig kToImages{DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr TransDataConfig kFromImages{DataFormat::NDC1HWC0, DataFormat::NCDHW};
constexpr TransDataConfig kToFractal{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFractal{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};

template <const TransDataConfig& kConfig, class From, class To>
void trans_data(const LocalTensor<int16_t>& dst, const To& to, const LocalTensor<int16_t>& src,
                const From& from) {
  const auto shape = [](const auto& tuple) {
    return std::apply([](auto... each) { return ge::Shape({each...}); }, tuple);
  };
  const fe::PlatFormInfos chip;
  uint32_t most = 0;
  uint32_t least = 0;
  EXPECT_TRUE(GetTransDataMaxMinTmpSize(platform_ascendc::PlatformAscendC(&chip), shape(from),
                                        shape(to), ge::DT_INT16, kConfig, most, least));
  const auto src_layout = MakeLayout(from, MakeStride());
  const auto dst_layout = MakeLayout(to, MakeStride());
  TransData<kConfig>(
      dst, src, ub<uint8_t>(kDstAddress, least),
      TransDataParams<decltype(src_layout), decltype(dst_layout)>{src_layout, dst_layout});
}

void check_trans_data(int n, int c, int d, int w, bool is_fractal) {
  const int c1 = (c + 15) / 16, plane = (w + 15) / 16 * 16, images = is_fractal ? 16 : n;
  const auto plain = numbered<int16_t>(n * c * d * plane);
  const auto blocked = ub<int16_t>(16384, images * d * c1 * w * 16);
  const auto back = ub<int16_t>(57344, plain.GetSize());
  const auto shape = MakeShape(n, c, d, 1, w);
  if (is_fractal) {
    trans_data<kToFractal>(blocked, MakeShape(d, c1, 1, w, 1, 16, 16), plain, shape);
    trans_data<kFromFractal>(back, shape, blocked, MakeShape(d, c1, 1, w, 1, 16, 16));
  } else {
    trans_data<kToImages>(blocked, MakeShape(n, d, c1, 1, w, 16), plain, shape);
    trans_data<kFromImages>(back, shape, blocked, MakeShape(n, d, c1, 1, w, 16));
  }
  for (int i = 0; i < images * d * c1 * w * 16; ++i) {
    const int image = is_fractal ? i / 16 % 16 : i / 16 / (w * c1 * d);
    const int pixel = is_fractal ? i / 256 : i / 16 % (w * c1 * d);
    const int channel = pixel / w % c1 * 16 + i % 16;
    const int from = ((image * c + channel) * d + pixel / w / c1) * plane + pixel % w;
    const bool exists = image < n && channel < c;
    ASSERT_EQ(blocked.GetValue(i), exists ? from + 1 : 0) << i;
    if (!exists) continue;
    ASSERT_EQ(back.GetValue(from), from + 1) << i;
  }
}

TEST(LibraryTransData, GoesThereAndBackWithZerosForPadding) {
  for (const bool is_fractal : {false, true}) {
    EXPECT_THAT(Rig().faults([=] { check_trans_data(2, 19, 2, 18, is_fractal); }), IsEmpty());
    EXPECT_THAT(Rig().faults([=] { check_trans_data(16, 16, 1, 16, is_fractal); }), IsEmpty());
    EXPECT_THAT(Rig().faults([=] { check_trans_data(1, 3, 1, 1, is_fractal); }), IsEmpty());
  }
}

TEST(LibraryTransData, RefusesShapesThatDoNotMatch) {
  EXPECT_THAT(Rig().faults([] {
    const auto from = MakeLayout(MakeShape(1, 17, 1, 4, 4), MakeStride());
    const auto to = MakeLayout(MakeShape(1, 1, 1, 4, 4, 16), MakeStride());
    TransData<kToImages>(ub<half>(0, 512), ub<half>(1024, 512), ub<uint8_t>(4096, 4096),
                         TransDataParams<decltype(from), decltype(to)>{from, to});
  }),
              ElementsAre("RANGE"));
}

}  // namespace
}  // namespace tiletune::test
