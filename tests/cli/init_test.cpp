// `init`: specs that run as written, or say what is missing.
#include <gmock/gmock.h>

#include "readers/device_file.h"
#include "readers/draft/host/host_launch.h"
#include "readers/draft/kernel/pointees.h"
#include "tests/support/projects.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kBlendTiling = R"(#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(Share)
TILING_DATA_FIELD_DEF(uint32_t, length);
TILING_DATA_FIELD_DEF(float, third);
END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(BlendTiling)
TILING_DATA_FIELD_DEF(bool, adds);
TILING_DATA_FIELD_DEF_ARR(int64_t, 8, extents);
TILING_DATA_FIELD_DEF_STRUCT(Share, share);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Blend, BlendTiling)
})";

// It takes only three axes, and refuses a negative `steps`.
constexpr const char* kBlendHost = R"(#include "parts/tiling.h"
#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const int64_t steps = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
  if (shape.GetDimNum() != 3 || steps < 0) return ge::GRAPH_FAILED;
  optiling::BlendTiling tiling;
  int64_t extents[8] = {shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)};
  tiling.set_adds(true);
  tiling.set_extents(extents);
  tiling.share.set_length(shape.GetShapeSize() / 4);
  tiling.share.set_third(steps / 3.0f);
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(4);
  context->SetTilingKey(7);
  context->GetWorkspaceSizes(1)[0] = 16 * 1024 * 1024 + 640;
  return ge::GRAPH_SUCCESS;
}
namespace ops {
struct Blend : OpDef {
  explicit Blend(const char* name) : OpDef(name) {
    Input("state").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("mask").ParamType(REQUIRED).DataType({ge::DT_BOOL}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
    Output("state").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("steps").AttrType(REQUIRED).Int();
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Blend);
})";

constexpr const char* kBlendKernel = R"(#include "kernel_operator.h"
using namespace AscendC;
static_assert(sizeof(DTYPE_BIAS) == 2 && sizeof(DTYPE_STATE) == 4);
extern "C" __global__ __aicore__ void blend(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR d,
                                            GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(t, tiling);
  ASSERT(c == nullptr && a == d && t.adds && ((__gm__ uint8_t*)b)[5] <= 1);
  if (!TILING_KEY_IS(7)) return;
  GlobalTensor<DTYPE_STATE> state;
  state.SetGlobalBuffer((__gm__ DTYPE_STATE*)d + t.share.length * GetBlockIdx());
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, t.share.length * 4);
  const LocalTensor<float> tile = buffer.Get<float>();
  DataCopy(tile, state, t.share.length);
  PipeBarrier<PIPE_ALL>();
  Adds(tile, tile, t.share.third * t.extents[2], t.share.length);
  PipeBarrier<PIPE_ALL>();
  DataCopy(state, tile, t.share.length);
})";

