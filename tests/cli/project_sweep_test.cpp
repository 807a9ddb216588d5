// Each planted bug must be found at its smallest shape, and none in a correct project.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/text.h"
#include "tests/support/projects.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// The attribute `bug` plants those that it names, so that all cases share the builds.
constexpr const char* kSweptHostHead = R"(#include <algorithm>
#include <string>
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
BEGIN_TILING_DATA_DEF(Split)
TILING_DATA_FIELD_DEF(uint64_t, total);
TILING_DATA_FIELD_DEF(uint64_t, share);
TILING_DATA_FIELD_DEF(uint32_t, count32);
TILING_DATA_FIELD_DEF(uint16_t, count16);
TILING_DATA_FIELD_DEF(uint32_t, tile);
TILING_DATA_FIELD_DEF(uint32_t, quirk);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Swept, Split)
static ge::graphStatus Plan(gert::TilingContext* context, Split& split, const std::string& bug,
                            const gert::Shape& x, uint64_t cores, uint64_t ub);
static ge::graphStatus Tile(gert::TilingContext* context) {
  platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  uint64_t ub = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
  Split split;
  const auto status = Plan(context, split, context->GetAttrs()->GetStr(0),
                           context->GetInputShape(0)->GetStorageShape(), chip.GetCoreNumAiv(), ub);
  split.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(split.GetDataSize());
  return status;
}
static uint64_t Up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }
)";

ProjectFolder swept_project(const std::string& name, const char* ports, const char* plan,
                            const char* kernel) {
  std::string host = fmt::format(R"({1}
static ge::graphStatus Plan(gert::TilingContext* context, Split& split, const std::string& bug,
                            const gert::Shape& x, uint64_t cores, uint64_t ub) {{
  const auto has = [&](const char* one) {{ return bug.find(one) != bug.npos; }};{2}
  return ge::GRAPH_SUCCESS;
}}
namespace ops {{
struct {0} : OpDef {{
  explicit {0}(const char* name) : OpDef(name) {{
    using namespace ge;
    {3}
    Attr("bug").AttrType(OPTIONAL).String("none");
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }}
}};
OP_ADD({0});
}})",
                                 name, kSweptHostHead, plan, ports);
  host.replace(host.find("Swept,"), 5, name);
  return ProjectFolder(
      {{"op_host/host.cpp", host},
       {"op_kernel/" + canonical(name) + ".cpp",
        std::string("#include \"kernel_operator.h\"\nusing namespace AscendC;\n") + kernel}});
}

// y = x * x. Only the key tells the kernel its type.
ProjectFolder square_project() {
  return swept_project("Square", R"(
    Input("x").DataType({DT_FLOAT, DT_FLOAT16, DT_BF16});
    Output("y").DataType({DT_FLOAT, DT_FLOAT16, DT_BF16});)",
                       R"(
  const auto type = context->GetInputDesc(0)->GetDataType();
  const uint32_t size = type == ge::DT_FLOAT ? 4 : 2;
  uint64_t total = x.GetShapeSize();
  if (has("picky") && total != 16384) return ge::GRAPH_FAILED;
  if (has("bytes32")) total = uint32_t(total * size) / size;
  if (has("guarded") && uint32_t(total * size) < total) return ge::GRAPH_FAILED;
  if (has("guarded") && uint32_t(total * size) != total * size) total = 4096;
  if (has("count32")) split.set_count32(total), total = split.get_count32();
  if (has("count16")) split.set_count16(total), total = split.get_count16();
  uint64_t blocks = std::clamp<uint64_t>(Up(total, 1024), 1, has("turns") || has("sync") ? 64 : cores);
  uint64_t share = Up(total, blocks);
  if (has("tail")) share = total / blocks;
  if (has("zero")) split.set_count32(total / (total / 3));
  uint64_t tile = std::min<uint64_t>(share, ub / 12 / 64 * 64);
  if (has("ub") && share < 17000) tile = share;
  uint64_t key = size == 4 ? 1 : type == ge::DT_FLOAT16 || has("type") ? 2 : 3;
  if (has("key") && total > 5000 && total < 9000) key = 7;
  split.set_total(total);
  split.set_share(share);
  split.set_tile(Up(tile, 16) * 16);
  split.set_quirk(has("sync") ? 1 : has("offset32") ? 2 : has("place") && blocks > 24 ? 3 : 0);
  context->SetBlockDim(blocks);
  context->SetTilingKey(key);)",
                       R"(#define BRAIN_FLOAT 3
