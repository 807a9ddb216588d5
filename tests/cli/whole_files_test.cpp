// Kernels as projects hold them: among host code, with the toolkit's headers and tiling keys.
#include <gmock/gmock.h>

#include <cstring>

#include "kernels/user/source/host_code.h"
#include "kernels/user/source/sources.h"
#include "readers/npy.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::int32_t> saved_y(const UsersFolder& user, const std::string& flags = "") {
  const Finished done = command(user.line("run", flags + "--force --save " + user.folder / "out"));
  EXPECT_EQ(done.code, 0) << done.out << done.err;
  if (done.code != 0) return {};
  const NpyArray array = parse_npy(contents(user.folder / "out/y.npy"), "y", DType::kI32);
  std::vector<std::int32_t> values(array.bytes.size() / sizeof(std::int32_t));
  std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
  return values;
}

// The words that are left of a file, which has a `main` added.
std::string device_words(const std::string& text, std::string_view named = "") {
  const std::string whole = text + "\nint main() {}";
  const user::Tokens tokens(whole);
  const std::string left = user::without_host_code(std::array{&tokens}, named).at(0);
  EXPECT_EQ(std::ranges::count(left, '\n'), std::ranges::count(whole, '\n'));
  const user::Tokens kept(left);
  return kept.joined(0, kept.size());
}

TEST(HostCode, GoesUnlessDeviceCodeOrTheSpecLeadsToIt) {
  EXPECT_EQ(device_words("const int a = 1, b = 2; int c = b; struct S {}; int d;\n"
                         "__aicore__ int f() { return c; }",
                         "tiling_struct: S"),
            "const int a=1,b=2;int c=b;struct S{};__aicore__ int f(){return c;}");
  EXPECT_EQ(device_words("enum { kA, kB }; enum class E { kC }; __global__ void k() { kB; }"),
            "enum{kA,kB};__global__ void k(){kB;}");
  // A wrapper with the entry's name, a class that shares a method's name, and a registration.
  EXPECT_EQ(device_words("__global__ void k() { Init(); } namespace n { Tensor k(Tensor x) {} }\n"
                         "void Op<T>::Init() {} at::Tensor Init() {} using namespace at;\n"
                         "TORCH_LIBRARY(ops, m) { m.def(\"k\"); }"),
            "__global__ void k(){Init();}namespace n{}");
  EXPECT_EQ(device_words("namespace n { REG_OP(K).INPUT(x).END(K) }"), "namespace n{}");
}

TEST(HostCode, StaysWhereItsUseCannotBeSeen) {
  for (const char* text :
       {"#define CORE inline __aicore__\nint n; CORE int f() { return n; }",
        "int kSize_half;\n#define SIZE(T) kSize_##T\n__aicore__ int f() { return SIZE(half); }",
        "#define TRAIT(T) int size(T);\nTRAIT(half)", "bool operator<(A a, A b) {}",
        "using inner::size; using namespace inner; static_assert(true);",
        "#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n}"}) {
    const user::Tokens all(text);
    EXPECT_THAT(device_words(text), testing::StartsWith(all.joined(0, all.size())));
  }
  const user::Tokens plain("int unused;");
  EXPECT_TRUE(user::without_host_code(std::array{&plain}, "").empty());
}

