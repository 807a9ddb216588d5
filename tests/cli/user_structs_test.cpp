// The structs of users' kernels: what the spec gives must be what the kernel reads.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>

#include "readers/npy.h"
#include "tests/support/cases.h"
#include "tests/support/user_kernels.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// A kernel that stores `reads`, which are expressions over its tiling `t`, of the type `T`.
class StructReader {
 public:
  struct Parts {
    std::string own{};   // declarations in the kernel's file
    std::string host{};  // a header in op_host
    std::string reads;
  };

  explicit StructReader(const Parts& parts) {
    write_atomically({{kernel(), fmt::format(R"(#include "kernel_operator.h"
{}
template <class V> __aicore__ float as_float(V v) {{ if constexpr (std::is_enum_v<V>) return int(v); else return v; }}
__global__ __aicore__ void k(__gm__ float* y, GM_ADDR tiling) {{
  GET_TILING_DATA_WITH_STRUCT(T, t, tiling);
  [&](auto... read) __aicore__ {{ int i = 0; ((y[i++] = as_float(read)), ...); }}({});
}})",
                                             parts.own, parts.reads)},
                      {folder_ / "op_host/tiling.h", parts.host},
                      {folder_ / "op_host/sizes/rank.h", "constexpr int kRank = 1 + 2;\n"}});
    count_ = 1 + std::ranges::count(parts.reads, ',');
  }

  [[nodiscard]] std::string kernel() const { return folder_ / "op_kernel/k.cpp"; }

  [[nodiscard]] Finished run(const std::string& spec) const {
    write_atomically({{folder_ / "k.yaml", fmt::format(R"(kernel: op_kernel/k.cpp
entry: k
block_dim: 1
arguments: [{{name: y, role: output, dtype: f32, shape: [{}]}}, {{name: tiling, role: tiling}}]
{})",
                                                       count_, spec)}});
    return command(
        fmt::format("run --kernel {} --force --save {}", folder_ / "k.yaml", folder_ / "saved"));
  }

  [[nodiscard]] std::vector<float> reads(const std::string& spec) const {
    const Finished done = run(spec);
    EXPECT_EQ(done.code, 0) << done.out << done.err;
    if (done.code != 0) return {};
    const NpyArray array = parse_npy(contents(folder_ / "saved/y.npy"), "y", DType::kF32);
    std::vector<float> values(count_);
    std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
    return values;
  }

  [[nodiscard]] std::string refusal(const std::string& spec) const {
    const Finished done = run(spec);
    EXPECT_NE(done.code, 0) << spec;
    return done.out + done.err;
  }

 private:
  ScratchFolder folder_;
  std::int64_t count_;
};

constexpr const char* kPlainStruct = R"(#include <array>
namespace a::b {
typedef float Real;
using Count = uint16_t;
enum class Mode : uint8_t { kOff, kOn };
constexpr int kParts = 1 + 1;
struct Base { int8_t first; Real ratio; };
#pragma pack(push, 1)
struct Packed { uint8_t small; uint64_t large; };
#pragma pack(pop)
struct Part { Count size; Real scale[2]; };
struct Tiling : Base {
  static constexpr int kNoField = 1;
  int32_t list[4 * 2];
#ifdef NEVER
  uint64_t dead;
#endif
  Packed packed;
  alignas(32) Mode mode = Mode::kOff;
  Part parts[kParts];
  half grid[2][2];
  std::array<Real, 2> pair;
  uint32_t bits : 3;
  bool flag;
 private:
  int hidden;
};
}
using T = a::b::Tiling;)";

