// Loads and stores of registers, byte by byte against what the vendor's manual says of each.
#include <gmock/gmock.h>

#include <random>

#include "tests/support/register_rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC::Reg;
using Bytes = std::vector<std::uint8_t>;
using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr int kSize = 1024;
constexpr U32 kOutput = 4096;
constexpr U8 kUntouched = 0xee;
constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr auto kByBlocks = DataCopyMode::DATA_BLOCK_COPY;

const Bytes& input() {
  static const Bytes bytes = [] {
    std::mt19937 random(950);
    Bytes made(kSize);
    for (U8& byte : made) byte = random();
    return made;
  }();
  return bytes;
}

// What a vector function makes of the input. It may raise no fault, and must take the same time in
// both depths of run.
template <class T>
Bytes output_of(const std::function<void(T* to, T* from)>& body) {
  RegisterRig rig;
  Bytes output;
  const auto kernel = [&] {
    fill_ub(0, input());
    fill_ub(kOutput, Bytes(kSize, kUntouched));
    __VEC_SCOPE__ { body(ub_pointer<T>(kOutput), ub_pointer<T>(0)); }
    output = read_ub<U8>(kOutput, kSize);
  };
  rig.launch.depth = emu::Depth::kTiming;
  const emu::RunResult timed = rig.run(kernel);
  rig.launch.depth = emu::Depth::kValues;
  const emu::RunResult computed = rig.run(kernel);
  for (const emu::Fault& fault : computed.faults) ADD_FAILURE() << fault.message;
  EXPECT_EQ(timed.faults.size(), 0);
  EXPECT_EQ(timed.time_us, computed.time_us);
  return output;
}

constexpr int kZero = -1;
constexpr int kKept = -2;

// Byte i of the first `count` is the input's byte source(i).
Bytes picked(int count, const std::function<int(int)>& source) {
  Bytes bytes(kSize, kUntouched);
  for (int i = 0; i < count; ++i) {
    const int at = source(i);
    bytes[i] = at == kKept ? kUntouched : at == kZero ? 0 : input().at(at);
  }
  return bytes;
}

template <class T, const RegTrait& kTrait = RegTraitNumOne>
MaskReg first_lanes(U32 count) {
  return UpdateMask<T, kTrait>(count);
}

template <class Tensor>
void store_whole(void* to, Tensor& tensor) {
  MaskReg all = CreateMask<U8>();
  StoreAlign(static_cast<U8*>(to), reinterpret_cast<RegTensor<U8>&>(tensor), all);
}

template <class T, LoadDist kDist>
Bytes loaded(int first_byte) {
  return output_of<T>([=](T* to, T* from) {
    RegTensor<T> x;
    LoadAlign<T, kDist>(x, from + first_byte / sizeof(T));
    store_whole(to, x);
  });
}

TEST(RegisterLoads, CopyAndBroadcast) {
  using enum LoadDist;
  EXPECT_EQ((loaded<U64, DIST_NORM>(32)), picked(256, [](int i) { return 32 + i; }));
  EXPECT_EQ((loaded<U8, DIST_BRC_B8>(7)), picked(256, [](int) { return 7; }));
  EXPECT_EQ((loaded<U16, DIST_BRC_B16>(6)), picked(256, [](int i) { return 6 + i % 2; }));
  EXPECT_EQ((loaded<U32, DIST_BRC_B32>(12)), picked(256, [](int i) { return 12 + i % 4; }));
  EXPECT_EQ((loaded<U16, DIST_BLK>(64)), picked(256, [](int i) { return 64 + i % 32; }));
  EXPECT_EQ((loaded<U16, DIST_E2B_B16>(16)),
            picked(256, [](int i) { return 16 + i / 32 * 2 + i % 2; }));
  EXPECT_EQ((loaded<U32, DIST_E2B_B32>(32)),
            picked(256, [](int i) { return 32 + i / 32 * 4 + i % 4; }));
}

TEST(RegisterLoads, SampleUpAndDown) {
  using enum LoadDist;
  EXPECT_EQ((loaded<U8, DIST_US_B8>(0)), picked(256, [](int i) { return i / 2; }));
  EXPECT_EQ((loaded<U16, DIST_US_B16>(0)), picked(256, [](int i) { return i / 4 * 2 + i % 2; }));
  EXPECT_EQ((loaded<U8, DIST_DS_B8>(0)), picked(256, [](int i) { return 2 * i; }));
  EXPECT_EQ((loaded<U16, DIST_DS_B16>(0)), picked(256, [](int i) { return i / 2 * 4 + i % 2; }));
}

