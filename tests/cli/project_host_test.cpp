// Host code: the toolkit's interface, the repository around an operator, and each way to fail.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "kernels/project/host/symbols.h"
#include "kernels/project/layout/includes.h"
#include "tests/support/projects.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kHost = "op_host/add_custom.cpp";
constexpr const char* kFirstStatement = "  AddTilingData tiling;\n";

std::string said(const Finished& run) { return run.out + run.err; }

// FILE:LINE of the first line that holds `text`.
std::string place_of(const ProjectFolder& project, const std::string& file, std::string_view text) {
  const std::string all = contents(project.path() + "/" + file);
  return fmt::format("{}:{}", std::filesystem::path(file).filename().string(),
                     1 + std::ranges::count(all.substr(0, all.find(text)), '\n'));
}

constexpr const char* kFailures = R"(
  switch (context->GetInputShape(0)->GetStorageShape().GetDim(0)) {
    case 1: OP_LOGE(context, "%d is too few for %s", 1, std::string("us")); return ge::GRAPH_FAILED;
    case 2: if (Validate() != ge::GRAPH_FAILED) break; else return ge::GRAPH_FAILED;
    case 3: std::cerr << "three is bad\n"; return ge::GRAPH_PARAM_INVALID;
    case 4: return std::vector<int>().at(4);
    case 5: exit(7);
    case 6: return context->GetInputDesc(6)->GetDataType();
    case 7: return 64 / context->GetComputeNodeInfo()->GetAttrs()->GetAttrNum();
    case 8: for (;;) std::fputs("again\n", stdout);
    case 9: for (;;) new char[1 << 26];
    case 10: return Elsewhere(10);
    case 11: assert(context == nullptr);
    case 12: return *context->GetInputTensor(0)->GetData<uint16_t>();
    case 13: return Deeper(0);
    default: std::puts("{ noise"); std::cerr << "more noise";
  }
)";
constexpr const char* kHelpers = R"(
static ge::graphStatus Validate() {
  return ge::GRAPH_FAILED;  // unexplained
}
int Elsewhere(int);
static int Deeper(int level) { return Deeper(level + 1) + 1; }
constexpr uint32_t BLOCK_DIM)";

TEST(ProjectHost, EachFailureHasItsCauseAndItsLine) {
  const ProjectFolder project;
  project.replace(kHost, kFirstStatement, std::string(kFailures) + kFirstStatement);
  project.replace(kHost, "constexpr uint32_t BLOCK_DIM", kHelpers);
  struct Case {
    int rows;
    const char* at;
    const char* cause;
  };
  for (const Case& one :
       std::initializer_list<Case>{{1, "case 1:", "returned a failure: 1 is too few for us"},
                                   {2, "unexplained", "logged no reason"},
                                   {3, nullptr, "after it printed: three is bad"},
                                   {4, "case 4:", "it threw an exception: vector"},
                                   {5, "case 5:", "it called exit with 7"},
                                   {6, "case 6:", "it crashed"},
                                   {7, "case 7:", "it divides by zero"},
                                   {8, nullptr, "it was still running"},
                                   {9, "case 9:", "more memory than"},
                                   {10, "case 10:", "nothing defines: optiling::Elsewhere(int)"},
                                   {11, "case 11:", "the assertion `context == nullptr' failed"},
                                   {12, "case 12:", "needs ValueDepend"},
                                   {13, "static int Deeper", "it crashed"}}) {
    const Finished run = project.check(fmt::format("--shape {}x128", one.rows));
    EXPECT_EQ(run.code, 1) << one.rows;
    EXPECT_THAT(run.err, HasSubstr(one.cause));
    if (one.at == nullptr) continue;
    EXPECT_THAT(run.err, HasSubstr(place_of(project, kHost, one.at) + ":"));
  }
  const Finished noisy =
      shell(project.folder.path, "tiletune check project --shape 16x128 --format json");
  EXPECT_TRUE(Json::accept(noisy.out)) << noisy.out;
  EXPECT_THAT(said(noisy), Not(HasSubstr("noise")));
}