TEST(UserStructs, APlainStructIsFilledAsTheCompilerLaysItOut) {
  const StructReader kernel({.own = kPlainStruct,
                             .reads =
                                 "t.first, t.ratio, t.list[7], t.packed.large, t.mode, "
                                 "t.parts[1].size, t.parts[1].scale[1], t.grid[1][1], "
                                 "((const float*)&t.pair)[1], t.bits, t.flag, t.packed.small"});
  EXPECT_THAT(kernel.reads(R"(tiling:
  {first: -3, ratio: 1 / 4, list: [1, 2, 3, 4, 5, 6, 7, 8], packed.large: 2 ** 40, mode: 1,
   "parts[1].size": 7 / 2, "parts[1].scale": [0, 7 / 2], "grid[1]": [0, 1 / 8], pair: [0, 3 / 2],
   bits: 7, flag: true})"),
              ElementsAre(-3, 0.25, 8, 0x1p40, 1, 3, 3.5, 0.125, 1.5, 7, 1, 0));
  for (const auto& [fields, words] : std::vector<std::pair<std::string, std::string>>{
           {"{dead: 1}", "tiling: dead: T has no such field"},
           {"{hidden: 1}", "no such field"},
           {"{kNoField: 1}", "no such field"},
           {"{packed.larg: 1}", "Did you mean 'packed.large'"},
           {"{list: [1, 2, 3, 4, 5, 6, 7, 8, 9]}", "9 values for 8 elements"},
           {"{list: 1}", "declares it as list[]"},
           {"{'parts[2].size': 1}", "the array is shorter"},
           {"{first: 128}", "the value of first does not fit its type; change"},
           {"{mode: 256}", "mode does not fit"},
           {"{bits: 8}", "bits does not fit"},
           {"{'grid[0]': [1e5]}", "grid[0][0] does not fit"}}) {
    EXPECT_THAT(kernel.refusal("tiling: " + fields), AllOf(HasSubstr("k.yaml"), HasSubstr(words)));
  }
  EXPECT_THAT(command("init " + kernel.kernel()).out,
              AllOf(HasSubstr("  ratio: 1.0 "), HasSubstr("  packed.large: "),
                    HasSubstr("\"parts[0].scale\": [0]  # CHECK"), Not(HasSubstr("dead"))));
}

TEST(UserStructs, TheVendorsMacrosAreCompiledAmongHostCodeThatIsNot) {
  const StructReader kernel({.own = "#ifdef NEVER\nstruct T { int other; };\n#endif\n"
                                    "struct Part;\nconstexpr int kRank = 9, BLOCK = 1;",
                             .host = R"(#include <vector>
#include "register/tilingdata_base.h"
#include "sizes/rank.h"
#define BLOCK 32
namespace optiling {
using Real = float;
IMPL_OP(Foo)
class Tiler : public TilingBase { std::vector<gert::Shape> shapes; };
int registered = register_op();
#pragma pack(push, 1)
BEGIN_TILING_DATA_DEF(Part)
TILING_DATA_FIELD_DEF(uint8_t, small)
TILING_DATA_FIELD_DEF(Real, ratio)
END_TILING_DATA_DEF
#pragma pack(pop)
BEGIN_TILING_DATA_DEF(T)
TILING_DATA_FIELD_DEF(uint8_t, first);
#ifdef NEVER
TILING_DATA_FIELD_DEF(uint64_t, dead);
#endif
TILING_DATA_FIELD_DEF_ARR(int64_t, 4 * 2, list);
TILING_DATA_FIELD_DEF_ARR(Part, kRank, parts);
TILING_DATA_FIELD_DEF_STRUCT(Part, last);
END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(OfTheCube)
TILING_DATA_FIELD_DEF_STRUCT(TConv3DApiTiling, cube);
END_TILING_DATA_DEF;
})",
                             .reads = "sizeof(T), sizeof(Part), t.list[7], t.parts[2].ratio, "
                                      "t.last.small"});
  const std::string tiling =
      "tiling: {list: [1, 2, 3, 4, 5, 6, 7, 8], 'parts[2].ratio': 1 / 2, last.small: 6}\n";
  EXPECT_THAT(kernel.reads(tiling), ElementsAre(104, 8, 8, 0.5, 6));
  EXPECT_THAT(kernel.reads(tiling + "defines: {kRank: 5}"), ElementsAre(120, 8, 8, 0.5, 6));
  EXPECT_THAT(kernel.refusal("tiling: {dead: 1}"), HasSubstr("T has no such field"));
  EXPECT_THAT(kernel.refusal("tiling_struct: OfTheCube"),
              HasSubstr("TConv3DApiTiling is not supported"));
  EXPECT_THAT(command("init " + kernel.kernel()).out,
              AllOf(HasSubstr("  last.ratio: "), Not(HasSubstr("dead"))));
}