template <class T>
__aicore__ void Run(GM_ADDR x, GM_ADDR y, const Split& split) {
  TPipe pipe;
  TBuf<> in, wide, out;
  pipe.InitBuffer(in, split.tile * 4);
  pipe.InitBuffer(wide, split.tile * 4);
  pipe.InitBuffer(out, split.tile * 4);
  int64_t first = split.share * GetBlockIdx();
  const int64_t end = min(first + split.share, split.total);
  GlobalTensor<T> xGm, yGm;
  for (int64_t at = first; at < end; at += split.tile) {
    const uint32_t count = min(int64_t{split.tile}, end - at);
    const DataCopyExtParams bytes(1, count * sizeof(T), 0, 0, 0);
    xGm.SetGlobalBuffer((__gm__ T*)x + (split.quirk == 2 ? int32_t(at) : split.quirk == 3 ? at - first : at));
    yGm.SetGlobalBuffer((__gm__ T*)y + at);
    DataCopyPad(in.Get<T>(), xGm, bytes, DataCopyPadExtParams<T>());
    PipeBarrier<PIPE_ALL>();
    if constexpr (std::is_same_v<T, bfloat16_t>) {
      Cast(wide.Get<float>(), in.Get<T>(), RoundMode::CAST_NONE, count);
      Mul(wide.Get<float>(), wide.Get<float>(), wide.Get<float>(), count);
      Cast(out.Get<T>(), wide.Get<float>(), RoundMode::CAST_RINT, count);
    } else {
      Mul(out.Get<T>(), in.Get<T>(), in.Get<T>(), count);
    }
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(yGm, out.Get<T>(), bytes);
  }
  if (split.quirk == 1) SyncAll();
}
extern "C" __global__ __aicore__ void square(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(split, tiling);
  if (TILING_KEY_IS(1)) {
    Run<float>(x, y, split);
  } else if (TILING_KEY_IS(2)) {
    Run<half>(x, y, split);
  } else if (TILING_KEY_IS(BRAIN_FLOAT)) {
    Run<bfloat16_t>(x, y, split);
  } else {
    Run<float>(x, y, split);
  }
})");
}

// y[i] = x[index[i]][0] + the last of `half`, which is half as long as a row.
ProjectFolder pick_project() {
  return swept_project("Pick", R"(
    Input("x").DataType({DT_FLOAT});
    Input("index").DataType({DT_INT32});
    Input("half").DataType({DT_FLOAT});
    Output("y").DataType({DT_FLOAT});)",
                       R"(
  const uint64_t picks = context->GetInputShape(1)->GetStorageShape().GetShapeSize();
  if (picks > 2000 || x.GetShapeSize() > 50000) return ge::GRAPH_FAILED;
  split.set_total(has("tail") && picks > 4 ? picks / 4 * 4 : picks);
  split.set_share(x.GetDim(1));
  context->SetBlockDim(1);)",
                       R"(
extern "C" __global__ __aicore__ void pick(GM_ADDR x, GM_ADDR index, GM_ADDR half, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(split, tiling);
  GlobalTensor<float> xGm, halfGm, yGm;
  GlobalTensor<int32_t> indexGm;
  xGm.SetGlobalBuffer((__gm__ float*)x);
  halfGm.SetGlobalBuffer((__gm__ float*)half);
  yGm.SetGlobalBuffer((__gm__ float*)y);
  indexGm.SetGlobalBuffer((__gm__ int32_t*)index);
  for (uint64_t i = 0; i < split.total; ++i)
    yGm.SetValue(i, xGm.GetValue(indexGm.GetValue(i) * split.share) + halfGm.GetValue((split.share - 1) / 2));
})");
}

// y = the sum of all of x.
ProjectFolder sum_project() {
  return swept_project("Sum", R"(
    Input("x").DataType({DT_FLOAT});
    Output("y").DataType({DT_FLOAT});)",
                       R"(
  const uint64_t total = x.GetShapeSize();
  if (total > 3000) return ge::GRAPH_FAILED;
  split.set_total(has("tail") && total > 64 ? total / 64 * 64 : total);
  context->SetBlockDim(1);)",
                       R"(