TEST(ProjectHost, NamesThatLookLikeTheToolkitsMayBeTheRepositorysOwn) {
  const ProjectFolder project;
  write_atomically({{project.folder / "include/ge/utils.h", "constexpr int kSharedCores = 5;\n"},
                    {project.folder / "common/op_kernel/common.h",
                     "constexpr auto kNowhere = AscendC::TPosition::MAX;\n"},
                    {project.folder / "common/op_host/common.h", "#error it is the host's\n"}});
  project.replace("op_kernel/add_custom.cpp", "using namespace AscendC;",
                  "#include \"common.h\"\nusing namespace AscendC;");
  project.replace(kHost, "namespace optiling {", "#include \"ge/utils.h\"\nnamespace optiling {");
  project.replace(kHost, "SetBlockDim(BLOCK_DIM)", "SetBlockDim(kSharedCores)");
  project.replace("op_kernel/add_custom.cpp", "constexpr int32_t BUFFER_NUM",
                  "constexpr int32_t INT_MAX = 2147483647;\nconstexpr int32_t BUFFER_NUM");
  project.replace("op_kernel/add_custom.cpp", "  adder.Process();",
                  "  if (GetScalarBitcodeValue(half(1.0F)) == 0x3c00 && PI > 3) adder.Process();");
  const Finished run = project.check("--shape 5x128 --dtype f16 --format json");
  ASSERT_EQ(run.code, 0) << run.err;
  EXPECT_EQ(Json::parse(run.out)["block_dim"], 5);
}

// The figures are those that the vendor's own headers give for the same text.
constexpr const char* kFacts = R"(
#include "util/math_util.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "tiling/tiling_api.h"
#include "op_host/tiling_templates_registry.h"
#include "register/op_impl_registry.h"
ASCENDC_TPL_ARGS_DECL(Any, ASCENDC_TPL_BOOL_DECL(flag, 0, 1),
                      ASCENDC_TPL_UINT_DECL(tile, 4, ASCENDC_TPL_UI_MIX, 2, 0, 2, 5, 6, 64, 32),
                      ASCENDC_TPL_DATATYPE_DECL(type, C_DT_FLOAT, C_DT_BF16));
namespace other {
BEGIN_TILING_DATA_DEF(AddTilingData)
TILING_DATA_FIELD_DEF(uint8_t, small);
TILING_DATA_FIELD_DEF(uint16_t, middle);
END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, first);
TILING_DATA_FIELD_DEF_STRUCT(AddTilingData, inner);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 5, five);
END_TILING_DATA_DEF;
}
static ge::graphStatus TellFacts() {
  uint16_t buffer[16]{};
  size_t bytes = 0;
  {
    other::Outer outer(buffer);
    outer.inner.set_middle(77);
    bytes = outer.GetDataSize();
  }
  gert::Shape grown;
  grown.SetDim(2, 9);
  const gert::Shape a{4, 1, 3}, b{5, 1};
  gert::Shape both;
  Ops::Base::BroadcastShape(&a, &b, &both);
  uint32_t most = 0, least = 0;
  AscendC::GetSigmoidMaxMinTmpSize(ge::Shape({1024}), 4, false, most, least);
  OP_LOGE("facts", "key %lu, struct %zu %d, rank %zu, both %s, up %d %d, %s %ld, sigmoid %u",
          GET_TPL_TILING_KEY(1, 32, C_DT_BF16), bytes, buffer[5], grown.GetDimNum(),
          Ops::Base::ToString(both), Ops::Base::CeilDiv(-7, 2), Ops::Base::CeilAlign(7, 0),
          Ops::Base::ToString(ge::DT_BF16), ge::GetSizeInBytes(5, ge::DT_INT4), most);
  return ge::GRAPH_FAILED;
}
namespace optiling {
template <int kBlocks>
struct Steps : Ops::NN::Optiling::TilingBaseClass {
  using TilingBaseClass::TilingBaseClass;
  bool IsCapable() override { return context_->GetInputTensor(0)->GetShapeSize() >= 256 * kBlocks; }
  ge::graphStatus GetShapeAttrsInfo() override { return 0; }
  ge::graphStatus GetPlatformInfo() override { return 0; }
  ge::graphStatus DoOpTiling() override { return context_->SetBlockDim(kBlocks); }
  ge::graphStatus DoLibApiTiling() override { return 0; }
  ge::graphStatus GetWorkspaceSize() override { return 0; }
  ge::graphStatus PostTiling() override { return 0; }
  uint64_t GetTilingKey() const override { return 0; }
};
REGISTER_TILING_TEMPLATE("AddCustom", Steps<2>, 20);
REGISTER_TILING_TEMPLATE("AddCustom", Steps<4>, 10);
)";

