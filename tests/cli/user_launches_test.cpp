// What only the launch of a user's kernel provides: lists of tensors, pointers into UB, the
// workspace, mixed blocks, and a compiler that adds no barriers.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Each of the two cores of one block doubles a tensor of the list.
constexpr const char* kListsKernel = R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __mix__(1, 2) void k(GM_ADDR xs, GM_ADDR ys, GM_ADDR workspace, int way) {
  ListTensorDesc inputs((__gm__ void*)xs);
  uint64_t extents[1];
  TensorDesc<DTYPE_XS> input;
  input.SetShapeAddr(extents);
  inputs.GetDesc(input, GetBlockIdx());
  ASSERT(inputs.GetSize() == 2 && GetUserWorkspace(workspace) == workspace);
  __gm__ uint64_t* table = (__gm__ uint64_t*)ys;
  GlobalTensor<float> y;
  y.SetGlobalBuffer((__gm__ float*)table[*table / 8 + GetBlockIdx()]);
  TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 64);
  const uint32_t size = input.GetShape(0);
  const auto tensor = buffer.Get<float>();
  DataCopy(tensor, input.GetDataObj(), size);
  SyncAll();
  __ubuf__ float* elements = (__ubuf__ float*)tensor.GetPhyAddr();
  ASSERT((uint32_t)tensor.GetPhyAddr(8) == 32);
  for (uint32_t i = 0; i < size; ++i) elements[i] += elements[i];
  if (way == 1) elements[16] = 1;
  if (way != 2) PipeBarrier<PIPE_ALL>();
  DataCopy(y, tensor, size);
})";

constexpr const char* kListsSpec = R"(arguments:
  - {name: xs, role: input, dtype: f32, list: [{shape: [8], file: x0.npy}, {shape: [16], file: x1.npy}]}
  - {name: ys, role: output, dtype: f32, list: [{shape: [8], expected: y0.npy}, {shape: [16], expected: y1.npy}]}
  - {name: workspace, role: workspace, bytes: 32}
  - {name: way, role: scalar, value: way}
knobs: {way: [0, 1, 2]}
baseline: {way: 0}
block_dim: 1
)";

struct Lists : UsersFolder {
  Lists() : UsersFolder(kListsKernel, kListsSpec) {
    for (const std::size_t i : {0, 1}) {
      save(fmt::format("x{}", i), DType::kF32,
           std::vector<double>(8 << i, 3.0 + static_cast<double>(i)));
      save(fmt::format("y{}", i), DType::kF32,
           std::vector<double>(8 << i, 6.0 + static_cast<double>(2 * i)));
    }
  }
};

TEST(UserLaunches, ListsMixedBlocksAndPointersIntoUb) {
  const Lists user;
  EXPECT_EQ(json_of(user.line("run"))["faults"], Json::array());
  EXPECT_THAT(command(user.line("run", "--knob way=1")).err,
              AllOf(HasSubstr("BOUNDS"), HasSubstr("k.cpp:21: a pointer writes UB bytes 64..68")));

  EXPECT_EQ(command(user.line("run", "--knob way=2")).code, 0);
  EXPECT_THAT(command(user.line("run", "--knob way=2 --auto-sync off")).err,
              HasSubstr("S_MTE3 is missing"));
  const Json result =
      json_of(user.line("tune", "--auto-sync off --out " + user.folder / "out"))["results"][0];
  EXPECT_EQ(result["problem"]["attrs"]["auto_sync"], "off");
  EXPECT_EQ(result["best"]["knobs"]["way"], 0);
  EXPECT_EQ(
      command("export " + user.folder / "out" + " --as header --out " + user.folder / "deploy")
          .code,
      0);
}

TEST(UserLaunches, GetDescRefusesMixedRanks) {
  const UsersFolder user(R"(__global__ __aicore__ void k(GM_ADDR xs) {
  uint64_t extents[2];
  AscendC::TensorDesc<float> x;
  x.SetShapeAddr(extents);
  AscendC::ListTensorDesc list(xs);
  list.GetDesc(x, 1);
  list.GetDesc(x, 2);
})",
                         R"(arguments:
  - {name: xs, role: input, dtype: f32, list: [{shape: [8]}, {shape: [4]}, {shape: [2, 8]}]}
block_dim: 1)");
  EXPECT_THAT(command(user.line("run")).err,
              HasSubstr("k.cpp:7: GetDesc needs all tensors of a list to have one rank"));
}

TEST(UserLaunches, AListNeedsTensors) {
  const UsersFolder user(
      "__global__ void k(GM_ADDR xs) {}",
      "arguments: [{name: xs, role: input, dtype: f32, list: []}]\nblock_dim: 1");
  EXPECT_THAT(command(user.line("run")).err, HasSubstr("list: it is empty"));
}

TEST(UserLaunches, AnEntryForTheCubeUnitIsRefused) {
  const UsersFolder user("__global__ __cube__ void k(GM_ADDR w) {}",
                         "arguments: [{name: w, role: workspace}]\nblock_dim: 1");
  EXPECT_THAT(command(user.line("run")).err, HasSubstr("does not emulate the cube unit"));
}

}  // namespace
}  // namespace tiletune::test