extern "C" __global__ __aicore__ void sum(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(split, tiling);
  GlobalTensor<float> xGm, yGm;
  xGm.SetGlobalBuffer((__gm__ float*)x);
  yGm.SetGlobalBuffer((__gm__ float*)y);
  float all = 0;
  for (uint64_t i = 0; i < split.total; ++i) all += xGm.GetValue(i);
  yGm.SetValue(0, all);
})");
}

Json swept(const ProjectFolder& project, const std::string& flags, int code) {
  const Finished done = project.check(flags + " --sweep --format json");
  EXPECT_EQ(done.code, code) << flags << done.err;
  return Json::parse(done.out);
}

struct Smallest {
  std::string shape;
  std::string code;
  std::string words;
};

// The sweep must list just these, and the command of each must show the same fault.
void expect_failures(const ProjectFolder& project, const std::string& flags,
                     const std::vector<Smallest>& wanted) {
  const Json failures = swept(project, flags, 1).at("failures");
  ASSERT_EQ(failures.size(), wanted.size()) << failures;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Json& failure = failures[i];
    SCOPED_TRACE(failure["command"]);
    EXPECT_EQ(failure["shape"], wanted[i].shape);
    EXPECT_EQ(failure["faults"][0]["code"], wanted[i].code);
    EXPECT_THAT(failure["faults"].dump(), HasSubstr(wanted[i].words));
    const Finished again =
        shell(project.folder.path, failure["command"].get<std::string>() + " --format json");
    EXPECT_EQ(again.code, 1) << again.err;
    EXPECT_EQ(Json::parse(again.out)["faults"][0], failure["faults"][0]);
  }
}

TEST(ProjectSweep, ACorrectProjectIsCleanInEachType) {
  const ProjectFolder project = square_project();
  const Json sweep = swept(project, "--dtype f16", 0);
  EXPECT_EQ(sweep["verdict"], "clean");
  EXPECT_EQ(sweep["limits"].size(), 0);
  std::map<std::string, int> clean;
  for (const Json& result : sweep["results"]) {
    EXPECT_EQ(result["faults"].size(), 0) << result["command"];
    if (result["status"] == "clean" && result["time_us"] > 0) ++clean[result["dtype"]];
  }
  for (const char* dtype : {"f32", "f16", "bf16"}) EXPECT_GT(clean[dtype], 20) << dtype;
}

TEST(ProjectSweep, EachPlantedBugIsFoundAtItsSmallestShape) {
  const ProjectFolder project = square_project();
  project.replace("op_host/host.cpp", R"(Input("x").DataType({DT_FLOAT, DT_FLOAT16, DT_BF16}))",
                  R"(Input("x").DataType({DT_FLOAT}))");
  project.replace("op_host/host.cpp", "{DT_FLOAT, DT_FLOAT16, DT_BF16}", "{DT_FLOAT}");
  expect_failures(project, "--shape 4096 --attr bug=zero+tail+key+sync",
                  {{"1", "CRASH", "in the TilingFunc, it divides by zero"},
                   {"1025", "UNINIT", "bytes 4096..4100 of the output y are never written"},
                   {"5001", "TILING", "names it (only 1, 2, 3)"},
                   {"49153", "TILING", "49 blocks are more than the chip's 48 cores"}});
  // Only shares between a full UB and 17000 elements overflow it.
  expect_failures(project, "--shape 4096 --attr bug=ub+bytes32",
                  {{"786433", "UB_FULL", "pipe.InitBuffer(out"},
                   {"1073741824", "TILING", "overflows from 1,073,741,824 elements on"}});
  expect_failures(project, "--shape 4096 --attr bug=count16",
                  {{"65536", "TRUNCATED", "65536 does not fit the field's uint16_t"}});

  // Just beyond this wrap the host code refuses, and further on it does not.
  const Json guarded = swept(project, "--shape 4096 --attr bug=guarded", 1)["failures"].at(0);
  EXPECT_GT(guarded["elements"], std::int64_t{1} << 30);

  const Json negative = swept(project, "--shape 4096 --attr bug=offset32", 1)["failures"][0];
  EXPECT_EQ(negative["faults"][0]["code"], "BOUNDS");
  EXPECT_GT(negative["elements"], std::int64_t{1} << 31);

  const Json limited = swept(project, "--shape 4096 --attr bug=count32", 0);
  EXPECT_EQ(limited["limits"].at(0)["shape"], "4294967296");
  EXPECT_EQ(shell(project.folder.path, limited["limits"][0]["command"]).code, 1);

  const Finished picky = project.check("--shape 16384 --attr bug=picky --sweep");
  EXPECT_EQ(picky.code, 0);
  EXPECT_THAT(picky.out,
              StartsWith("Square on ascend910b1: no fault found, but the sweep showed little"));
}

