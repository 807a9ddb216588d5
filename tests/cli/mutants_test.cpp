// Sound kernels with their mistakes built in: the knob `bug` makes one of them. Every mutant must
// be refused and the sound kernel accepted, however large or small the inputs are.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <regex>

#include "kernels/judge/test_data.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

// Each use is a site with two mutants, one for the first core and one for the last. ReduceSum waits
// for its own result, so no flag after it is a site.
constexpr const char* kMutations = R"(#include "kernel_operator.h"
using namespace AscendC;
#define HIT hit(bug, __COUNTER__)
__aicore__ inline bool hit(int bug, int site) {
  return bug == 2 * site + 1 ? GetBlockIdx() == 0 : bug == 2 * site + 2 && GetBlockIdx() == GetBlockNum() - 1;
}
#define TAIL(count) ((count) - HIT)
#define OFFSET(at) ((at) + (HIT ? (GetBlockIdx() == 0 ? 1 : -1) : 0))
#define CONSTANT(value) ((value) * (HIT ? 1.02F : 1.0F))
#define SYNC(event) if (!HIT) { SetFlag<HardEvent::event>(0); WaitFlag<HardEvent::event>(0); }
#define WRITE(...) if (!HIT) { __VA_ARGS__; }
template <class T> __aicore__ GlobalTensor<T> global(GM_ADDR at) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)at);
  return tensor;
}
template <class T> __aicore__ void load(LocalTensor<T> to, GlobalTensor<T> from, int count) {
  DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0), DataCopyPadExtParams<T>());
}
template <class T> __aicore__ void store(GlobalTensor<T> to, LocalTensor<T> from, int count) {
  DataCopyPad(to, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
}
extern "C" __global__ __aicore__ void k(GM_ADDR x_at, GM_ADDR y_at, GM_ADDR w_at, int bug) {
  using T = DTYPE_X;
  const auto x = global<T>(x_at), y = global<T>(y_at);
  const auto w = global<float>(w_at);
  LocalMemAllocator<> ub;
  auto in = ub.Alloc<T, 128>(), out = ub.Alloc<T, 128>();
  auto a = ub.Alloc<float, 128>(), b = ub.Alloc<float, 128>(), c = ub.Alloc<float, 128>();
  constexpr int kLength = 100, kShare = 16;  // x has three shares of rows
  const int first = kShare * GetBlockIdx();
)";
constexpr std::size_t kRowLength = 100;
constexpr std::size_t kAllRows = 48;

using Values = std::vector<double>;
using Row = std::span<const double>;

Row row_of(const Values& x, std::size_t row) {
  return Row(x).subspan(row * kRowLength, kRowLength);
}

double mean_of(Row values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

struct Mutable {
  const char* name;
  DType type;
  const char* body;
  void (*define)(const Values& x, Values& y);

  friend void PrintTo(const Mutable& kernel, std::ostream* out) { *out << kernel.name; }
};

const auto kMutables = std::to_array<Mutable>({
    {"LeakyScale", DType::kF16, R"(
      for (int row = first; row < first + TAIL(kShare); ++row) {
        load(in, x[OFFSET(row * kLength)], TAIL(kLength));
        SYNC(MTE2_V)
        WRITE(Muls(out, in, half(CONSTANT(0.25F)), TAIL(kLength)))
        Max(out, out, in, kLength);
        Muls(out, out, half(CONSTANT(3.0F)), TAIL(kLength));
        SYNC(V_MTE2)
        SYNC(V_MTE3)
        WRITE(store(y[OFFSET(row * kLength)], out, TAIL(kLength)))
        SYNC(MTE3_V)
      })",
     [](const Values& x, Values& y) {
       for (const double value : x) y.push_back(3 * std::max(value, value / 4));
     }},
    {"RowMeans", DType::kF32, R"(
      for (int row = 0; row < TAIL(kShare); ++row) {
        load(a, x[OFFSET((first + row) * kLength)], TAIL(kLength));
        SYNC(MTE2_V)
        WRITE(ReduceSum(out[row], a, b, TAIL(kLength)))
        PipeBarrier<PIPE_ALL>();
      }
      Muls(out, out, CONSTANT(0.01F), TAIL(kShare));
      SYNC(V_MTE3)
      WRITE(store(y[OFFSET(first)], out, TAIL(kShare))))",
     [](const Values& x, Values& y) {
       for (std::size_t row = 0; row < kAllRows; ++row) y.push_back(mean_of(row_of(x, row)));
     }},
    {"ColumnSumsByAtomics", DType::kF32, R"(
      const int own = GetBlockIdx() == 2 ? 20 : 40;
      Duplicate(c, 0.0F, TAIL(own));
      SYNC(V_MTE3)
      WRITE(store(y[OFFSET(40 * GetBlockIdx())], c, TAIL(own)))
      SyncAll();
      WRITE(Duplicate(b, 0.0F, TAIL(kLength)))
      for (int row = first; row < first + TAIL(kShare); ++row) {
        load(a, x[OFFSET(row * kLength)], kLength);
        SYNC(MTE2_V)
        Axpy(b, a, CONSTANT(1.0F), TAIL(kLength));
        SYNC(V_MTE2)
      }
      SYNC(V_MTE3)
      SetAtomicAdd<float>();
      WRITE(store(y, b, TAIL(kLength)))
      SetAtomicNone();)",
     [](const Values& x, Values& y) {
       y.resize(kRowLength);
       for (std::size_t i = 0; i < x.size(); ++i) y[i % kRowLength] += x[i];
     }},
    {"CenteredThroughWorkspace", DType::kF32, R"(
      load(a, x[OFFSET(first * kLength)], kLength);
      SYNC(MTE2_V)
      ReduceSum(c, a, b, TAIL(kLength));
      PipeBarrier<PIPE_ALL>();
      WRITE(store(w[OFFSET(GetBlockIdx())], c, 1))
      SyncAll();
      load(b, w, TAIL(3));
      SYNC(MTE2_V)
      ReduceSum(c, b, in, TAIL(3));
      Adds(out, a, -c.GetValue(0) * CONSTANT(1.0F / 300), TAIL(kLength));
      SYNC(V_MTE3)
      WRITE(store(y[OFFSET(GetBlockIdx() * kLength)], out, TAIL(kLength))))",
     [](const Values& x, Values& y) {
       for (const std::size_t row : {0, 16, 32})
         std::ranges::copy(row_of(x, row), back_inserter(y));
       const double mean = mean_of(y);
       for (double& value : y) value -= mean;
     }},
    {"RowLengthsThroughPointers", DType::kF32, R"(
      const float* from = (__gm__ float*)x_at;
      float* to = (__gm__ float*)y_at;
      for (int row = first; row < first + TAIL(kShare); ++row) {
        float squares = 0;
        for (int i = 0; i < TAIL(kLength); ++i) {
          const float value = from[OFFSET(row * kLength + i)];
          squares += value * value;
        }
        WRITE(to[OFFSET(row)] = CONSTANT(sqrt(squares)))
      })",
     [](const Values& x, Values& y) {
       for (std::size_t row = 0; row < kAllRows; ++row) {
         const Row one = row_of(x, row);
         y.push_back(std::sqrt(std::inner_product(one.begin(), one.end(), one.begin(), 0.0)));
       }
     }},
});

