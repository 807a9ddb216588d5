// The forms of AscendQuant, AscendDequant and AscendAntiQuant that their ops do not call.
#include "kernels/ascendc/host/quant.h"

#include <algorithm>
#include <bit>

#include "kernels/ascendc/lib/quant/antiquant.h"
#include "kernels/ascendc/lib/quant/dequant.h"
#include "kernels/ascendc/lib/quant/quant.h"
#include "tests/support/arena.h"

namespace tiletune::test {
namespace {

using namespace AscendC;

// Their products and sums are exact in every type.
int scale_at(uint32_t i) { return 1 << i % 3; }
int offset_at(uint32_t i) { return static_cast<int>(i % 7) - 3; }

template <class T>
void check_channels(const char* device, uint32_t rows, uint32_t channels, bool is_roomy) {
  run_cleanly(device, [&](Arena& arena) {
    uint32_t most = 0, least = 0;
    GetAscendQuantMaxMinTmpSize(ge::Shape({rows, channels}), sizeof(T), most, least);
    const auto temp = arena.blank<uint8_t>(is_roomy ? most : least);
    const auto x = arena.filled<T>(rows * channels, jumbled);
    const auto scale = arena.filled<T>(channels, scale_at),
               offset = arena.filled<T>(channels, offset_at);
    const auto y = arena.blank<int8_t>(rows * channels),
               over_x = x.template ReinterpretCast<int8_t>();
    AscendQuant(y, x, temp, arena.filled<T>(channels, scale_at), T(5));
    AscendQuant(over_x, x, temp, scale, offset, channels, channels, rows * channels);
    for (const bool varies : {false, true}) {
      expect_matrix(varies ? over_x : y, rows, channels, channels, [&](uint32_t row, uint32_t at) {
        return std::clamp(
            jumbled(row * channels + at) * scale_at(at) + (varies ? offset_at(at) : 5), -128, 127);
      });
    }
  });
}

TEST(AscendQuant, ScalesEachChannelEvenInPlace) {
  for (const char* device : kChipsWithLibrary) {
    for (const bool is_roomy : {false, true}) {
      for (const auto& [rows, channels] : {std::pair(20, 32), {3, 352}, {1, 96}}) {
        check_channels<half>(device, rows, channels, is_roomy);
        check_channels<float>(device, rows, channels, is_roomy);
      }
    }
  }
}

constexpr AscendQuantConfig kFirst32{32, 0, 0, 512};

TEST(AscendQuant, TakesItsCountFromAConfig) {
  run_cleanly("ascend910b1", [](Arena& arena) {
    const auto y = arena.blank<int8_t>(32);
    AscendQuant<half, false, kFirst32>(y, arena.filled<half>(64, jumbled),
                                       arena.blank<uint8_t>(512), 0.5F, 0.0F);
    expect_matrix(y, 1, 32, 0,
                  [](uint32_t, uint32_t i) { return std::nearbyint(jumbled(i) / 2.0); });
  });
}

LocalTensor<uint8_t> least_for_dequant(Arena& arena, uint32_t rows, uint32_t columns) {
  uint32_t most = 0, least = 0;
  GetAscendDequantMaxMinTmpSize(ge::Shape({rows, columns}), 4, most, least);
  return arena.blank<uint8_t>(least);
}

TEST(AscendDequant, TakesScalesInTheLowHalvesOfU64AndPadsItsRows) {
  for (const char* device : kChipsWithLibrary) {
    run_cleanly(device, [](Arena& arena) {
      const auto scale = arena.filled<uint64_t>(70, [](uint32_t i) {
        return uint64_t{i} << 32 | std::bit_cast<uint32_t>(static_cast<float>(scale_at(i)));
      });
      const auto y = arena.blank<half>(3 * 80);
      AscendDequant(y, arena.filled<int32_t>(3 * 72, jumbled), scale,
                    least_for_dequant(arena, 3, 72), {3, 72, 70});
      expect_matrix(y, 3, 70, 80, [](uint32_t row, uint32_t at) {
        return jumbled(72 * row + at) * scale_at(at);
      });
    });
  }
}

TEST(AscendDequant, CutsOneRowIntoManyAndTakesACountOrAScalar) {
  run_cleanly("ascend910b1", [](Arena& arena) {
    const auto temp = least_for_dequant(arena, 1, 48);
    const auto x = arena.filled<int32_t>(48, jumbled);
    const auto scale = arena.filled<bfloat16_t>(16, scale_at);
    const auto cut = arena.blank<bfloat16_t>(48), halved = arena.blank<bfloat16_t>(48);
    const auto counted = arena.blank<float>(37);
    AscendDequant(cut, x, scale, temp, {1, 48, 16});
    AscendDequant(counted, x, scale, temp, 37);
    AscendDequant(halved, x, 0.5F, temp, {1, 48, 48});
    const auto scaled = [](uint32_t, uint32_t i) { return jumbled(i) * scale_at(i % 16); };
    expect_matrix(cut, 1, 48, 0, scaled);
    expect_matrix(counted, 1, 37, 0, scaled);
    expect_matrix(halved, 1, 48, 0, [](uint32_t, uint32_t i) { return jumbled(i) / 2.0; });
  });
}

// No groups: scalars.
template <class T, bool kTransposed, class Small = int8_t>
void check_antiquant(const char* device, uint32_t k, uint32_t n, uint32_t groups,
                     uint32_t spare_bytes = 0) {
  run_cleanly(device, [&](Arena& arena) {
    const uint32_t rows = kTransposed ? n : k, columns = kTransposed ? k : n;
    const uint32_t terms = std::max(groups * n, 1U);
    const auto temp = arena.blank<uint8_t>(
        spare_bytes + GetAscendAntiQuantMinTmpSize(
                          ge::Shape({rows, columns}), ge::Shape({terms}), kTransposed, ge::DT_INT8,
                          std::is_same_v<T, half> ? ge::DT_FLOAT16 : ge::DT_BF16));
    const auto x = arena.filled<Small>(k * n, jumbled);
    const auto y = arena.blank<T>(k * n);
    const auto scale = arena.filled<T>(terms, scale_at), offset = arena.filled<T>(terms, offset_at);
    const uint32_t height = kTransposed ? n : groups, width = kTransposed ? groups : n;
    if (groups == 0) {
      AscendAntiQuant<Small, T, kTransposed>(y, x, T(offset_at(5)), T(scale_at(5)), temp, k);
    } else {
      AscendAntiQuant<Small, T, kTransposed>(y, x, offset, scale, temp, k,
                                             {height, width, height, width});
    }
    expect_matrix(y, rows, columns, columns, [&](uint32_t row, uint32_t at) {
      const uint32_t term = groups == 0   ? 5
                            : kTransposed ? row * groups + at / (k / groups)
                                          : row / (k / groups) * n + at;
      return scale_at(term) * (jumbled(row * columns + at) + offset_at(term));
    });
  });
}

TEST(AscendAntiQuant, AppliesTermsToATensorToChannelsOrToGroups) {
  for (const uint32_t groups : {0, 1, 2}) {
    for (const char* device : kChipsWithLibrary) {
      check_antiquant<half, false>(device, 6, 160, groups);
      check_antiquant<half, true>(device, 192, 5, groups);
      check_antiquant<half, true>(device, 192, 5, groups, 2048);
    }
    check_antiquant<bfloat16_t, false>("ascend910b1", 6, 160, groups);
    check_antiquant<bfloat16_t, true>("ascend910b1", 192, 5, groups);
    check_antiquant<bfloat16_t, true>("ascend910b1", 192, 16, groups);
  }
}

TEST(AscendAntiQuant, FindsItsGroupsInTheShapeOfATerm) {
  run_cleanly("ascend910b1", [](Arena& arena) {
    auto scale = arena.filled<half>(16, scale_at);
    const uint32_t shape[] = {2, 2};
    scale.SetShapeInfo(ShapeInfo(2, shape));
    const auto y = arena.blank<half>(128);
    AscendAntiQuant<int8_t, half, true>(y, arena.filled<int8_t>(128, jumbled), scale,
                                        arena.blank<uint8_t>(0), 64);
    expect_matrix(y, 4, 32, 32,
                  [](uint32_t run, uint32_t at) { return scale_at(run) * jumbled(32 * run + at); });
  });
}

TEST(AscendAntiQuant, TakesFourBitIntegersAndNoOffset) {
  run_cleanly("ascend910b1", [](Arena& arena) {
    const auto x = arena.filled<uint8_t>(64, [](uint32_t) { return 0xe3; });
    const auto y = arena.blank<half>(128);
    AscendAntiQuant<int4b_t, half, false>(y, x.ReinterpretCast<int4b_t>(), half(1.5),
                                          arena.blank<uint8_t>(0), 2);
    expect_matrix(y, 64, 2, 2, [](uint32_t, uint32_t nibble) { return nibble == 0 ? 4.5 : -3; });
  });
}

}  // namespace
}  // namespace tiletune::test
