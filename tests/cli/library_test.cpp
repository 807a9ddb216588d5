// A user's kernel can call the vendor's high-level functions.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "readers/npy.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

// Two groups of two channels of 8, with the tiling that `plan` gives for them.
constexpr const char* kGroupNormCaller = R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void k(__gm__ float* out) {
  TPipe pipe;
  TBuf<> all;
  pipe.InitBuffer(all, 512);
  const LocalTensor<float> x = all.Get<float>(), y = x[32], gamma = x[64], beta = x[72];
  CreateVecIndex(x, 0.0F, 32);
  Duplicate(gamma, 2.0F, 8);
  Duplicate(beta, 1.0F, 8);
  PipeBarrier<PIPE_ALL>();
  GroupNormTiling t{};
  FILL
  AscendC::GroupNorm<float>(y, x[80], x[88], x, gamma, beta, 1e-5F, t);
  PipeBarrier<PIPE_ALL>();
  GlobalTensor<float> result;
  result.SetGlobalBuffer(out);
  DataCopy(result, y, 32);
})";

TEST(Library, AUsersKernelCallsGroupNorm) {
  const Json plan = json_of("plan groupnorm --shape 1x4x1x8 --dtype f32 --groups 2");
  std::string fill;
  for (const auto& [field, value] : plan["stock"]["tiling"].items()) {
    if (!field.ends_with("_bytes")) fill += "t." + field + " = " + value.dump() + ";";
  }
  const UsersFolder user("#define FILL " + fill + "\n" + kGroupNormCaller,
                         "arguments: [{name: y, role: output, dtype: f32, shape: [32]}]\n"
                         "block_dim: 1");
  const Finished done = command(user.line("run", "--save " + user.folder / "saved"));
  ASSERT_EQ(done.code, 0) << done.out << done.err;
  const std::string path = user.folder / "saved/y.npy";
  const NpyArray saved = parse_npy(contents(path), path, DType::kF32);
  std::array<float, 32> y{};
  ASSERT_EQ(saved.bytes.size(), sizeof y);
  std::memcpy(y.data(), saved.bytes.data(), sizeof y);
  for (int i = 0; i < 32; ++i) EXPECT_NEAR(y[i], 2 * (i % 16 - 7.5) / std::sqrt(21.25) + 1, 1e-4);
}

}  // namespace
}  // namespace tiletune::test
