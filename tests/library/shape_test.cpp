// Broadcast, Fill, Arange, Pad, UnPad, Select and DropOut, in the sizes that the host gives.
#include "kernels/ascendc/host/broadcast.h"
#include "kernels/ascendc/host/filters.h"
#include "kernels/ascendc/host/pad.h"
#include "kernels/ascendc/lib/shape/arange.h"
#include "kernels/ascendc/lib/shape/broadcast.h"
#include "kernels/ascendc/lib/shape/dropout.h"
#include "kernels/ascendc/lib/shape/fill.h"
#include "kernels/ascendc/lib/shape/pad.h"
#include "kernels/ascendc/lib/shape/select.h"
#include "tests/support/arena.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

const platform_ascendc::PlatformAscendC& host_chip() {
  return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

enum class Space { kLeast, kMost, kInPlace };

template <class T, int kAxis>
Cycles check_broadcast(const char* device, uint32_t rows, uint32_t columns, Space space) {
  return run_cleanly(device, [&](Arena& arena) {
    const uint32_t to[] = {rows, columns},
                   from[] = {kAxis == 0 ? 1 : rows, kAxis == 0 ? columns : 1};
    uint32_t most = 0, least = 0;
    GetBroadCastMaxMinTmpSize(host_chip(), ge::Shape({from[0], from[1]}),
                              ge::Shape({rows, columns}), sizeof(T), false, most, least);
    const auto x = arena.filled<T>(from[0] * from[1], jumbled);
    auto y = arena.blank<T>(rows * columns);
    auto temp = arena.blank<uint8_t>(space == Space::kMost ? std::max(least, most) : least);
    if (space == Space::kInPlace) y = ub<T>(0, rows * columns);
    Broadcast<T, 2, kAxis>(y, space == Space::kInPlace ? y : x, to, from, temp);
    expect_matrix(y, rows, columns, columns,
                  [](uint32_t row, uint32_t column) { return jumbled(kAxis == 0 ? column : row); });
  });
}

TEST(Broadcast, RepeatsAColumn) {
  for (const Space space : {Space::kLeast, Space::kMost, Space::kInPlace}) {
    for (const uint32_t columns : {1, 3, 16, 70, 144}) {
      for (const uint32_t rows : {1, 5, 24, 43}) {
        check_broadcast<float, 1>("ascend910b1", rows, columns, space);
        check_broadcast<bfloat16_t, 1>("ascend910b1", rows, columns, space);
        check_broadcast<int8_t, 1>("ascend910b1", rows, columns, space);
      }
      if (space != Space::kInPlace) check_broadcast<half, 1>("ascend310p3", 32, columns, space);
    }
  }
  check_broadcast<half, 1>("ascend910b1", 2051, 16, Space::kMost);
}

TEST(Broadcast, RepeatsARow) {
  for (const char* device : kChipsWithLibrary) {
    for (const Space space : {Space::kLeast, Space::kInPlace}) {
      check_broadcast<float, 0>(device, 300, 8, space);
      check_broadcast<int32_t, 0>(device, 3, 2056, space);
      check_broadcast<half, 0>(device, 9, 144, space);
      check_broadcast<int8_t, 0>(device, 5, 48, space);
    }
  }
}

TEST(Broadcast, TakesMoreTimeInLessSpace) {
  EXPECT_GT((check_broadcast<float, 1>("ascend910b1", 64, 16, Space::kLeast)),
            (check_broadcast<float, 1>("ascend910b1", 64, 16, Space::kMost)));
}

TEST(Broadcast, RepeatsOneValueUnderItsOlderName) {
  run_cleanly("ascend910b1", [](Arena& arena) {
    const uint32_t to[] = {100}, from[] = {1};
    const auto x = arena.filled<half>(1, jumbled), y = arena.blank<half>(100);
    auto none = arena.blank<uint8_t>(0);
    BroadCast<half, 1, 0>(y, x, to, from, none);
    expect_matrix(y, 1, 100, 0, [](uint32_t, uint32_t) { return jumbled(0); });
  });
}

TEST(Broadcast, RefusesRaggedRowsTooLittleSpaceAndThe310B) {
  const auto faults = [](const char* device, uint32_t rows, uint32_t columns, uint32_t bytes) {
    return Rig(device).faults([&] {
      const uint32_t to[] = {8, 12}, from[] = {rows, columns};
      auto temp = ub<uint8_t>(2048, bytes);
      const auto x = ub(0, 16, {1}), y = ub(1024, 96);
      rows == 1 ? Broadcast<float, 2, 0>(y, x, to, from, temp)
                : Broadcast<float, 2, 1>(y, x, to, from, temp);
    });
  };
  EXPECT_THAT(faults("ascend910b1", 8, 1, 768), IsEmpty());
  EXPECT_THAT(faults("ascend910b1", 8, 1, 736), ElementsAre("RANGE"));
  EXPECT_THAT(faults("ascend910b1", 1, 12, 768), ElementsAre("RANGE"));
  EXPECT_THAT(faults("ascend310b4", 8, 1, 768), ElementsAre("UNSUPPORTED"));
}

TEST(Fill, WritesExactlyItsElements) {
  for (const char* device : kChipsWithLibrary) {
    for (const uint32_t size : {3, 8, 21, 16323}) {
      Rig rig(device);
      auto memory = rig.global<float>(size + 16), other = rig.global<float>(64);
      EXPECT_THAT(rig.faults([&] {
        const TPipe pipe;
        InitGlobalMemory(other, 64, 1.0F);
        Fill(memory, size, 7.0F);
        PipeBarrier<PIPE_ALL>();
        std::vector<double> wanted(size, 7);
        wanted.push_back(0);
        EXPECT_EQ(first(size + 1, memory), wanted) << device;
      }),
                  IsEmpty());
    }
  }
}

template <class T>
void check_arange(const char* device, double start, double step, uint32_t count) {
  run_cleanly(device, [&](Arena& arena) {
    const auto y = arena.blank<T>(count);
    ArithProgression<T>(y, T(start), T(step), count);
    expect_matrix(y, 1, count, 0, [&](uint32_t, uint32_t i) { return start + step * i; });
  });
}

TEST(Arange, CountsInSteps) {
  for (const char* device : kChipsWithLibrary) {
    for (const uint32_t count : {1, 8, 17, 64, 1001}) {
      check_arange<float>(device, -3.5, 0.25, count);
      check_arange<int32_t>(device, 1 << 30, -3, count);
      check_arange<int16_t>(device, -30000, 60, count);
      check_arange<half>(device, -32000, 64, count);
    }
    check_arange<half>(device, -64000, 64, 2000);
  }
}

template <class T>
void check_pads(const char* device, uint32_t rows, uint32_t columns, uint16_t left, bool is_roomy) {
  run_cleanly(device, [&](Arena& arena) {
    const uint32_t pitch = AlignUp(columns, 32 / sizeof(T));
    const ge::Shape packed({rows, columns}), padded({rows, pitch});
    uint32_t most = 0, least = 0;
    GetPadMaxMinTmpSize(packed, sizeof(T), most, least);
    auto temp = arena.blank<uint8_t>(is_roomy ? most : least);
    PadTiling tiling;
    PadTilingFunc(packed, packed, temp.GetSize(), sizeof(T), tiling);
    const auto x = arena.filled<T>(rows * columns, jumbled), y = arena.blank<T>(rows * pitch);
    PadParams params(left, pitch - columns - left, 99);
    Pad(y, x, params, temp, tiling);
    const auto padded_value = [&](uint32_t row, uint32_t at) {
      return at < left || at >= left + columns ? 99 : jumbled(row * columns + at - left);
    };
    expect_matrix(y, rows, pitch, pitch, padded_value);

    GetUnPadMaxMinTmpSize(host_chip(), padded, sizeof(T), most, least);
    temp = arena.blank<uint8_t>(least);
    UnPadTiling back;
    UnPadTilingFunc(padded, least, sizeof(T), back);
    UnPadParams dropped(0, pitch - columns);
    const auto z = arena.blank<T>(rows * columns);
    UnPad(z, y, dropped, temp, back);
    expect_matrix(z, rows, columns, columns, padded_value);
  });
}

TEST(Pad, AndUnPadMoveBetweenPackedRowsAndWholeBlocks) {
  for (const char* device : kChipsWithLibrary) {
    for (const bool is_roomy : {false, true}) {
      check_pads<half>(device, 16, 31, 0, is_roomy);
      check_pads<float>(device, 8, 85, 2, is_roomy);
      check_pads<int32_t>(device, 8, 3, 5, is_roomy);
    }
  }
}

TEST(Pad, OverwritesTheEndsOfWholeRows) {
  run_cleanly("ascend910b1", [](Arena& arena) {
    optiling::PadTiling tiling;
    PadTilingFunc(ge::Shape({300, 16}), ge::Shape({300, 14}), 0, 4, tiling);
    EXPECT_EQ(tiling.get_tailBlockOffset(), 255U * 16 + 8);
    const auto x = arena.filled<float>(4800, jumbled), y = arena.blank<float>(4800);
    PadParams params(0, 2, -1);
    Pad(y, x, params, arena.blank<uint8_t>(0), tiling);
    expect_matrix(y, 300, 16, 16,
                  [](uint32_t row, uint32_t at) { return at < 14 ? jumbled(16 * row + at) : -1; });
  });
}

template <class T, class U>
void check_select(const char* device, uint32_t rows, uint32_t columns, uint32_t pitch) {
  run_cleanly(device, [&](Arena& arena) {
    SelectWithBytesMaskShapeInfo info;
    info.firstAxis = rows;
    info.srcLastAxis = columns;
    info.maskLastAxis = pitch;
    const auto temp = arena.blank<uint8_t>(
        GetSelectMinTmpSize(ge::Shape({rows, columns}), ge::Shape({1}), sizeof(T),
                            ge::Shape({rows, pitch}), sizeof(U), true));
    // Only the top bit, which as a float would be -0.
    const auto mask = arena.filled<U>(
        rows * pitch, [](uint32_t i) { return i % 3 == 0 ? 0 : 1U << (8 * sizeof(U) - 1); });
    const auto x = arena.filled<T>(rows * columns, jumbled), y = arena.blank<T>(rows * columns);
    AscendC::Select(y, x, T(77), mask, temp, info);
    SelectWithBytesMask(x, T(77), x, mask, temp, info);
    for (const bool keeps_at_zero : {true, false}) {
      expect_matrix(keeps_at_zero ? y : x, rows, columns, columns, [&](uint32_t row, uint32_t at) {
        return ((row * pitch + at) % 3 == 0) == keeps_at_zero ? jumbled(row * columns + at) : 77;
      });
    }
  });
}

TEST(LibrarySelect, ChoosesByAMaskOfAnyWidth) {
  for (const char* device : kChipsWithLibrary) {
    check_select<half, bool>(device, 2, 16, 32);
    check_select<float, uint8_t>(device, 50, 96, 96);
    check_select<float, int8_t>(device, 30, 24, 32);
    check_select<float, uint16_t>(device, 2, 1000, 1008);
    check_select<half, uint32_t>(device, 9, 48, 64);
  }
}

template <class T, uint32_t kMode>
void check_dropout(const char* device, uint32_t rows, uint32_t columns, uint32_t pitch,
                   bool by_bits) {
  run_cleanly(device, [&](Arena& arena) {
    DropOutShapeInfo info;
    info.firstAxis = rows;
    info.srcLastAxis = columns;
    info.maskLastAxis = pitch;
    const auto byte = [&](uint32_t i) { return by_bits ? i * 73 % 256 : i % 3 % 2; };
    const auto mask = arena.filled<uint8_t>(rows * pitch, byte);
    const auto x = arena.filled<T>(rows * columns, jumbled);
    const uint32_t least = GetDropOutMinTmpSize(ge::Shape({rows, columns}), sizeof(T), false);
    DropOut<T, false, kMode>(x, x, mask, arena.blank<uint8_t>(least), 0.25F, info);
    expect_matrix(x, rows, columns, columns, [&](uint32_t row, uint32_t at) {
      const uint32_t kept = by_bits ? byte(row * pitch + at / 8) >> at % 8 : byte(row * pitch + at);
      return kept % 2 == 1 ? 4 * jumbled(row * columns + at) : 0;
    });
  });
}

TEST(DropOut, KeepsAndScalesByBytesOrBits) {
  for (const char* device : kChipsWithLibrary) {
    check_dropout<half, 0>(device, 5, 96, 96, false);
    check_dropout<float, 0>(device, 5, 40, 64, false);
    check_dropout<float, 0>(device, 5, 64, 8, true);
    check_dropout<half, 0>(device, 5, 80, 32, true);
    check_dropout<float, DROPOUT_MODE_BIT_MISALIGN>(device, 5, 16, 32, true);
  }
}

}  // namespace
}  // namespace tiletune::test