TEST(Init, AProjectsSpecRunsAsCheckDoes) {
  const ProjectFolder project({{"op_host/parts/tiling.h", kBlendTiling},
                               {"op_host/blend.cpp", kBlendHost},
                               {"op_kernel/main_part.cpp", kBlendKernel}});
  const std::string spec = project.folder / "specs/blend.yaml";
  const Finished guessed = command(project.line("init", "--out " + spec));
  ASSERT_EQ(guessed.code, 0) << guessed.err;
  EXPECT_THAT(guessed.err, AllOf(HasSubstr("It runs as written"), HasSubstr("shapes are a guess"),
                                 HasSubstr("the required steps=1 is a guess")));
  EXPECT_THAT(contents(spec),
              AllOf(HasSubstr("{name: state, role: inout, dtype: f32, shape: [8, 16, 128]}"),
                    HasSubstr("{name: bias, role: absent}"), HasSubstr("role: alias, of: state}"),
                    HasSubstr("bytes: 640}"), HasSubstr("share.third: 0.33333334\n"),
                    HasSubstr("extents: [8, 16, 128]\n"), HasSubstr("tiling_key: 7\n"),
                    HasSubstr("tiletune tune PROJECT")));

  const std::string call = "--shape state=2x4x64 --shape mask=8 --attr steps=2";
  const std::string kernel = project.path() + "/op_kernel/main_part.cpp";
  EXPECT_THAT(command("init " + kernel + " " + call + " --out " + spec).err,
              Not(HasSubstr("guess")));
  const Json by_spec = json_of("run --kernel " + spec + " --save " + project.folder / "run");
  const Json by_check =
      json_of(project.line("check", call + " --save " + project.folder / "check"));
  EXPECT_EQ(by_spec["faults"], Json::array());
  EXPECT_EQ(by_spec["cycles"], by_check["cycles"]);
  EXPECT_EQ(contents(project.folder / "run/state.npy"),
            contents(project.folder / "check/state.npy"));

  const std::string unsaved = " --out " + project.folder / "unsaved.yaml";
  const Finished refused = command(project.line("init", "--shape 64 --attr steps=1" + unsaved));
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.err, HasSubstr("TILING"));
  EXPECT_THAT(command(project.line("init", "--attr steps=-1" + unsaved)).err,
              HasSubstr("Describe one with --shape state=DIMS"));
  EXPECT_FALSE(std::filesystem::exists(project.folder / "unsaved.yaml"));
}

TEST(Init, AKernelWhoseHostCodeIsBrokenStillGetsASpec) {
  const ProjectFolder project;
  project.replace("op_host/add_custom.cpp", "#include \"register/op_def_registry.h\"", "#error no");
  EXPECT_EQ(command(project.line("init", "")).code, 2);
  const Finished done = command("init " + project.path() + "/op_kernel/add_custom.cpp");
  EXPECT_THAT(done.err, AllOf(HasSubstr("It runs as written"), HasSubstr("host code was of no use"),
                              HasSubstr("totalLength, tileLength: a guess from the name")));
  EXPECT_THAT(done.out, HasSubstr("{name: z, role: output, dtype: f16, shape: [n]}"));
}

// The names mislead: `out` is read, and `first` is written.
constexpr const char* kNarrowing = R"(#include "kernel_operator.h"
using namespace AscendC;
namespace parts { struct Sizes { uint32_t share; float by; }; }
template <class From, class To> struct Narrower {
  using Result = To;
  __aicore__ void Run(GM_ADDR target, GM_ADDR source, parts::Sizes sizes, int slip) {
    GlobalTensor<From> from;
    GlobalTensor<Result> to;
    from.SetGlobalBuffer((__gm__ From*)source + sizes.share * GetBlockIdx());
    to.SetGlobalBuffer(reinterpret_cast<__gm__ Result*>(target) + sizes.share * GetBlockIdx());
    LocalMemAllocator<> ub;
    auto wide = ub.Alloc<From, ROOM>();
    auto narrow = ub.Alloc<Result, ROOM>();
    DataCopy(wide, from[slip], sizes.share);
    PipeBarrier<PIPE_ALL>();
    Muls(wide, wide, sizes.by, sizes.share);
    Cast(narrow, wide, RoundMode::CAST_NONE, sizes.share);
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, narrow, sizes.share);
  }
};
template <class T> __global__ __aicore__ void k(GM_ADDR first, GM_ADDR out, parts::Sizes sizes, int slip) {
  Narrower<T, half> op;
  op.Run(first, out, sizes, slip);
}
void start(uint32_t blocks, uint8_t* a, uint8_t* b, parts::Sizes sizes, int slip) {
  k<float><<<blocks, nullptr, nullptr>>>(a, b, sizes, slip);
})";