TEST(ProjectSweep, OneCallShowsWhatTheHostHasDoneWrong) {
  const ProjectFolder project = square_project();
  const auto expect = [&](const std::string& flags, int code, const std::string& words) {
    const Finished done = project.check(flags + " --format json");
    EXPECT_EQ(done.code, code) << flags << done.err;
    EXPECT_THAT(done.out, HasSubstr(words)) << flags;
  };
  expect("--shape 99999 --attr bug=turns", 0, "64 blocks are more than the chip's 48 cores");
  expect("--shape 99999 --attr bug=place", 1, "the result depends on the tiling");
  expect("--shape 999 --dtype bf16 --attr bug=type", 1, "may lead to the branch of another type");
  expect("--shape 5000000000 --attr bug=count32", 1, "overflows from 4,294,967,296 elements on");
  expect("--shape 70001x70001 --attr bug=bytes32", 1, "overflows from");
  expect("--shape 300000000", 0, R"("status": "clean")");
  expect("--shape 200000000000 --dtype f16", 0, "was cut off");

  const std::string text = project.check("--shape 1025 --attr bug=tail").out;
  EXPECT_THAT(text, StartsWith("Square on ascend910b1: WRONG for this call.\n\nError UNINIT: "));
  EXPECT_THAT(text, HasSubstr("\noutputs     y 1025 f32\n"));
  EXPECT_EQ(text.find("never written"), text.rfind("never written"));
}

TEST(ProjectSweep, TiedExtentsAndIndicesAddNoFalseAlarmToARealOne) {
  const ProjectFolder project = pick_project();
  const std::string shapes = "--shape x=200x48 --shape index=10 --shape half=24 --shape y=10";
  const Json failures = swept(project, shapes + " --attr bug=tail", 1)["failures"];
  ASSERT_EQ(failures.size(), 1) << failures;
  const Json& failure = failures[0];
  EXPECT_EQ(failure["shapes"]["index"], "5");
  EXPECT_EQ(failure["shapes"]["y"], "5");
}

TEST(ProjectSweep, AReductionThatDropsATailIsFoundWhateverTheThreads) {
  const ProjectFolder project = sum_project();
  const Json sweep = swept(project, "--shape x=1024 --shape y=1 --jobs 1", 0);
  EXPECT_TRUE(swept(project, "--shape x=1024 --shape y=1 --jobs 3", 0) == sweep);
  EXPECT_GT(sweep["counts"]["refused"], 0);
  expect_failures(project, "--shape x=1024 --shape y=1 --attr bug=tail",
                  {{"65:1", "TILING", "no result changes with the last element, x[64]"}});
}

TEST(ProjectSweep, TheTextLeadsWithTheVerdictAndQuotesItsCommand) {
  const ProjectFolder project;
  const std::filesystem::path& folder = project.folder.path;
  project.replace("op_host/add_custom.cpp", "{ge::DT_FLOAT16, ge::DT_FLOAT}", "{ge::DT_FLOAT16}");
  project.replace("op_host/add_custom.cpp", "{ge::FORMAT_ND, ge::FORMAT_ND}", "{ge::FORMAT_ND}");
  std::filesystem::rename(project.path(), folder / "it's mine");
  const Finished done = shell(folder, "tiletune check \"it's mine\" --shape 8x2048 --sweep");
  EXPECT_EQ(done.code, 1);
  EXPECT_THAT(done.out, StartsWith("AddCustom on ascend910b1: WRONG, with 1 distinct fault.\n\n"
                                   "Smallest failing shape: x=1x1 in f16"));
  const std::size_t first = done.out.find("$ ") + 2;
  const Finished again = shell(folder, done.out.substr(first, done.out.find('\n', first) - first));
  EXPECT_EQ(again.code, 1) << again.err;
  EXPECT_THAT(again.out, HasSubstr("bytes 0..2 of the output z are never written"));

  const Finished hurried =
      shell(folder, "tiletune check \"it's mine\" --sweep --time-limit 0.001s");
  EXPECT_THAT(hurried.out + hurried.err,
              testing::ContainsRegex("stopped early|time limit was reached"));
}

}  // namespace
}  // namespace tiletune::test