TEST(ProjectHost, TheStandInsAnswerAsTheToolkitAndTheRepositoriesDo) {
  const ProjectFolder project;
  project.replace(kHost, "namespace optiling {\n", kFacts);
  project.replace(kHost, kFirstStatement,
                  "if (context->GetInputTensor(0)->GetShapeSize() == 1) return TellFacts();\n"
                  "AddTilingData tiling;\n");
  project.replace(
      kHost, "context->SetBlockDim(BLOCK_DIM);",
      "if (TilingRegistry::GetInstance().DoTilingImpl(context)) return ge::GRAPH_FAILED;");
  EXPECT_THAT(project.check("--shape 1").err,
              HasSubstr("key 877, struct 32 77, rank 2, both [4, 5, 3], up -3 0, DT_BFLOAT16 3, "
                        "sigmoid 4096"));
  EXPECT_THAT(project.check("--shape 1024").out, HasSubstr(" 4 blocks"));
  EXPECT_THAT(project.check("--shape 512").out,
              AllOf(HasSubstr(" 2 blocks"), HasSubstr("totalLength=512")));
  EXPECT_THAT(project.check("--shape 16").err,
              AllOf(HasSubstr("none of its tiling classes"),
                    HasSubstr(place_of(project, kHost, "DoTilingImpl"))));
}

// The op's tiling is registered by its sibling, and calls into common/ and into the 950's code.
std::vector<FileText> production_repository() {
  const std::string example = TILETUNE_SOURCE_DIR "/configs/kernels/add/";
  return {{"CMakeLists.txt", ""},
          {"common/inc/op_host/tiles.h",
           "#pragma once\nint TileLength();\nint InAHeader() { return 1; }\n"},
          {"common/src/op_host/lengths.cpp",
           "// \xb7\xd6\xbf\xe9\r\nint TileLength() { return 64; }\r\n"},
          {"all math/family/op_host/deep/add_custom_tiling.h",
           contents(example + "op_host/add_custom_tiling.h")},
          {"all math/family/op_host/family_tiling.cpp",
           "\xef\xbb\xbf"
           R"(#include "add_custom_tiling.h"
#include "op_host/tiles.h"
#include "op_host/tiling_util.h"
#include "arch35/not_here.h"
ge::graphStatus Tiling4Regbase(gert::TilingContext*);
struct Info { uint32_t cores; };
static ge::graphStatus Parse(gert::TilingParseContext* context) {
  context->GetCompiledInfo<Info>()->cores = context->GetPlatformInfo()->GetCoreNum();
  return ge::GRAPH_SUCCESS;
}
static ge::graphStatus Tile(gert::TilingContext* context) {
  if (Ops::NN::OpTiling::IsRegbaseSocVersion(context)) return Tiling4Regbase(context);
  optiling::AddTilingData tiling(context->GetRawTilingData()->GetData());
  tiling.set_totalLength(context->GetInputTensor(0)->GetShapeSize());
  tiling.set_tileLength(TileLength());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(context->GetCompileInfo<Info>()->cores / 16);
}
IMPL_OP_OPTILING(AddCustom).Tiling(Tile).TilingParse<Info>(Parse);
)"},
          {"all math/add_custom/op_host/add_def.cpp", R"(#include "op_host/tiles.h"
struct AddCustom : ops::OpDef {
  explicit AddCustom(const char* name) : OpDef(name) {
    for (const char* input : {"x", "y"}) Input(input).DataType({ge::DT_FLOAT});
    Output("z").DataType({ge::DT_FLOAT});
  }
};
#define DEFINE(Name) OP_ADD(Name##Custom, Info);
DEFINE(Add)
REGISTER_OP_AICORE_CONFIG(AddCustom, ascend910b, [] { return ops::OpAICoreConfig("ascend910b"); });
)"},
          {"all math/add_custom/op_host/add_infershape.cpp",
           "IMPL_OP_INFERSHAPE(AddCustom).InferShape(Lost);\n"},
          {"all math/add_custom/op_host/arch35/add_tiling.cpp", "int Tiling4Regbase(Lost) {}\n"},
          {"all math/add_custom/op_host/add.cpp", "#include \"opdev/op_executor.h\"\nLost lost;\n"},
          {"all math/add_custom/op_kernel/add_custom.cpp",
           contents(example + "op_kernel/add_custom.cpp")}};
}

TEST(ProjectHost, AProductionOperatorDrawsOnItsRepository) {
  const ProjectFolder repository(production_repository());
  const auto check = [&] {
    return said(shell(repository.path(), "tiletune check 'all math/add_custom' --shape 3x128"));
  };
  EXPECT_THAT(check(),
              AllOf(testing::ContainsRegex("launch +3 blocks"), HasSubstr("tileLength=64"),
                    HasSubstr("add_infershape.cpp is left out"), Not(HasSubstr("AddConfig"))));
  repository.replace("common/src/op_host/lengths.cpp", "64", "32");
  EXPECT_THAT(check(), HasSubstr("tileLength=32"));
  repository.replace("common/src/op_host/lengths.cpp", "32", "lost");
  EXPECT_THAT(check(),
              AllOf(HasSubstr("nothing defines: TileLength()"), HasSubstr("lengths.cpp:2")));
}