TEST(Init, ADirectLaunchGivesItsNumbersAndAFaultIsReported) {
  const UsersFolder user(kNarrowing, "");
  const auto init_with = [&](int slip) {
    write_atomically(
        {{user.folder / "CMakeLists.txt",
          "set(ROOM 512 CACHE STRING \"\")\ntarget_compile_definitions(k PRIVATE ROOM=${ROOM})"},
         {user.folder / "main.cpp",
          "int main() { uint8_t* x; const int n = 3 * ROOM / 2;"
          "CHECK(aclrtMalloc((void**)&x, n * sizeof(float), 0));"
          "parts::Sizes sizes{n / 3, 0.25f}; start(3, unknown(), x, sizes, " +
              std::to_string(slip) + "); }"}});
    return command("init " + user.folder / "k.cpp" + " --force --out " + user.folder / "k.yaml");
  };
  const Finished clean = init_with(0);
  EXPECT_THAT(clean.out, AllOf(HasSubstr("entry: \"k<float>\"\n"), HasSubstr("ROOM: 512\n"),
                               HasSubstr("{name: first, role: output, dtype: f16, shape: [768]}"),
                               HasSubstr("{name: out, role: input, dtype: f32, shape: [768]}"),
                               HasSubstr("share: 256\n      by: 0.25\n"),
                               HasSubstr("block_dim: 3\n"), Not(HasSubstr("CHECK"))));
  EXPECT_EQ(command(user.line("run")).code, 0);

  const Finished faulty = init_with(64);
  EXPECT_EQ(faulty.code, 0);
  EXPECT_THAT(faulty.err, HasSubstr("It does not run yet: BOUNDS: k.cpp:14"));
  EXPECT_THAT(contents(user.folder / "k.yaml"), HasSubstr("# IT DOES NOT RUN YET: BOUNDS"));
  EXPECT_EQ(command(user.line("run")).code, 1);
  EXPECT_THAT(command("init " + user.folder / "k.cpp" + " --shape 8").err, HasSubstr("no OpDef"));
}

TEST(Init, AnAliasNamesAnEarlierTensor) {
  const UsersFolder user("__global__ void k(GM_ADDR x, GM_ADDR y) {}", R"(block_dim: 1
arguments: [{name: x, role: alias, of: y}, {name: y, role: inout, dtype: f32, shape: [8]}])");
  EXPECT_THAT(command(user.line("run")).err, HasSubstr("x: of: no earlier tensor has this name"));
}

std::optional<draft::HostLaunch> launch_in(const std::string& code) {
  static const Device device = builtin_device("ascend910b1");
  return draft::host_launch(draft::Outline(code), "k", device, {4096, 8, 64, 1});
}

TEST(Init, HostCodeIsFollowedToItsLaunch) {
  for (const auto& [code, blocks] : std::vector<std::pair<std::string, int>>{
           {"int main() { int b = 7 - 2 - 1 + 2 * 3 % 4; k<<<b, 0, s>>>(); }", 6},
           {"int main() { unsigned b = (33 + 7) & ~7u; b >>= 2; k<A><<<(int)b>>>(); }", 10},
           {"int main() { float f = 2.5e-1f; k<<<static_cast<int>(f * 30) / 2>>>(); }", 3},
           {"int main() { uint8_t b = 258; k<<<b < 3 ? b > 1 ? 5 : 6 : 7>>>(); }", 5},
           {"int main(int argc) { int b = 2; if (argc > 1) b = atoi(v); k<<<b>>>(); }", 2},
           {"int main() { auto ret = init(); if (ret != OK) return 1; k<<<4>>>(); }", 4},
           {"int main() { int b = 1; for (int i = 0; i < 9; ++i) { if (i == 3) break; b *= 2; }"
            "while (b % 5) b--; k<<<b>>>(); }",
            5},
           {"template <class T> void cut(int n, int& b) { b = std::min<int>(n / sizeof(T), 99); }"
            "int main() { int b = 0; cut<half>(24, b); k<<<b>>>(); }",
            12},
           {"struct T { int a = 3, b; }; namespace n { constexpr int kB = 2; }"
            "void f() { T t; T* p = &t; p->b = t.a * n::kB; EXEC_KERNEL_CMD(k, t.b, x); }",
            6},
           {"void f() { int b[] = {1, 9}; ACLRT_LAUNCH_KERNEL(k)(b[1], stream, x); }", 9},
           {"void f() { auto go = [&] { int b = p->GetCoreNumAiv(); k<<<b>>>(); }; }", 48}}) {
    const auto launch = launch_in(code);
    ASSERT_TRUE(launch) << code;
    EXPECT_EQ(launch->blocks.number, blocks) << code;
    EXPECT_TRUE(launch->blocks.is_certain()) << code;
  }
}

