// The faults of vector functions, each beside the nearest code that is right, and their recall.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "tests/support/register_rig.h"

namespace tiletune::test {
namespace {

using namespace AscendC;
using namespace AscendC::Reg;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Codes = std::vector<std::string>;
using Floats = RegTensor<float>;

MaskReg leading(uint32_t lanes) { return UpdateMask<float>(lanes); }

float* pointer_to(const LocalTensor<float>& tensor) {
  return reinterpret_cast<float*>(tensor.GetPhyAddr());
}

// Three buffers side by side, each of 72 floats, of which the first holds ones.
struct Buffers {
  static constexpr int kFloats = 72;

  Buffers() {
    for (auto& buffer : buffers) pipe.InitBuffer(buffer, kFloats * sizeof(float));
    Duplicate(tensor(0), 1.0F, kFloats);
    x = pointer_to(tensor(0));
    y = pointer_to(tensor(1));
    z = pointer_to(tensor(2));
  }
  LocalTensor<float> tensor(int index) { return buffers[index].Get<float>(); }

  TPipe pipe;
  TBuf<> buffers[3];
  float* x;
  float* y;
  float* z;
};

class VectorFunction : public testing::Test {
 protected:
  using Body = std::function<void(const Buffers&)>;

  static std::function<void()> kernel_of(const Body& body) {
    return [=] {
      const Buffers buffers;
      __VEC_SCOPE__ { body(buffers); }
    };
  }
  Codes faults_with_values(const Body& body) { return rig_.faults(kernel_of(body)); }
  // Both depths of run must find the same.
  Codes faults(const Body& body) {
    rig_.launch.depth = emu::Depth::kTiming;
    Codes timed = rig_.faults(kernel_of(body));
    rig_.launch.depth = emu::Depth::kValues;
    EXPECT_EQ(faults_with_values(body), timed);
    return timed;
  }