TEST(ProjectHost, AHeaderThatAMacroNamesIsWatchedToo) {
  const ProjectFolder project;
  project.replace(kHost, "constexpr uint32_t TILE_LENGTH = 128;",
                  "#define QUOTED(name) #name\n#include QUOTED(tile.h)");
  const auto write = [&](const std::string& file, const std::string& text) {
    write_atomically({{project.path() + file, text}}, Durability::kWhenConvenient);
  };
  write("/op_kernel/tile.h", "constexpr int TILE_LENGTH = 64;\n");
  EXPECT_THAT(project.check("--shape 1024").out, HasSubstr("tileLength=64"));
  write("/op_host/tile.h", "constexpr int TILE_LENGTH = 32;\n");
  EXPECT_THAT(project.check("--shape 1024").out, HasSubstr("tileLength=32"));
}

TEST(ProjectHost, ErrorsOfTheCompilerAndTheLinkerHaveALine) {
  const ProjectFolder project;
  write_atomically({{project.path() + "/op_host/more.cpp", "#include \"gone.h\"\nGone gone;\n"}});
  EXPECT_THAT(project.check("--shape 1024").err,
              AllOf(HasSubstr("more.cpp:2: the host code does not compile"),
                    HasSubstr("gone.h (included at"), HasSubstr("--include")));
  project.replace("op_host/more.cpp", "Gone gone;", "int Twice() { return 1; }");
  write_atomically({{project.path() + "/op_host/other.cpp", "int Twice() { return 2; }\n"}});
  EXPECT_THAT(project.check("--shape 1024").err,
              AllOf(HasSubstr("other.cpp:1: the host code does not link: Twice()"),
                    HasSubstr("more.cpp:2")));
}

TEST(ProjectHost, OperatorsOutOfScopeAreRefusedBeforeAnyCompiling) {
  const ProjectFolder later;
  later.replace(kHost, "ascend910b", "ascend950");
  EXPECT_THAT(later.check("--shape 8 --device ascend910b1").err,
              HasSubstr("only for the Ascend 950"));

  const ProjectFolder cube;
  cube.replace(kHost, kFirstStatement, "matmul_tiling::MatmulApiTiling cube;\n");
  cube.replace("op_kernel/add_custom.cpp", "adder.Process();", "REGIST_MATMUL_OBJ(&pipe, 0, mm);");
  EXPECT_THAT(cube.check("--shape 8").err, HasSubstr("REGIST_MATMUL_OBJ needs the cube unit"));

  const ProjectFolder other({{"op_host/a.cpp", ""}, {"op_kernel/a_apt.cpp", ""}});
  EXPECT_THAT(other.check("--shape 8 --device ascend910b1").err,
              HasSubstr("kernels are all for the Ascend 950"));
}

TEST(ProjectHost, AHeaderOfTwoEquallyNearOperatorsIsNotGuessed) {
  const ProjectFolder repository({{"CMakeLists.txt", ""},
                                  {"cmake/rules.cmake", ""},
                                  {"a/op_host/a.cpp", "#include \"two.h\"\n#include \"one.h\"\n"},
                                  {"b/op_host/one.h", ""},
                                  {"b/op_host/two.h", ""},
                                  {"c/op_host/two.h", ""}});
  const std::string op = repository.path() + "/a";
  const project::Includes found = project::follow_includes({op + "/op_host/a.cpp"}, op, {});
  EXPECT_TRUE(found.files.contains(resolved(repository.path() + "/b/op_host/one.h")));
  EXPECT_THAT(found.not_found, testing::ElementsAre(testing::Key("two.h")));
}

TEST(ProjectHost, ADefinitionIsToldFromADeclarationAndACall) {
  const auto defines = [](const char* symbol, std::string_view text) {
    return project::Symbol(symbol).is_defined_in(user::Tokens(text));
  };
  constexpr const char* kMember = "_ZNK8optiling3Big3RunEi";
  EXPECT_TRUE(defines(kMember, "int Big::Run(int n) const { return n; }"));
  EXPECT_FALSE(defines(kMember, "int Small::Run(int n) const { return n; }"));
  EXPECT_FALSE(defines(kMember, "int Run(int); int f() { return Big::Run(1); }"));
  EXPECT_FALSE(defines("_Z3Runi", "static int Run(int n) { return n; }"));
  EXPECT_TRUE(defines("_ZTVN8optiling3BigE", "void Big::Reset() {}"));
  EXPECT_TRUE(defines("_ZN8optiling5kSizeE", "extern const int kSize = 4;"));
}

}  // namespace
}  // namespace tiletune::test