TEST(RegisterLoads, UnpackWithZeros) {
  using enum LoadDist;
  const auto unpacked = [](int element, int lane) {
    return picked(
        256, [=](int i) { return i % lane < element ? i / lane * element + i % lane : kZero; });
  };
  EXPECT_EQ((loaded<U8, DIST_UNPACK_B8>(0)), unpacked(1, 2));
  EXPECT_EQ((loaded<U16, DIST_UNPACK_B16>(0)), unpacked(2, 4));
  EXPECT_EQ((loaded<U32, DIST_UNPACK_B32>(0)), unpacked(4, 8));
  EXPECT_EQ((loaded<U8, DIST_UNPACK4_B8>(0)), unpacked(1, 4));
}

template <class T, LoadDist kLoad, StoreDist kStore>
void expect_pairs_to_part_and_join() {
  constexpr int kBytes = sizeof(T);
  const Bytes parted = output_of<T>([](T* to, T* from) {
    RegTensor<T> even, odd;
    LoadAlign<T, kLoad>(even, odd, from);
    store_whole(to, even);
    store_whole(to + 256 / kBytes, odd);
  });
  EXPECT_EQ(parted, picked(512, [](int i) {
              return (i % 256 / kBytes * 2 + i / 256) * kBytes + i % kBytes;
            }));
  const Bytes joined = output_of<T>([](T* to, T* from) {
    RegTensor<T> even, odd;
    MaskReg ignored = first_lanes<T>(3);
    LoadAlign(even, from);
    LoadAlign(odd, from + 256 / kBytes);
    StoreAlign<T, kStore>(to, even, odd, ignored);
  });
  EXPECT_EQ(joined, picked(512, [](int i) {
              return i / kBytes % 2 * 256 + i / kBytes / 2 * kBytes + i % kBytes;
            }));
}

TEST(RegisterLoads, TwoRegistersTakeTurns) {
  expect_pairs_to_part_and_join<U8, LoadDist::DIST_DINTLV_B8, StoreDist::DIST_INTLV_B8>();
  expect_pairs_to_part_and_join<U16, LoadDist::DIST_DINTLV_B16, StoreDist::DIST_INTLV_B16>();
  expect_pairs_to_part_and_join<U32, LoadDist::DIST_DINTLV_B32, StoreDist::DIST_INTLV_B32>();
}

// Every third lane is on, up to the 22nd.
template <class T, StoreDist kDist>
Bytes stored(int first_byte = 0) {
  return output_of<T>([=](T* to, T* from) {
    RegTensor<T> x;
    LoadAlign(x, from);
    MaskReg some = first_lanes<T>(22);
    MaskReg thirds = CreateMask<T, MaskPattern::M3>();
    AscendC::Reg::And(some, some, thirds, thirds);
    StoreAlign<T, kDist>(to + first_byte / sizeof(T), x, some);
  });
}

TEST(RegisterStores, WriteOnlyTheLanesThatAreOn) {
  using enum StoreDist;
  const auto low_parts = [](int lane, int part) {
    return picked(22 * part,
                  [=](int i) { return i / part % 3 == 0 ? i / part * lane + i % part : kKept; });
  };
  EXPECT_EQ((stored<U8, DIST_NORM_B8>()), low_parts(1, 1));
  EXPECT_EQ((stored<U16, DIST_NORM_B16>()), low_parts(2, 2));
  EXPECT_EQ((stored<U32, DIST_NORM_B32>()), low_parts(4, 4));
  EXPECT_EQ((stored<U64, DIST_NORM>()), low_parts(8, 8));
  EXPECT_EQ((stored<U16, DIST_PACK_B16>()), low_parts(2, 1));
  EXPECT_EQ((stored<U32, DIST_PACK_B32>()), low_parts(4, 2));
  EXPECT_EQ((stored<U64, DIST_PACK_B64>()), low_parts(8, 4));
  EXPECT_EQ((stored<U32, DIST_PACK4_B32>()), low_parts(4, 1));
}