TEST(Init, WhatRestsOnAGuessIsKnownTo) {
  const auto launch = launch_in(R"(void f(at::Tensor x) {
    int64_t total = x.numel();
    int blocks = 2, kind = 0;
    if (total > 1024) blocks = 16;
    if (x.is_half()) kind = 1; else kind = 2;
    k<<<blocks>>>(total / blocks, kind, other());
  })");
  ASSERT_TRUE(launch);
  EXPECT_THAT(launch->blocks.guesses, ElementsAre("total"));
  EXPECT_EQ(launch->arguments.at(0).number, 256);
  EXPECT_FALSE(launch->arguments.at(0).is_certain() || launch->arguments.at(1).is_certain());
  EXPECT_FALSE(launch->arguments.at(2).number);
  const auto asked =
      launch_in("int main(int argc) { int n = 0; if (argc > 1) n = f(); k<<<n>>>(); }");
  EXPECT_THAT(asked.value().blocks.guesses, ElementsAre("n"));
}

TEST(Init, HostCodeThatNeverEndsOrIsCutShortGivesNoFacts) {
  const std::string deep = std::string(5000, '(') + "1" + std::string(5000, ')');
  for (const std::string& blocks : {std::string("f(1)"), std::string("1 / 0"), deep}) {
    const auto launch =
        launch_in("int f(int n) { return f(n) + f(n); } int main() { k<<<" + blocks + ">>>(); }");
    EXPECT_FALSE(launch && launch->blocks.is_certain()) << blocks.substr(0, 9);
  }
  const auto endless = launch_in("int main() { int b = 0; while (b >= 0) b++; k<<<b>>>(); }");
  EXPECT_FALSE(endless.value().blocks.is_certain());
  const std::string whole = std::string(kNarrowing) + kBlendHost;
  for (std::size_t length = 0; length < whole.size(); length += 7) {
    const auto launch = launch_in(whole.substr(0, length));
    EXPECT_FALSE(launch && (length < whole.find("<<<") || launch->blocks.is_certain())) << length;
  }
}

TEST(Init, APointersTypeIsThatOfItsCasts) {
  const draft::Outline outline(R"(struct Tiling { int n; };
    __aicore__ void copy(Tiling* to, GM_ADDR from) { auto words = (__gm__ uint32_t*)from; }
    template <class T> struct Op { __aicore__ Op(GM_ADDR p) { kept = p; } __aicore__ void Use(); };
    template <class U> __aicore__ void Op<U>::Use() { g.SetGlobalBuffer((__gm__ U*)this->kept); }
    __global__ void k(GM_ADDR a, GM_ADDR b, __gm__ int64_t* c, GM_ADDR d) {
      Tiling t; copy(&t, a);
      if (t.n) { Op<half> op(b); } else { Op<float> op(b); }
    })");
  const auto types_of = [&](std::size_t parameter) {
    return draft::pointee_of(outline, outline.functions().back(), parameter, {}).types;
  };
  EXPECT_THAT(types_of(0), ElementsAre("Tiling"));
  EXPECT_THAT(types_of(1), ElementsAre("half", "float"));
  EXPECT_THAT(types_of(2), ElementsAre("int64_t"));
  EXPECT_THAT(types_of(3), ElementsAre());
}

}  // namespace
}  // namespace tiletune::test
