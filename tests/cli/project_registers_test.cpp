// A project of register code, laid out as the vendor's repositories do it.
#include <gmock/gmock.h>

#include "tests/support/projects.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kDefinition = R"(#include "register/op_def_registry.h"
namespace ops {
struct Square : OpDef {
  explicit Square(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).Follow("x");
    Attr("branch").AttrType(OPTIONAL).Int(0);
    AICore().AddConfig("ascend910_95", OpAICoreConfig().ExtendCfgInfo("opFile.value", "square_apt"));
  }
};
OP_ADD(Square);
}
#include "arch35/square_tiling.h"
)";

constexpr const char* kTiling = R"(#include "op_host/tiling_util.h"
#include "../../op_kernel/arch35/square_data.h"
constexpr uint32_t TILE_VECTORS = 1;
static ge::graphStatus Tile(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  if (!Ops::NN::OpTiling::IsRegbaseSocVersion(context) ||
      chip.GetSocVersion() != platform_ascendc::SocVersion::ASCEND910_95)
    return ge::GRAPH_FAILED;
  SquareData& data = *context->GetTilingData<SquareData>();
  data.length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  data.tile = TILE_VECTORS * chip.GetVecRegLen() / 4;
  context->SetTilingKey(*context->GetAttrs()->GetInt(0));
  return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Square).Tiling(Tile);
)";

constexpr const char* kRegisterKernel = R"(#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
#include "arch35/square_data.h"
using namespace AscendC;
template <class Out>
__simd_vf__ inline void Squares(__ubuf__ float* x, __ubuf__ float* y, uint32_t count) {
  static constexpr Reg::CastTrait kTrait{Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                         Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
  for (uint16_t i = 0, vectors = (count + 63) / 64; i < vectors; ++i) {
    MicroAPI::MaskReg mask = Reg::UpdateMask<float>(count);
    Reg::RegTensor<float> value;
    Reg::RegTensor<Out> narrow;
    Reg::LoadAlign(value, x + i * 64);
    Reg::Mul(value, value, value, mask);
    if constexpr (sizeof(Out) == 1) Reg::Cast<Out, float, kTrait>(narrow, value, mask);
    Reg::StoreAlign(y + i * 64, value, mask);
  }
}
__simt_vf__ __aicore__ LAUNCH_BOUND(256) inline void Threads(__gm__ float* y) {
  y[threadIdx.x] = expf(0.5 * y[threadIdx.x]);
}
extern "C" __global__ __aicore__ void square(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(SquareData);
  GET_TILING_DATA(data, tiling);
  if (TILING_KEY_IS(1)) asc_vf_call<Threads>(dim3(256), (__gm__ float*)y);
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer((__gm__ float*)x);
  to.SetGlobalBuffer((__gm__ float*)y);
  LocalTensor<float> tile(TPosition::VECCALC, 0, data.tile);
  auto* values = (__ubuf__ float*)tile.GetPhyAddr();
  for (uint32_t at = 0; at < data.length; at += data.tile) {
    const uint32_t count = min(data.tile, data.length - at);
    DataCopyPad(tile, from[at], {1, count * 4, 0, 0, 0}, {});
    PipeBarrier<PIPE_ALL>();
    if (TILING_KEY_IS(0)) Squares<float>(values, values, count);
    if (TILING_KEY_IS(2)) asc_vf_call<Squares<fp8_e5m2_t>>(values, values, count);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(to[at], tile, {1, count * 4, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
  }
}
template <class T>
struct WithATraitOfItsOwn {
  __simd_callee__ void Widen(Reg::RegTensor<float>& to, Reg::RegTensor<half>& from, Reg::MaskReg& mask) {
    Reg::Cast<float, half, kTrait>(to, from, mask);
  }
  static constexpr Reg::CastTrait kTrait{Reg::RegLayout::ZERO};
};
template struct WithATraitOfItsOwn<int>;
)";

ProjectFolder register_project() {
  return ProjectFolder({{"op_host/square_def.cpp", kDefinition},
                        {"op_host/arch35/square_tiling.h", kTiling},
                        {"op_host/arch22/square_tiling.cpp", "#error for another chip\n"},
                        {"op_kernel/square.cpp", "#error for another chip\n"},
                        {"op_kernel/arch35/square.cpp", kRegisterKernel},
                        {"op_kernel/arch35/square_data.h",
                         "#pragma once\nstruct SquareData { uint32_t length, tile; };\n"}});
}

TEST(ProjectRegisters, ItIsCheckedAndTunedAndOnlyWhatRunsIsRefused) {
  const ProjectFolder project = register_project();
  const UsersFolder arrays("", "");
  std::vector<double> inputs, squares;
  for (int i = 0; i < 1000; ++i) {
    inputs.push_back(i - 300);
    squares.push_back(inputs.back() * inputs.back());
  }
  arrays.save("x", DType::kF32, inputs);
  arrays.save("y", DType::kF32, squares);
  const std::string call =
      "--input x=" + arrays.folder / "x.npy" + " --expect y=" + arrays.folder / "y.npy";

  const Finished checked = project.check(call);
  EXPECT_EQ(checked.code, 0) << checked.err;
  EXPECT_THAT(checked.out, AllOf(HasSubstr("on ascend950pr: no fault"), HasSubstr("tile=64")));

  for (const auto& [branch, fault] :
       {std::pair{"1", "square.cpp:25: tiletune does not emulate SIMT"},
        {"2", "square.cpp:15: tiletune does not emulate fp8"}}) {
    const Finished refused = project.check(call + " --attr branch=" + branch);
    EXPECT_EQ(refused.code, 1);
    EXPECT_THAT(refused.out + refused.err, HasSubstr(fault));
  }

  const Json tuned =
      json_of(project.line("tune", call + " --device ascend950dt --knob tile=64,1024"));
  EXPECT_EQ(tuned.at("results").at(0).at("ranking").at(0).at("tiling").at("tile"), 1024);
}

TEST(ProjectRegisters, WhatIsMissingIsNamed) {
  const ProjectFolder project = register_project();
  EXPECT_THAT(project.check("--shape 8 --device ascend910b1").err,
              HasSubstr("only for the Ascend 950. Give --device ascend950pr"));

  const UsersFolder user(
      "__global__ __aicore__ void k(GM_ADDR w) {\n  AscendC::Reg::MaskReg mask;\n}",
      "arguments: [{name: w, role: workspace}]\nblock_dim: 1");
  const Finished ran = command(user.line("run"));
  EXPECT_THAT(ran.out + ran.err, AllOf(HasSubstr("k.cpp:2"), HasSubstr("ascend950pr")));
}

}  // namespace
}  // namespace tiletune::test