TEST(RegisterStores, PutTheFirstElementAnywhere) {
  using enum StoreDist;
  const auto alone = [](int at, int bytes) {
    return picked(at + bytes, [=](int i) { return i < at ? kKept : i - at; });
  };
  EXPECT_EQ((stored<U8, DIST_FIRST_ELEMENT_B8>(5)), alone(5, 1));
  EXPECT_EQ((stored<U16, DIST_FIRST_ELEMENT_B16>(6)), alone(6, 2));
  EXPECT_EQ((stored<U32, DIST_FIRST_ELEMENT_B32>(12)), alone(12, 4));
}

Bytes copied(int bytes) {
  return picked(bytes, [](int i) { return i; });
}

TEST(RegisterAddresses, AdvanceAfterEachAccess) {
  EXPECT_EQ(output_of<U16>([](U16* to, U16* from) {
              RegTensor<U16> x;
              for (U32 left = 300; left != 0;) {
                MaskReg mask = UpdateMask<U16>(left);
                LoadAlign<U16, kUpdate>(x, from, 128);
                AscendC::MicroAPI::DataCopy<U16, kUpdate>(to, x, 128, mask);
              }
            }),
            copied(600));
}

TEST(RegisterAddresses, FollowTheLoopsOfAnAddressRegister) {
  const Bytes output = output_of<U32>([](U32* to, U32* from) {
    RegTensor<U32> x;
    MaskReg mask = first_lanes<U32>(8);
    for (U16 row = 0; row < 3; ++row) {
      for (U16 column = 0; column < 2; ++column) {
        DataCopy(x, from, CreateAddrReg<U32>(row, 16, column, 8));
        StoreAlign(to, x, CreateAddrReg<U32>(row, 8, column, 24), mask);
      }
    }
  });
  EXPECT_EQ(output, picked(192, [](int i) { return i % 96 / 32 * 64 + i / 96 * 32 + i % 32; }));
}

TEST(RegisterPairs, HoldTheHalvesOfWideElements) {
  using Pair = RegTensor<U64, RegTraitNumTwo>;
  EXPECT_EQ(output_of<U64>([](U64* to, U64* from) {
              Pair x;
              LoadAlign(x, from);
              store_whole(to, x.reg[1]);
            }),
            picked(256, [](int i) { return i / 4 * 8 + 4 + i % 4; }));
  EXPECT_EQ(output_of<U64>([](U64* to, U64* from) {
              Pair x;
              MaskReg mask = first_lanes<U64, RegTraitNumTwo>(45);
              LoadAlign(x, from);
              StoreAlign(to, x, mask);
            }),
            copied(45 * 8));
  EXPECT_EQ(output_of<U64>([](U64* to, U64* from) {
              Pair x;
              UnalignReg state;
              LoadUnAlignPre(state, ++from);
              LoadUnAlign(x, state, from, 64);
              Store(to + 3, x, 50);
            }),
            picked(53 * 8, [](int i) { return i < 24 ? kKept : i - 16; }));
}

TEST(RegisterBlocks, AreLoadedWholeAndStoredByLane) {
  EXPECT_EQ(output_of<U32>([](U32* to, U32* from) {
              RegTensor<U32> x;
              MaskReg mask = first_lanes<U32>(17);
              LoadAlign<U32, kByBlocks, PostLiteral::POST_MODE_NORMAL>(x, from, 3, 1, mask);
              store_whole(to, x);
            }),
            picked(256, [](int i) { return i < 96 ? 32 + i / 32 * 96 + i % 32 : kZero; }));
  EXPECT_EQ(output_of<U16>([](U16* to, U16* from) {
              RegTensor<U16> x;
              MaskReg mask = first_lanes<U16>(20);
              for (int turn = 0; turn < 2; ++turn) {
                LoadAlign<U16, kByBlocks, kUpdate>(x, from, 0, 1, mask);
                StoreAlign<U16, kByBlocks, kUpdate>(to, x, 2, 1, mask);
              }
            }),
            picked(128, [](int i) { return i < 64 || i % 32 < 8 ? i % 64 : kKept; }));
}