std::ptrdiff_t mutants_in(const std::string& body) {
  const std::regex site("(TAIL|OFFSET|CONSTANT|SYNC|WRITE)\\(");
  return 2 * std::distance(std::sregex_iterator(body.begin(), body.end(), site), {});
}

class Mutants : public testing::TestWithParam<Mutable> {};
INSTANTIATE_TEST_SUITE_P(UserKernels, Mutants, testing::ValuesIn(kMutables));

TEST(UserKernels, ThereAreOverAHundredMutants) {
  std::ptrdiff_t count = 0;
  for (const Mutable& kernel : kMutables) count += mutants_in(kernel.body);
  RecordProperty("mutants", static_cast<int>(count));
  EXPECT_GE(count, 100);
}

TEST_P(Mutants, AreAllRefusedOnSmallAndLargeInputs) {
  const Mutable& kernel = GetParam();
  const UsersFolder user(fmt::format("{}{}\n}}", kMutations, kernel.body), "");
  for (const double size :
       kernel.type == DType::kF16 ? Values{0x1p-12, 1, 1e4} : Values{1e-9, 1, 1e9}) {
    Values x(kAllRows * kRowLength);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = size * (noise(1, i) + 0.1);
    Values y;
    kernel.define(user.save("x", kernel.type, x), y);
    user.save("y", kernel.type, y);
    write_atomically({{user.folder / "k.yaml", fmt::format(R"(kernel: k.cpp
entry: k
arguments:
  - {{name: x, role: input, dtype: {0}, shape: [{1}], file: x.npy}}
  - {{name: y, role: output, dtype: {0}, shape: [{2}], expected: y.npy}}
  - {{name: w, role: workspace, bytes: 12}}
  - {{name: bug, role: scalar, value: bug}}
knobs: {{bug: {{from: 0, to: {3}}}}}
baseline: {{bug: 0}}
block_dim: 3)",
                                                           name(kernel.type), x.size(), y.size(),
                                                           mutants_in(kernel.body))}});
    const Json result = json_of(user.line("tune", "--verify all --top 100"))["results"][0];
    std::vector<int> accepted;
    for (const Json& entry : result["ranking"]) accepted.push_back(entry["knobs"]["bug"]);
    EXPECT_THAT(accepted, testing::ElementsAre(0)) << size << result["warnings"];
    EXPECT_EQ(result["candidates"]["executed"], mutants_in(kernel.body) + 1);
    EXPECT_EQ(result["best"]["faults"], Json::array());
  }
}

}  // namespace
}  // namespace tiletune::test