TEST(UserStructs, AKnobChoosesTheLayoutOfEachBuild) {
  const auto fields = [](const char* form) {
    return fmt::format("#if WIDE\n{}\n{}\n#else\n{}\n#endif\n{}\n",
                       fmt::format(fmt::runtime(form), "float", "extra"),
                       fmt::format(fmt::runtime(form), "uint64_t", "count"),
                       fmt::format(fmt::runtime(form), "uint8_t", "count"),
                       fmt::format(fmt::runtime(form), "uint8_t", "list[1 + WIDE]"));
  };
  const std::string reads =
      "(char*)t.list - (char*)&t, t.count, t.list[0]\n#if WIDE\n+ t.extra\n#endif\n";
  const std::string knobs = "knobs: {wide: [0, 1]}\ndefines: {WIDE: wide}\n";
  const std::string narrow = knobs + "baseline: {wide: 0}\ntiling: ";
  const std::string wide = knobs + "baseline: {wide: 1}\ntiling: ";
  for (const StructReader::Parts& parts :
       {StructReader::Parts{.own = "struct T {\n" + fields("{} {};") + "};", .reads = reads},
        {.host = "BEGIN_TILING_DATA_DEF(T)\n" + fields("TILING_DATA_FIELD_DEF({}, {});") +
                 "END_TILING_DATA_DEF;",
        .reads = reads}}) {
    const StructReader kernel(parts);
    const std::string all = "{extra: 1 / 2, count: 200, list: [3]}";
    EXPECT_THAT(kernel.reads(narrow + all), ElementsAre(1, 200, 3));
    EXPECT_THAT(kernel.reads(wide + all), ElementsAre(16, 200, 3.5));
    EXPECT_THAT(kernel.reads(wide + "{count: 300}"), ElementsAre(16, 300, 0));
    EXPECT_THAT(kernel.refusal(narrow + "{count: 300}"), HasSubstr("count does not fit"));
    EXPECT_THAT(kernel.refusal(narrow + "{list: [1, 2]}"), HasSubstr("array is shorter"));
    EXPECT_THAT(kernel.refusal(narrow + "{WIDE: 1}"), HasSubstr("no such field"));
  }
}

TEST(UserStructs, TypedFieldsUnderOtherNamesMustLieWhereTheStructHasThem) {
  const StructReader kernel({.own = "struct T { uint8_t a; uint32_t b; };", .reads = "t.a, t.b"});
  const std::string b = "{name: b, type: u32, value: 2}]";
  EXPECT_THAT(kernel.reads("tiling: [{name: x, type: u8, value: 1}, " + b), ElementsAre(1, 2));
  EXPECT_THAT(kernel.refusal("tiling: [{name: x, type: u64, value: 1}, " + b),
              HasSubstr("x: value: T has no such field"));
}

TEST(UserStructs, AnEntryInANamespaceNamesItsStructFromThere) {
  const UsersFolder user(R"(namespace ops {
struct Scale { float by; };
template <class T> struct Shift { T by; };
__global__ void k(GM_ADDR, Scale scale, Shift<int> shift) { ASSERT(scale.by == 0.5F && shift.by == 3); }
})",
                         "");
  write_atomically({{user.folder / "k.yaml", R"(kernel: k.cpp
entry: ops::k
block_dim: 1
arguments:
  - {name: w, role: workspace}
  - {name: scale, role: struct, fields: {by: 1 / 2}}
  - {name: shift, role: struct, type: Shift<int>, fields: {by: 3}})"}});
  EXPECT_EQ(json_of(user.line("run"))["faults"], Json::array());
}

TEST(UserStructs, InitNeedsOnlyTheStructToCompile) {
  const UsersFolder user(R"(#include "missing.h"
#ifndef SCENARIO
#error define SCENARIO
#endif
class Cube : public Matmul<half> { Unknown member; };
struct CubeTiling { uint32_t totalLength; };
inline void helper(Cube cube) { unknown(cube); }
__global__ void k(GM_ADDR y, CubeTiling tiling) { helper({}); })",
                         "");
  EXPECT_THAT(command("init " + user.folder / "k.cpp").out, HasSubstr("  totalLength: n "));
}

}  // namespace
}  // namespace tiletune::test