TEST(UnalignedAccess, StreamsFromAnyElementToAnyOther) {
  const Bytes shifted = picked(6 + 3 * 74, [](int i) { return i < 6 ? kKept : i + 4; });
  EXPECT_EQ(output_of<U16>([](U16* to, U16* from) {
              RegTensor<U16> x;
              UnalignReg in, out;
              to += 3;
              from += 5;
              DataCopyUnAlignPre(in, from);
              for (int turn = 0; turn < 3; ++turn) {
                DataCopyUnAlign(x, in, from, 37);
                DataCopyUnAlign(to, x, out, 37);
              }
              DataCopyUnAlignPost(to, out, 0);
            }),
            shifted);
  const Bytes whole = picked(4 + 512, [](int i) { return i < 4 ? kKept : i + 8; });
  EXPECT_EQ(output_of<U32>([](U32* to, U32* from) {
              RegTensor<U32> x;
              for (int at = 0; at < 128; at += 64) {
                Load(x, from + 3 + at);
                Store(to + 1 + at, x);
              }
            }),
            whole);
  EXPECT_EQ(output_of<U32>([](U32* to, U32* from) {
              RegTensor<U32> x;
              UnalignReg in, out;
              AddrReg offset;
              to += 1;
              from += 3;
              for (U16 turn = 0; turn < 2; ++turn) {
                offset = CreateAddrReg<U32>(turn, 64);
                LoadUnAlignPre(in, from, offset);
                LoadUnAlign(x, in, from, offset, 0);
                StoreUnAlign(to, x, out, offset);
              }
              StoreUnAlignPost(to, out, offset);
            }),
            whole);
}

TEST(UnalignedAccess, AppendsWhatSqueezeKeeps) {
  std::int64_t kept_bytes = 0;
  const Bytes output = output_of<U32>([&](U32* to, U32* from) {
    RegTensor<U32> x, kept;
    UnalignReg out;
    MaskReg thirds = CreateMask<U32, MaskPattern::M3>();
    ClearSpr<AscendC::SpecialPurposeReg::AR>();
    for (int turn = 0; turn < 2; ++turn) {
      LoadAlign<U32, kUpdate>(x, from, 64);
      Squeeze<U32, AscendC::Reg::GatherMaskMode::STORE_REG>(kept, x, thirds);
      StoreUnAlign(to, kept, out);
    }
    StoreUnAlignPost(to, out);
    kept_bytes = AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>();
  });
  EXPECT_EQ(kept_bytes, 2 * 88);
  EXPECT_EQ(output, picked(2 * 88, [](int i) { return i / 88 * 256 + i % 88 / 4 * 12 + i % 4; }));
}

// Bit i of the first `count` is the input's bit source(i).
Bytes picked_bits(int count, const std::function<int(int)>& source) {
  Bytes bytes(kSize, kUntouched);
  std::fill_n(bytes.begin(), count / 8, 0);
  for (int i = 0; i < count; ++i)
    bytes[i / 8] |= (input()[source(i) / 8] >> source(i) % 8 & 1) << i % 8;
  return bytes;
}

template <MaskDist kLoad, MaskDist kStore>
Bytes moved_masks(int load_bytes, int store_bytes) {
  return output_of<U32>([=](U32* to, U32* from) {
    MaskReg mask;
    for (int turn = 0; turn < 2; ++turn) {
      LoadAlign<U32, kUpdate, kLoad>(mask, from, load_bytes);
      StoreAlign<U32, kUpdate, kStore>(to, mask, store_bytes);
    }
  });
}

TEST(MaskAccess, MovesBits) {
  using enum MaskDist;
  EXPECT_EQ((moved_masks<DIST_NORM, DIST_NORM>(32, 32)), copied(64));
  EXPECT_EQ((moved_masks<DIST_US, DIST_NORM>(16, 32)),
            picked_bits(512, [](int i) { return i / 2; }));
  EXPECT_EQ((moved_masks<DIST_DS, DIST_NORM>(64, 32)),
            picked_bits(512, [](int i) { return 2 * i; }));
  EXPECT_EQ((moved_masks<DIST_NORM, DIST_PACK>(32, 16)),
            picked_bits(256, [](int i) { return 2 * i; }));
  EXPECT_EQ(output_of<U32>([](U32* to, U32* from) {
              MaskReg mask;
              UnalignReg out;
              for (U16 turn = 0; turn < 3; ++turn) {
                LoadAlign(mask, from, CreateAddrReg<U32>(turn, 8));
                StoreUnAlign(to, mask, out);
              }
              StoreUnAlignPost(to, out, 0);
            }),
            picked_bits(192, [](int i) { return 4 * i; }));
}