TEST(WholeFiles, RunAmongHostCodeAndTheToolkitsHeaders) {
  const UsersFolder user("", "");
  write_atomically(
      {{user.folder / "ops/shared/op_kernel/base.h", "#pragma once\nconstexpr int kBase = 40;\n"},
       {user.folder / "ops/mine/op_kernel/two.asc",
        "#include \"../shared/base.h\"\n__aicore__ int two() { return kBase / 20; }"},
       {user.folder / "ops/mine/op_kernel/k.asc", R"(#include <torch/extension.h>
#include "acl/acl_rt.h"
#include "adv_api/math/sign.h"
#include "lib/math/kernel_operator_cos_intf.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"
#include "op_kernel/math_util.h"
#include "../shared/base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(Plan)
TILING_DATA_FIELD_DEF(uint8_t, small);
TILING_DATA_FIELD_DEF_STRUCT(RmsNormTiling, norm);
END_TILING_DATA_DEF;
}
void plan(optiling::Plan& p) { ge::Shape s({1}); memcpy_s(&p, 1, &s, ge::DT_FLOAT); }
extern __aicore__ int two();
__global__ __vector__ void k(__gm__ int32_t* y) {
  printf("%d\n", kBase);
  y[0] = Ops::Base::CeilAlign(kBase - 7, 8) + offsetof(optiling::Plan, norm);
#if ORIG_DTYPE_Y == DT_INT32 && ORIG_DTYPE_Y != DT_FLOAT && ORIG_DTYPE_Y != DT_COMPLEX64
  y[1] = AscendC::Std::max(AscendC::B32_DATA_NUM_PER_BLOCK, two()) + sff1(8);
#endif
}
namespace wrap { at::Tensor k(at::Tensor y) { ::k<<<1, 0, stream()>>>(y.data_ptr()); return y; } }
TORCH_LIBRARY(mine, m) { m.def("k", wrap::k); })"},
       {user.folder / "k.yaml", R"(kernel: ops/mine/op_kernel/k.asc
sources: [ops/mine/op_kernel/two.asc]
entry: k
arguments: [{name: y, role: output, dtype: i32, shape: [2]}]
block_dim: 1)"}});
  EXPECT_THAT(saved_y(user), ElementsAre(48, 11));
}

TEST(WholeFiles, CallsMayBeTemplateArguments) {
  const UsersFolder user(
      R"(using Ints = const AscendC::LocalTensor<int32_t>&;
template <void (*kFirst)(Ints, Ints, Ints, const int32_t&), void (*kSecond)(Ints, Ints, const int32_t&, const int32_t&)>
struct Both {
  __aicore__ static int of(Ints a) { kFirst(a, a, a, 8); kSecond(a, a, 5, 8); return a.GetValue(7); }
};
using AscendC::Mul;
constexpr bool kSetsMask = true;
__global__ __aicore__ void k(__gm__ int32_t* y) {
  AscendC::TPipe pipe;
  AscendC::TBuf<> buffer;
  pipe.InitBuffer(buffer, 32);
  Duplicate(buffer.Get<int32_t>(), 3, 8);
  y[0] = Both<Mul, &AscendC::Adds<int32_t, kSetsMask>>::of(buffer.Get<int32_t>());
})",
      "arguments: [{name: y, role: output, dtype: i32, shape: [1]}]\nblock_dim: 1");
  EXPECT_THAT(saved_y(user), ElementsAre(14));
}

TEST(WholeFiles, AnEntryMayBeNamedLikeACFunction) {
  const UsersFolder user(R"(#include <cstdlib>
#define ENTRY(name) extern "C" __global__ __aicore__ void name(__gm__ int32_t* y)
ENTRY(asinh) { y[0] = 1; }
extern "C" __global__ __aicore__ void abs(__gm__ int32_t* y);
extern "C" __global__ __aicore__ void div(__gm__ int32_t* y) {}
extern "C" __global__ __aicore__ void select(__gm__ int32_t* y) {}
extern "C" __global__ __aicore__ void abs(__gm__ int32_t* y) { y[0] = abs(-2); })",
                         "");
  for (const auto& [entry, value] : {std::pair{"asinh", 1}, {"abs", 2}}) {
    write_atomically({{user.folder / "k.yaml",
                       "kernel: k.cpp\nblock_dim: 1\n"
                       "arguments: [{name: y, role: output, dtype: i32, shape: [1]}]\nentry: " +
                           std::string(entry)}});
    EXPECT_THAT(saved_y(user), ElementsAre(value));
  }
}