  RegisterRig rig_;
};

void copy_lanes(float* to, float* from, uint32_t lanes) {
  Floats x;
  MaskReg mask = leading(lanes);
  LoadAlign(x, from);
  StoreAlign(to, x, mask);
}

void fill_lanes(float* to, uint32_t lanes) {
  Floats x;
  MaskReg mask = leading(lanes);
  Duplicate(x, 2.0F);
  StoreAlign(to, x, mask);
}

TEST_F(VectorFunction, IsTheOnlyPlaceForRegisters) {
  EXPECT_THAT(rig_.faults([] { fill_lanes(ub_pointer(0), 8); }), ElementsAre("REGISTER"));
  EXPECT_THAT(rig_.function_faults([] { fill_lanes(ub_pointer(0), 8); }), IsEmpty());
}

TEST_F(VectorFunction, NeedsAChipWithRegisters) {
  const auto call = [] { asc_vf_call<fill_lanes>(ub_pointer(0), 8); };
  EXPECT_THAT(Rig("ascend910b1").faults(call), ElementsAre("UNSUPPORTED"));
  EXPECT_THAT(rig_.faults(call), IsEmpty());
}

TEST_F(VectorFunction, AlignsItsAccessesByTheirForm) {
  EXPECT_THAT(faults([](auto& b) { copy_lanes(b.y, b.x + 4, 8); }), ElementsAre("ALIGN"));
  EXPECT_THAT(faults([](auto& b) { copy_lanes(b.y + 4, b.x, 8); }), ElementsAre("ALIGN"));
  EXPECT_THAT(faults([](auto& b) { copy_lanes(b.y + 8, b.x + 8, 8); }), IsEmpty());
}

TEST_F(VectorFunction, StaysWithinUb) {
  const auto last_block = static_cast<uint32_t>(rig_.device.ub_bytes - 32);
  const auto fill = [&](uint32_t lanes) {
    return rig_.function_faults([=] { fill_lanes(ub_pointer(last_block), lanes); });
  };
  EXPECT_THAT(fill(9), ElementsAre("BOUNDS"));
  EXPECT_THAT(fill(8), IsEmpty());
  EXPECT_THAT(faults([](auto& b) { copy_lanes(b.y, b.x + 65536, 0); }), ElementsAre("BOUNDS"));
}

TEST_F(VectorFunction, MayLoadBeyondABufferWhatItDoesNotKeep) {
  EXPECT_THAT(faults([](auto& b) { copy_lanes(b.z, b.x + 64, 8); }), IsEmpty());
  EXPECT_THAT(faults([](auto& b) { copy_lanes(b.z, b.x + 64, 9); }), ElementsAre("BOUNDS"));
  const auto sum_of = [](uint32_t lanes) {
    return [=](const Buffers& b) {
      Floats x;
      MaskReg all = leading(64);
      MaskReg summed = leading(lanes);
      LoadAlign(x, b.x + 64);
      Add(x, x, x, all);
      Reg::Reduce<ReduceType::SUM>(x, x, summed);
      StoreAlign<float, StoreDist::DIST_FIRST_ELEMENT_B32>(b.z, x, all);
    };
  };
  EXPECT_THAT(faults(sum_of(8)), IsEmpty());
  EXPECT_THAT(faults(sum_of(9)), ElementsAre("BOUNDS"));
}

TEST_F(VectorFunction, GivesAUsersKernelGarbageFromBeyondABuffer) {
  rig_.launch.is_users = true;
  std::vector<double> results;
  const Codes codes = rig_.faults([&] {
    Buffers b;
    asc_vf_call<fill_lanes>(b.y, 8);
    asc_vf_call<copy_lanes>(b.z, b.x + 64, 9);
    results = first(9, b.tensor(2));
  });
  EXPECT_THAT(codes, ElementsAre("BOUNDS (W)"));
  EXPECT_EQ(results[7], 1);
  EXPECT_TRUE(std::isnan(results[8]));
}

TEST_F(VectorFunction, MayNotStoreBeyondABuffer) {
  rig_.launch.is_users = true;
  EXPECT_THAT(faults([](auto& b) { fill_lanes(b.y + 64, 9); }), ElementsAre("BOUNDS"));
  EXPECT_THAT(faults([](auto& b) { fill_lanes(b.y + 64, 8); }), IsEmpty());
  const auto without_pipe = [&](uint32_t lanes) {
    return rig_.faults([=] {
      LocalMemAllocator<> allocator;
      asc_vf_call<fill_lanes>(pointer_to(allocator.Alloc<TPosition::VECCALC, float>(8)), lanes);
    });
  };
  EXPECT_THAT(without_pipe(9), ElementsAre("BOUNDS"));
  EXPECT_THAT(without_pipe(8), IsEmpty());
}

void fill_blocks(float* first, int first_blocks, float* second, int second_blocks) {
  for (int i = 0; i < first_blocks; ++i) fill_lanes(first + std::ptrdiff_t{8} * i, 8);
  for (int i = 0; i < second_blocks; ++i) fill_lanes(second + std::ptrdiff_t{8} * i, 8);
}

TEST_F(VectorFunction, MayNotStoreOnIntoABufferThatItWasNotGiven) {
  EXPECT_THAT(rig_.faults([] {
    const Buffers b;
    asc_vf_call<fill_blocks>(b.y, 10, nullptr, 0);
  }),
              ElementsAre("BOUNDS"));
  EXPECT_THAT(rig_.faults([] {
    const Buffers b;
    asc_vf_call<fill_blocks>(b.y, 9, b.z, 1);
  }),
              IsEmpty());
}

TEST_F(VectorFunction, ChecksIndicesInARunWithValues) {
  const auto move_to = [](int last, bool gathers) {
    return [=](const Buffers& b) {
      RegTensor<int32_t> numbers;
      auto& indices = reinterpret_cast<RegTensor<uint32_t>&>(numbers);
      Floats x;
      MaskReg mask = leading(4);
      Arange(numbers, last - 3);
      gathers ? Reg::Gather(x, b.x, indices, mask) : Duplicate(x, 0.0F);
      gathers ? StoreAlign(b.z, x, mask) : Reg::Scatter(b.y, x, indices, mask);
    };
  };
  for (const bool gathers : {true, false}) {
    EXPECT_THAT(faults_with_values(move_to(71, gathers)), IsEmpty());
    EXPECT_THAT(faults_with_values(move_to(72, gathers)), ElementsAre("BOUNDS"));
    EXPECT_THAT(faults_with_values(move_to(1 << 20, gathers)), ElementsAre("BOUNDS"));
  }
}

TEST_F(VectorFunction, WarnsOfUndefinedBytesThatItKeeps) {
  const auto copy_back = [](uint32_t lanes) {
    return [=](const Buffers& b) {
      fill_lanes(b.y, 5);
      LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
      copy_lanes(b.z, b.y, lanes);
    };
  };
  EXPECT_THAT(faults_with_values(copy_back(6)), ElementsAre("UNINIT (W)"));
  EXPECT_THAT(faults_with_values(copy_back(5)), IsEmpty());
  EXPECT_THAT(faults_with_values([](auto& b) { copy_lanes(b.y, b.y, 1); }),
              ElementsAre("UNINIT (W)"));
}

template <MemType kEarlier, MemType kLater>
void bar() {
  LocalMemBar<kEarlier, kLater>();
}
constexpr auto kStoreLoad = bar<MemType::VEC_STORE, MemType::VEC_LOAD>;
constexpr auto kLoadStore = bar<MemType::VEC_LOAD, MemType::VEC_STORE>;
constexpr auto kStoreStore = bar<MemType::VEC_STORE, MemType::VEC_STORE>;
constexpr auto kAllAll = bar<MemType::VEC_ALL, MemType::VEC_ALL>;
void no_bar() {}

TEST_F(VectorFunction, NeedsABarrierBetweenAStoreAndALoad) {
  const auto with = [](void (*between)(), int offset = 0) {
    return [=](const Buffers& b) {
      fill_lanes(b.x + 8, 8);
      between();
      copy_lanes(b.z, b.x + offset, offset == 0 ? 9 : 8);
    };
  };
  rig_.launch.is_users = true;
  EXPECT_THAT(faults(with(no_bar)), ElementsAre("MEM_BAR"));
  EXPECT_THAT(faults(with(kLoadStore)), ElementsAre("MEM_BAR"));
  EXPECT_THAT(faults(with(kStoreLoad)), IsEmpty());
  EXPECT_THAT(faults(with(kAllAll)), IsEmpty());
  EXPECT_THAT(faults(with(no_bar, 16)), IsEmpty());
  EXPECT_THAT(rig_.run(kernel_of(with(no_bar))).faults.at(0).message,
              AllOf(HasSubstr("vector_functions_test.cpp:"), HasSubstr("bytes 32..36"),
                    HasSubstr("LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>()")));
}

TEST_F(VectorFunction, ForgivesAUserAReversedBarrierOnlyFarFromTheStore) {
  rig_.launch.is_users = true;
  const auto with = [](void (*between)(), int loads_between) {
    return [=](const Buffers& b) {
      fill_lanes(b.y, 8);
      between();
      Floats other;
      for (int i = 0; i < loads_between; ++i) LoadAlign(other, b.x);
      copy_lanes(b.z, b.y, 8);
    };
  };
  EXPECT_THAT(faults(with(kLoadStore, 100)), ElementsAre("MEM_BAR (W)"));
  EXPECT_THAT(faults(with(kLoadStore, 10)), ElementsAre("MEM_BAR"));
  EXPECT_THAT(faults(with(no_bar, 100)), ElementsAre("MEM_BAR"));
}

TEST_F(VectorFunction, KeepsTheOrderOfOneRegister) {
  EXPECT_THAT(faults([](const Buffers& b) {
                Floats x;
                MaskReg mask = leading(8);
                for (int turn = 0; turn < 3; ++turn) {
                  LoadAlign(x, b.x);
                  Add(x, x, x, mask);
                  StoreAlign(b.x, x, mask);
                }
              }),
              IsEmpty());
}

TEST_F(VectorFunction, MayOverwriteWhatItLoadsOnlyWithWhatComesOfIt) {
  const auto with = [](void (*between)(), bool derives) {
    return [=](const Buffers& b) {
      Floats old, other, fresh;
      MaskReg mask = leading(8);
      LoadAlign(old, b.x);
      LoadAlign(other, b.x + 8);
      between();
      Add(fresh, derives ? old : other, other, mask);
      StoreAlign(b.x, fresh, mask);
      StoreAlign(b.z, old, mask);
    };
  };
  EXPECT_THAT(faults(with(no_bar, false)), ElementsAre("MEM_BAR"));
  EXPECT_THAT(faults(with(no_bar, true)), IsEmpty());
  EXPECT_THAT(faults(with(kLoadStore, false)), IsEmpty());
  rig_.launch.is_users = true;
  EXPECT_THAT(faults(with(no_bar, false)), ElementsAre("MEM_BAR (W)"));
}

TEST_F(VectorFunction, LetsAUsersStoreFollowOneThatWaitedForTheLoad) {
  const auto body = [](const Buffers& b) {
    copy_lanes(b.z, b.x, 8);
    fill_lanes(b.x, 8);
  };
  EXPECT_THAT(faults(body), ElementsAre("MEM_BAR"));
  rig_.launch.is_users = true;
  EXPECT_THAT(faults(body), IsEmpty());
}

TEST_F(VectorFunction, NeedsABarrierBetweenTwoStores) {
  const auto with = [](void (*between)(), bool reloads) {
    return [=](const Buffers& b) {
      fill_lanes(b.y, 16);
      between();
      reloads ? copy_lanes(b.y, b.y + 8, 8) : fill_lanes(b.y, 8);
    };
  };
  EXPECT_THAT(faults(with(no_bar, false)), ElementsAre("MEM_BAR"));
  EXPECT_THAT(faults(with(kStoreLoad, false)), ElementsAre("MEM_BAR"));
  EXPECT_THAT(faults(with(kStoreStore, false)), IsEmpty());
  EXPECT_THAT(faults(with(kStoreLoad, true)), IsEmpty());
}

TEST_F(VectorFunction, OrdersScalarAccessesByBarriersToo) {
  float seen = 0;
  const auto with = [&](void (*between)()) {
    return [=, &seen](const Buffers& b) {
      fill_lanes(b.x, 8);
      between();
      seen = ub(0, 8).GetValue(3);
    };
  };
  EXPECT_THAT(faults(with(kStoreLoad)), ElementsAre("MEM_BAR"));
  EXPECT_THAT(faults(with(bar<MemType::VEC_STORE, MemType::SCALAR_LOAD>)), IsEmpty());
  EXPECT_EQ(seen, 2);
}

TEST_F(VectorFunction, MayNotStoreWhatComesOfAnUnwrittenRegister) {
  const auto with = [](bool is_stored) {
    return [=](const Buffers& b) {
      Floats x, fresh, sum;
      MaskReg mask = leading(8);
      LoadAlign(x, b.x);
      Add(sum, x, fresh, mask);
      StoreAlign(b.y, is_stored ? sum : x, mask);
    };
  };
  EXPECT_THAT(faults(with(true)), ElementsAre("REGISTER"));
  EXPECT_THAT(faults(with(false)), IsEmpty());
  EXPECT_THAT(faults([](const Buffers& b) {
                Floats x, fresh;
                MaskReg mask = leading(8);
                LoadAlign(x, b.x);
                Add<float, MaskMergeMode::MERGING>(fresh, x, x, mask);
                StoreAlign(b.y, fresh, mask);
              }),
              IsEmpty());
  EXPECT_THAT(faults([](const Buffers& b) {
                Floats x;
                MaskReg unwritten;
                LoadAlign(x, b.x);
                StoreAlign(b.y, x, unwritten);
              }),
              ElementsAre("REGISTER"));
}

TEST_F(VectorFunction, MustFinishItsUnalignedStores) {
  const auto with = [](int jump, bool finishes) {
    return [=](const Buffers& b) {
      Floats x;
      UnalignReg state;
      float* to = b.y;
      LoadAlign(x, b.x);
      StoreUnAlign(to, x, state, 11);
      to += jump;
      StoreUnAlign(to, x, state, 11);
      if (finishes) StoreUnAlignPost(to, state, 0);
    };
  };
  EXPECT_THAT(faults(with(0, false)), ElementsAre("REGISTER"));
  EXPECT_THAT(faults(with(9, true)), ElementsAre("REGISTER"));
  EXPECT_THAT(faults(with(0, true)), IsEmpty());
}

TEST_F(VectorFunction, MustPrepareItsUnalignedLoads) {
  const auto prepared_at = [](int element) {
    return [=](const Buffers& b) {
      Floats x;
      UnalignReg state;
      LoadUnAlignPre(state, b.x + element);
      LoadUnAlign(x, state, b.x + 3);
      Reg::Store(b.y, x, 5);
    };
  };
  EXPECT_THAT(faults(prepared_at(11)), ElementsAre("REGISTER"));
  EXPECT_THAT(faults(prepared_at(3)), IsEmpty());
}

TEST_F(VectorFunction, IsCutOffIfItNeverEnds) {
  rig_.launch.depth = emu::Depth::kTiming;
  EXPECT_THAT(rig_.function_faults([] {
    RegTensor<int64_t> x;
    MaskReg mask = leading(8);
    Duplicate(x, int64_t{1});
    while (true) Div(x, x, x, mask);  // which is many instructions
  }),
              ElementsAre("TIMEOUT"));
}

template <HardEvent kEvent>
void order(bool does) {
  if (!does) return;
  SetFlag<kEvent>(EVENT_ID0);
  WaitFlag<kEvent>(EVENT_ID0);
}

TEST_F(VectorFunction, NeedsEventsAgainstTheOtherPipes) {
  const auto data = rig_.global<float>(8);
  const auto result = rig_.global<float>(8);
  const auto with = [&](bool before, bool after, uint32_t lanes = 8) {
    return rig_.faults([=] {
      AscendC::DataCopy(ub(0, 8), data, 8);
      order<HardEvent::MTE2_V>(before);
      AscendC::DataCopy(ub(32, 8), data, 8);  // the next tile, which the load overlaps
      asc_vf_call<copy_lanes>(ub_pointer(512), ub_pointer(0), lanes);
      order<HardEvent::V_MTE3>(after);
      AscendC::DataCopy(result, ub(512, 8), 8);
    });
  };
  EXPECT_THAT(with(true, true), IsEmpty());
  EXPECT_THAT(with(false, true), ElementsAre("HAZARD"));
  EXPECT_THAT(with(true, false), ElementsAre("HAZARD"));
  EXPECT_THAT(with(true, true, 9), ElementsAre("HAZARD"));
}

TEST_F(VectorFunction, NeedsNoBarrierAfterAnother) {
  rig_.launch.auto_sync = false;
  EXPECT_THAT(rig_.faults([] {
    asc_vf_call<fill_lanes>(ub_pointer(0), 8);
    asc_vf_call<copy_lanes>(ub_pointer(512), ub_pointer(0), 8);
  }),
              IsEmpty());
}

int times_run = 0;

void double_rows(float* to, float* from, uint16_t rows, uint32_t lanes) {
  ++times_run;
  Floats x, twice;
  MaskReg mask = leading(lanes);
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    LoadAlign(x, from + 24 * row);
    Add(twice, x, x, mask);
    StoreAlign(to + 16 * row, twice, mask);
  }
}

TEST_F(VectorFunction, RunsOnceForTimeAndAlwaysForValues) {
  const auto runs = [&](emu::Depth depth) {
    times_run = 0;
    rig_.launch.depth = depth;
    rig_.run([] {
      const Buffers b;
      for (int turn = 0; turn < 5; ++turn) VF_CALL<double_rows>(b.y, b.x, 3, 13);
    });
    return times_run;
  };
  EXPECT_LE(runs(emu::Depth::kTiming), 1);
  EXPECT_EQ(runs(emu::Depth::kTiming), 0);
  EXPECT_EQ(runs(emu::Depth::kValues), 5);
}

TEST_F(VectorFunction, IsRecalledOnOtherBuffersUnlessItIsAUsers) {
  rig_.launch.depth = emu::Depth::kTiming;
  const auto runs_on_other_buffers = [&] {
    rig_.run([] {
      const Buffers b;
      asc_vf_call<double_rows>(b.y, b.x, 2, 11);
      times_run = 0;
      asc_vf_call<double_rows>(b.x, b.z, 2, 11);
    });
    return times_run;
  };
  EXPECT_EQ(runs_on_other_buffers(), 0);
  rig_.launch.is_users = true;
  EXPECT_EQ(runs_on_other_buffers(), 1);
}

// The memo outlives each case, so that calls meet it with other buffers, events and devices.
RC_GTEST_PROP(RecalledFunction, HasTheTimeAndTheFaultsOfOneThatRuns, ()) {
  const auto rows = *rc::gen::element<uint16_t>(1, 4);
  const auto lanes = *rc::gen::element<uint32_t>(8, 16, 20);
  const auto output_bytes = *rc::gen::element<uint32_t>(128, 512);
  const auto bytes_before = *rc::gen::element<uint32_t>(32, 64, 4096);
  const bool waits = *rc::gen::arbitrary<bool>();
  RegisterRig rig;
  rig.device.registers.port_cycles *= *rc::gen::element(1, 1, 1, 4);
  rig.launch.depth = *rc::gen::element(emu::Depth::kTiming, emu::Depth::kValues);
  const auto data = rig.global<float>(128);
  const auto outcome = [&](bool may_recall) {
    const emu::RunResult result = rig.run([&] {
      TPipe pipe;
      TBuf<> before, in, out;
      pipe.InitBuffer(before, bytes_before);
      pipe.InitBuffer(in, 512);
      pipe.InitBuffer(out, output_bytes);
      float* const from = pointer_to(in.Get<float>());
      float* const to = pointer_to(out.Get<float>());
      for (int turn = 0; turn < 3; ++turn) {
        AscendC::DataCopy(in.Get<float>(), data, 128);
        order<HardEvent::MTE2_V>(waits);
        if (may_recall) {
          asc_vf_call<double_rows>(to, from, rows, lanes);
        } else {
          __VEC_SCOPE__ { double_rows(to, from, rows, lanes); }
        }
        order<HardEvent::V_MTE2>(waits);
      }
    });
    Codes told{fmt::format("{}", result.time_us)};
    for (const emu::Fault& fault : result.faults) told.push_back(to_string(fault));
    return told;
  };
  RC_ASSERT(outcome(true) == outcome(false));
}

}  // namespace
}  // namespace tiletune::test