TEST(MaskAccess, ALoadedMaskChoosesTheLanesOfAStore) {
  const Bytes output = output_of<U8>([](U8* to, U8* from) {
    RegTensor<U8> x;
    MaskReg mask;
    LoadAlign(mask, from);
    LoadAlign(x, from + 32);
    StoreAlign(to, x, mask);
  });
  EXPECT_EQ(output,
            picked(256, [](int i) { return (input()[i / 8] >> i % 8 & 1) != 0 ? 32 + i : kKept; }));
}

// The first few lanes take every fifth element, from the last backwards.
constexpr int kLanes = 21;
constexpr int index_of(int lane) { return 5 * (kLanes - 1 - lane); }

template <class Index>
void make_indices(RegTensor<Index>& indices, int unit = 1) {
  using Signed = std::make_signed_t<Index>;
  auto& numbers = reinterpret_cast<RegTensor<Signed>&>(indices);
  MaskReg all = CreateMask<Index>();
  Arange(numbers, Signed{1 - kLanes});
  const int step = -5 * unit;
  Muls(numbers, numbers, static_cast<Signed>(step), all);
}

template <class T, class Lane, class Index, const RegTrait& kTrait = RegTraitNumOne>
void expect_gather_and_scatter() {
  constexpr int kBytes = sizeof(T);
  constexpr int kLaneBytes = sizeof(Lane);
  const Bytes gathered = output_of<T>([](T* to, T* from) {
    RegTensor<Index> indices;
    RegTensor<Lane, kTrait> x;
    make_indices(indices);
    MaskReg mask = first_lanes<Lane, kTrait>(kLanes);
    MaskReg more = first_lanes<Lane, kTrait>(kLanes + 2);
    Gather(x, from, indices, mask);
    StoreAlign(reinterpret_cast<Lane*>(to), x, more);
  });
  EXPECT_EQ(gathered, picked((kLanes + 2) * kLaneBytes, [](int i) {
              const bool is_on = i / kLaneBytes < kLanes && i % kLaneBytes < kBytes;
              return is_on ? index_of(i / kLaneBytes) * kBytes + i % kLaneBytes : kZero;
            }));
  const Bytes scattered = output_of<T>([](T* to, T* from) {
    RegTensor<Index> indices;
    RegTensor<T, kTrait> x;
    make_indices(indices);
    MaskReg mask = first_lanes<Lane, kTrait>(kLanes);
    LoadAlign(x, from);
    DataCopyScatter(to, x, indices, mask);
  });
  EXPECT_EQ(scattered, picked((index_of(0) + 1) * kBytes, [](int i) {
              const int lane = kLanes - 1 - i / kBytes / 5;
              return i / kBytes % 5 == 0 ? lane * kLaneBytes + i % kBytes : kKept;
            }));
}

TEST(IndexedAccess, MovesElementsOfEveryWidth) {
  expect_gather_and_scatter<U8, U16, U16>();
  expect_gather_and_scatter<U16, U16, U16>();
  expect_gather_and_scatter<U32, U32, U32>();
  expect_gather_and_scatter<U64, U64, U32>();
  expect_gather_and_scatter<U64, U64, U64>();
  expect_gather_and_scatter<U64, U64, U32, RegTraitNumTwo>();
}

TEST(IndexedAccess, GathersBlocksByTheirBytes) {
  const Bytes output = output_of<U16>([](U16* to, U16* from) {
    RegTensor<std::int32_t> offsets;
    RegTensor<U16> x;
    MaskReg six = first_lanes<U32>(6);
    Arange(offsets, 1);
    Muls(offsets, offsets, 96, six);
    GatherB(x, from, reinterpret_cast<RegTensor<U32>&>(offsets), six);
    store_whole(to, x);
  });
  EXPECT_EQ(output,
            picked(256, [](int i) { return i < 192 ? (i / 32 + 1) * 96 + i % 32 : kZero; }));
}

}  // namespace
}  // namespace tiletune::test