TEST(WholeFiles, TheStructIsTheOneRegisteredForTheOperatorAndItsKey) {
  const ScratchFolder folder;
  write_atomically({{folder / "mul_add/op_kernel/mul_add.cpp", "#include \"arch22/tiles.h\""},
                    {folder / "mul_add/op_kernel/arch22/tiles.h", "#include \"../../base/b.h\""},
                    {folder / "base/op_kernel/b.h", ""},
                    {folder / "base/op_host/arch22/tiling.h", R"(BEGIN_TILING_DATA_DEF(Common)
REGISTER_TILING_DATA_CLASS(Mul, Other) REGISTER_TILING_DATA_CLASS(MulAdd_20, Split)
REGISTER_TILING_DATA_CLASS(MulAdd, Common))"}});
  const user::Sources sources(folder / "mul_add/op_kernel/mul_add.cpp", {}, std::nullopt);
  EXPECT_THAT(sources.tiling_structs(), ElementsAre("Common"));
  EXPECT_THAT(sources.tiling_structs("2"), ElementsAre("Common"));
  EXPECT_THAT(sources.tiling_structs("20"), ElementsAre("Split"));
}

TEST(WholeFiles, TheTilingKeyChoosesTemplateArguments) {
  const UsersFolder user(R"(#include "ascendc/host_api/tiling/template_argument.h"
namespace keys {
ASCENDC_TPL_ARGS_DECL(K, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_FLOAT16),
  ASCENDC_TPL_UINT_DECL(N, 3, ASCENDC_TPL_UI_MIX, 1, 4, 6, 20, 30), ASCENDC_TPL_BOOL_DECL(B, 0, 1),);
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
  ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16), ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 5, 30),
  ASCENDC_TPL_BOOL_SEL(B, 1),),);
}
struct Inner { int32_t a; };
struct Whole { int32_t first; Inner inner; int32_t list[2]; };
template <typename T, uint32_t N, bool B>
__global__ __aicore__ void k(__gm__ int32_t* y, GM_ADDR tiling) {
  REGISTER_NONE_TILING;
  GET_TILING_DATA_PTR_WITH_STRUCT(Whole, whole, tiling);
  GET_TILING_DATA_MEMBER(Whole, first, first, tiling);
  COPY_TILING_WITH_STRUCT(Inner, whole->inner, inner);
  COPY_TILING_WITH_ARRAY(int32_t, 2, whole->list, list);
  y[0] = sizeof(T) * 1000 + N * 10 + B;
  y[1] = first + inner->a + (*list)[1];
#if TILING_KEY_VAR == 3073
  if constexpr (TILING_KEY_LIST(1, 3073)) y[1] += 5000;
#endif
})",
                         R"(arguments:
  - {name: y, role: output, dtype: i32, shape: [2]}
  - {name: tiling, role: tiling}
tiling: {first: 1, inner.a: 20, list: [0, 300]}
knobs: {position: [4, 0, 7]}
baseline: {position: 4}
tiling_key: 1 + position * 256 + 2048
block_dim: 1)");
  EXPECT_THAT(saved_y(user), ElementsAre(2301, 5321));
  EXPECT_THAT(command(user.line("run", "--knob position=0")).err, HasSubstr("lists no kernel"));
  EXPECT_THAT(command(user.line("run", "--knob position=7")).err, HasSubstr("for no values"));
}

TEST(WholeFiles, ASelectionGivesTheKernelTypeAndMayHoldUnknownNames) {
  const UsersFolder user(R"(#include "ascendc/host_api/tiling/template_argument.h"
ASCENDC_TPL_SEL(
  ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY), ASCENDC_TPL_BOOL_SEL(B, 0)),
  ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_2), ASCENDC_TPL_BOOL_SEL(B, 1),
    ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, 7, NOWHERE)));
ASCENDC_TPL_ARGS_DECL(K, ASCENDC_TPL_BOOL_DECL(B, 0, 1), ASCENDC_TPL_UINT_DECL(N, 1, ASCENDC_TPL_UI_LIST, 7, 8));
#define PARAMETERS \
  bool B, int N
template <PARAMETERS>
__global__ __aicore__ void k(__gm__ int32_t* y) {
  if (AscendC::GetBlockIdx() == 1) y[0] = N;
})",
                         R"(arguments: [{name: y, role: output, dtype: i32, shape: [1]}]
tiling_key: 1
block_dim: 1)");
  EXPECT_THAT(saved_y(user), ElementsAre(7));
}

}  // namespace
}  // namespace tiletune::test
