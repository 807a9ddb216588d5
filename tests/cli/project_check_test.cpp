#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

#include "kernels/project/call/host_reads.h"
#include "kernels/project/launch/build_options.h"
#include "readers/device_file.h"
#include "readers/npy.h"
#include "readers/project/project_text.h"
#include "results/store/cache.h"
#include "tests/support/projects.h"

namespace tiletune::test {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// y = x, or a mistake that the attribute Mode chooses.
constexpr const char* kProbeHost = R"(
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(ProbeTiling)
TILING_DATA_FIELD_DEF(uint64_t, mode);
TILING_DATA_FIELD_DEF(uint32_t, count);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, ProbeTiling)
static ge::graphStatus Tile(gert::TilingContext* context) {
  const char mode = context->GetAttrs()->GetStr(0)[0];
  ProbeTiling tiling;
  tiling.set_mode(mode);
  tiling.set_count(context->GetInputTensor(0)->GetShapeSize());
  if (mode == 'h') tiling.set_count(8 * context->GetOptionalInputTensor(2)->GetData<int32_t>()[0]);
  if (mode == 'u') tiling.set_count(context->GetOptionalInputTensor(1)->GetData<int32_t>()[0]);
  if (mode == 'r') return ge::GRAPH_FAILED;
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), 64);
  context->GetRawTilingData()->SetDataSize(mode == 's' ? 8 : tiling.GetDataSize());
  context->SetBlockDim(1);
  if (mode == 'A') context->SetNeedAtomic(true);
  context->GetWorkspaceSizes(1)[0] = mode == 'W' ? (16 << 20) + 32 : mode == 'n' ? -32 : 32;
  return ge::GRAPH_SUCCESS;
}
}
namespace ops {
struct Probe : OpDef {
  explicit Probe(const char* name) : OpDef(name) {
    Input("xIn").DataType({ge::DT_FLOAT, ge::DT_BOOL});
    Input("indices").ParamType(OPTIONAL).DataType({ge::DT_INT32, ge::DT_INT32});
    Input("sizes").ParamType(OPTIONAL).DataType({ge::DT_INT32, ge::DT_INT32}).ValueDepend(OPTIONAL);
    Output("y").DataType({ge::DT_FLOAT, ge::DT_BOOL}).InitValue(0);
    Attr("Mode").AttrType(OPTIONAL).String("copy");
    Attr("limit").AttrType(OPTIONAL).Float(0.1f);
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = *context->GetInputShape(0);
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Probe);
}
)";

constexpr const char* kProbeKernel = R"(
#include "kernel_operator.h"
using namespace AscendC; const __gm__ float kTable[8] = {8, 7, 6, 5, 4, 3, 2, 1};
extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR indices, GM_ADDR sizes, GM_ADDR y,
                                            GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(t, tiling);
  GlobalTensor<float> from, to, spare;
  GlobalTensor<int32_t> at;
  from.SetGlobalBuffer(t.mode == 't' ? (__gm__ float*)kTable : (__gm__ float*)x);
  to.SetGlobalBuffer((__gm__ float*)y);
  spare.SetGlobalBuffer((__gm__ float*)GetUserWorkspace(workspace));
  at.SetGlobalBuffer((__gm__ int32_t*)indices);
  if (t.mode == 'g' || t.mode == 'G') {
    for (uint32_t i = 0; i < t.count; ++i)
      to.SetValue(i, from.GetValue(at.GetValue(i) * (t.mode == 'G' ? 100 : 1)));
    return;
  }
  const uint32_t floats = (t.count * sizeof(DTYPE_XIN) + 31) / 32 * 8;
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 1024);
  LocalTensor<float> local = buffer.Get<float>();
  DataCopy(local, from, floats);
  PipeBarrier<PIPE_ALL>();
  if (t.mode == 'i') Adds(local, local, 1.0f, floats);
  if (t.mode == 'l') Ln(local, local, floats);
  PipeBarrier<PIPE_ALL>();
  if (t.mode == 'i') DataCopy(from, local, floats);
  if (t.mode == 'w' || t.mode == 'W') DataCopy(spare, local, 8);
  if (t.mode == 'a' || t.mode == 'A') SetAtomicAdd<float>();
  DataCopy(to, local, t.mode == 'o' ? floats + 8 : floats);
  SetAtomicNone();
}
)";

class Probe : public testing::Test {
 protected:
  static const ProjectFolder& project() {
    static const ProjectFolder one(
        {{"op_host/probe.cpp", kProbeHost}, {"op_kernel/probe.cpp", kProbeKernel}});
    return one;
  }

  static std::shared_ptr<const project::Project> opened_project(SharedDevice device = {}) {
    return project::open_project(
        {.folder = project().path(), .device = std::move(device), .cache = Cache::usual_folder()});
  }  // Its messages, or nothing if the call is clean.
  static std::string errors(const std::string& flags) {
    const Finished done = project().check(flags + " --format json");
    EXPECT_THAT(done.err, Not(AnyOf(HasSubstr("spec"), HasSubstr("zeroed: true"))));
    return done.code == 0 ? "" : done.err;
  }

  static std::vector<float> floats_in(const std::string& file) {
    const NpyArray array = parse_npy(contents(file), file, DType::kF32);
    std::vector<float> values(array.bytes.size() / sizeof(float));
    std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
    return values;
  }

  ScratchFolder scratch;
};

TEST_F(Probe, AStoreMayFillTheLastBlockButNoMore) {
  const Finished padded = project().check("--shape 13 --dtype f32 --format json");
  EXPECT_EQ(padded.code, 0) << padded.err;
  EXPECT_THAT(padded.out, HasSubstr("writes bytes 0..64 of y, which has 52; it relies on a pad"));
  EXPECT_THAT(errors("--shape 13 --dtype f32 --attr mode=over"),
              AllOf(HasSubstr("probe.cpp:31"), HasSubstr("writes bytes 0..96 of y")));
}

TEST_F(Probe, AFaultInAnInferredShapeSaysHowToOverrideIt) {
  EXPECT_THAT(errors("--shape 16 --dtype f32 --attr mode=over"), HasSubstr("--shape y=DIMS"));

  EXPECT_THAT(errors("--shape 16 --shape y=32 --dtype f32"),
              AllOf(HasSubstr("never written"), Not(HasSubstr("InferShape"))));
}

TEST_F(Probe, ElementsThatMeanNothingAreNotJudged) {
  const std::string flags = "--shape 16 --shape y=24 --dtype f32 --attr mode=over";
  const Finished strict = project().check(flags + " --format json");
  EXPECT_THAT(strict.err, HasSubstr("y[16] depends on memory that nothing has written"));
  EXPECT_THAT(strict.out, HasSubstr("--padding NAME=COUNT"));
  EXPECT_EQ(errors(flags + " --padding Y=8"), "");
  EXPECT_THAT(errors(flags + " --padding y=7"), HasSubstr("y[16] depends"));
}

TEST_F(Probe, AnInputThatOneTilingChangesIsJudged) {
  const auto opened = opened_project();
  const auto subject_for = [&](const std::string& mode) {
    return project::make_subject(
        opened, project::read_call(*opened, {.shapes = {"64"}, .attrs = {"mode=" + mode}}),
        project::Aim::kTune);
  };
  const auto changing = subject_for("inplace");
  EXPECT_EQ(changing->verify(*changing->baseline().candidate).failure, "");
  EXPECT_THAT(changing->verify(*subject_for("copy")->baseline().candidate).failure,
              HasSubstr("xIn[0] is"));
}

TEST_F(Probe, TheWorkspaceStartsAfterTheSystemsPart) {
  EXPECT_EQ(errors("--shape 16 --dtype f32 --attr mode=With"), "");
  EXPECT_THAT(errors("--shape 16 --dtype f32 --attr mode=without"),
              AllOf(HasSubstr("of workspace, which has 0"), HasSubstr("GetLibApiWorkSpaceSize")));
  EXPECT_THAT(errors("--shape 16 --dtype f32 --attr mode=negative"), HasSubstr("no device has"));
}

TEST_F(Probe, LoadsATableOfItsOwn) {
  EXPECT_EQ(errors("--shape 8 --dtype f32 --attr mode=table --save " + scratch / "out"), "");
  EXPECT_THAT(floats_in(scratch / "out/y.npy"), ElementsAre(8, 7, 6, 5, 4, 3, 2, 1));
}

TEST_F(Probe, TilingDataThatAreTooShortAreAFault) {
  EXPECT_THAT(errors("--shape 16 --dtype f32 --attr mode=short"),
              HasSubstr("leaves 8 bytes of tiling data, but the kernel's ProbeTiling has count"));
}

TEST_F(Probe, InitValueNeedsSetNeedAtomic) {
  EXPECT_EQ(errors("--shape 16 --dtype f32 --attr mode=Atomic"), "");
  EXPECT_THAT(errors("--shape 16 --dtype f32 --attr mode=atomic"), HasSubstr("SetNeedAtomic"));
  EXPECT_EQ(errors("--shape 16 --dtype f32 --attr mode=atomic --zeroed Y"), "");
  EXPECT_EQ(
      errors("--input xin=1,2,3,4,5,6,7,8 --input y=10 --dtype f32 --attr mode=atomic --save " +
             scratch / "out"),
      "");
  EXPECT_THAT(floats_in(scratch / "out/y.npy"), ElementsAre(11, 12, 13, 14, 15, 16, 17, 18));
}

TEST_F(Probe, AChangedInputIsAWarningAndIsSaved) {
  const Finished done = project().check(
      "--shape 8 --input xIn=2 --dtype f32 --attr mode=inplace --format json --save " +
      scratch / "out");
  EXPECT_EQ(done.code, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr("writes to xIn, which is an input"));
  EXPECT_EQ(floats_in(scratch / "out/xIn.npy"), std::vector<float>(8, 3));
}

TEST_F(Probe, MadeUpIndicesAreInRangeOrAreBlamed) {
  EXPECT_EQ(errors("--shape 5 --shape 5 --dtype f32 --attr mode=gather"), "");
  EXPECT_THAT(errors("--shape 5 --shape 5 --dtype f32 --attr mode=Gather"),
              HasSubstr("depends on the made-up values of indices"));
  EXPECT_THAT(errors("--shape 5 --shape 5 --dtype f32 --attr mode=over"),
              AllOf(HasSubstr("BOUNDS"), Not(HasSubstr("made-up"))));
  EXPECT_THAT(errors("--shape 2 --input indices=0,99 --dtype f32 --attr mode=gather"),
              AllOf(HasSubstr("BOUNDS"), Not(HasSubstr("made-up"))));
}

TEST_F(Probe, SaysWhenTheHostReadsValues) {
  const std::string flags = "--shape 16 --dtype f32 --attr mode=host --format json ";
  EXPECT_THAT(project().check(flags + "--shape sizes=1").out,
              HasSubstr("reads the values of sizes, which are made up"));
  const Finished given = project().check(flags + "--input sizes=2");
  EXPECT_EQ(given.code, 0) << given.err;
  EXPECT_THAT(given.out, Not(HasSubstr("made up")));

  const auto small = opened_project(std::make_shared<Device>(builtin_device("ascend310b4")));
  const auto notes = [&](const std::string& mode) {
    return project::notes_on_host_reads(
        *small, project::read_call(*small, {.shapes = {"8", "8"}, .attrs = {"mode=" + mode}}));
  };
  EXPECT_THAT(notes("undeclared"), ElementsAre(HasSubstr("values of indices")));
  EXPECT_THAT(notes("copy"), ElementsAre());
}

TEST_F(Probe, AFileGivesItsShapeAndTypeAndBoolsStayBools) {
  const std::string saved = npy_bytes({{2, 16}, std::vector(32, std::byte{1})}, DType::kU8, true);
  write_atomically({{scratch / "x.npy", saved}});
  EXPECT_EQ(errors("--input xin=" + scratch / "x.npy" + " --save " + scratch / "out"), "");
  EXPECT_THAT(saved, HasSubstr("'|b1'"));
  EXPECT_EQ(contents(scratch / "out/y.npy"), saved);
}

TEST_F(Probe, NothingIsWrittenOnAFailureOrToTheProject) {
  EXPECT_EQ(project().check("--shape 8 --attr mode=refuse --save " + scratch / "out").code, 1);
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
  const Finished inside = project().check("--shape 8 --save " + project().path() + "/a/../out");
  EXPECT_EQ(inside.code, 2);
  EXPECT_THAT(inside.err, HasSubstr("lies in the project"));
  EXPECT_FALSE(std::filesystem::exists(project().path() + "/out"));
}

TEST_F(Probe, BadCallsNameTheFlag) {
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {"--shape 8 --dtype f16", "--dtype: the OpDef of Probe lacks these types"},
           {"--shape 0x8", "every output is empty"},
           {"--shape xin=none", "the OpDef requires xIn"},
           {"--shape 8 --input xin=1,2", "2 values for 8 elements"},
           {"--shape 8 --input indices=0.5", "0.5 does not fit i32"},
           {"--shape 8 --input index=1", "'index' is unknown"},
           {"--shape 8 --shape indices=none --input indices=1", "no tensor 'indices'"},
           {"--shape 8 --padding y=8", "8 would leave nothing of y"},
           {"--shape 8 --attr limit=1e99", "'1e99' is no float"}}) {
    const Finished done = project().check(flags);
    EXPECT_EQ(done.code, 2) << flags;
    EXPECT_THAT(done.err, HasSubstr(message));
  }
}

TEST_F(Probe, IsFoundALevelDown) {
  EXPECT_EQ(command("check " + project().folder.path.string() + " --shape 8").code, 0);
}

TEST_F(Probe, TheFlagsOfAProblemAskForTheSameCall) {
  write_atomically(
      {{scratch / "x.npy", npy_bytes({{8}, std::vector<std::byte>(32)}, DType::kF32)}});
  const auto opened = opened_project();
  const std::string file = std::filesystem::relative(scratch / "x.npy");
  const Problem::Flags flags = project::flags_of(project::read_call(
      *opened, {.attrs = {"mode=a,b=c; d,LIMIT=-inf"}, .inputs = {"XIN=" + file, "sizes=[3, 4]"}}));
  using Flag = Problem::Flags::value_type;
  EXPECT_THAT(flags,
              AllOf(Contains(Flag("--attr", "Mode=a,b=c; d")),
                    Contains(Flag("--attr", "limit=-inf")), Contains(Flag("--input", "sizes=3,4")),
                    Contains(Flag("--input", "xIn=" + resolved(file).string()))));
  project::CallText again;
  const std::map<std::string, std::vector<std::string>*> lists{{"--shape", &again.shapes},
                                                               {"--dtype", &again.dtypes},
                                                               {"--attr", &again.attrs},
                                                               {"--input", &again.inputs}};
  for (const auto& [flag, value] : flags) lists.at(flag)->push_back(value);
  EXPECT_EQ(project::flags_of(project::read_call(*opened, again)), flags);
}

TEST_F(Probe, IsTunedOnDataWithFiniteResults) {
  const auto opened = opened_project();
  const auto subject = project::make_subject(
      opened,
      project::read_call(*opened, {.shapes = {"64"}, .dtypes = {"f32"}, .attrs = {"mode=ln"}}),
      project::Aim::kTune);
  EXPECT_EQ(subject->verify(*subject->baseline().candidate).failure, "");
  EXPECT_THAT(subject->doubts(), ElementsAre(Not(HasSubstr("NaN"))));
}

// It keeps the elements of x, a list of one, that lie above LIMIT, and counts its calls in place.
TEST(ProjectCheck, LaunchesWhatThePreprocessorAndTheOpDefDecide) {
  const ProjectFolder project(
      {{"op_host/keep.cpp", R"(
#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  *context->GetTilingData<int64_t>() = context->GetDynamicInputTensor(0, 0)->GetShapeSize();
  return context->SetBlockDim(1);
}
namespace ops {
struct Keep : OpDef {
  explicit Keep(const char* name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
    Input("calls").DataType({ge::DT_INT32});
    Output("y").DataType({ge::DT_FLOAT}).OutputShapeDependOnCompute();
    Output("calls").DataType({ge::DT_INT32});
    Output("spare").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Keep);
}
)"},
       {"op_kernel/other.cpp", "__global__ __aicore__ void other(GM_ADDR x) {}"},
       {"op_kernel/keep/keep_kernel.cpp", R"(
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
struct Sizes { int64_t count; };
__aicore__ inline int64_t count_in(GM_ADDR tiling) {
  GET_TILING_DATA(sizes, tiling);
  return sizes.count;
}
#if __NPU_ARCH__ == 3510
__global__ __aicore__ void keep(GM_ADDR x) { REGISTER_TILING_DEFAULT(LaterSizes); }
#else
__global__ __aicore__ void keep(GM_ADDR xs, GM_ADDR calls, GM_ADDR y, GM_ADDR calls_ref,
                                GM_ADDR spare, GM_ADDR shapes, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Sizes);
  if (spare != nullptr) return;
  __gm__ float* x = AscendC::ListTensorDesc((__gm__ void*)xs).GetDataPtr<float>(0);
  uint64_t kept = 0;
  for (int64_t i = 0; i < count_in(tiling); ++i) {
    if (x[i] > LIMIT) ((__gm__ float*)y)[kept++] = x[i];
  }
  *(__gm__ DTYPE_CALLS_REF*)calls_ref += 1;
  ((__gm__ uint64_t*)shapes)[0] = 1;
  ((__gm__ uint64_t*)shapes)[1] = kept;
}
#endif
)"},
       {"op_kernel/CMakeLists.txt", "add_ops_compile_options(ALL OPTIONS -DLIMIT=2.5f)"}});
  const Finished done = project.check(
      "--input x_0=3,1,4,1,5 --input calls=6 --shape spare=none --save " + project.folder / "out");
  ASSERT_EQ(done.code, 0) << done.err;
  const auto saved = [&](const std::string& name) {
    return parse_npy(contents(project.folder / ("out/" + name + ".npy")), name, DType::kU8).bytes;
  };
  EXPECT_THAT(saved("y"), ElementsAre(std::byte{3}, std::byte{4}, std::byte{5}));
  EXPECT_THAT(saved("calls"), ElementsAre(std::byte{7}));
}

TEST(ProjectCheck, FindsAKernelsStructThatDiffersFromTheHosts) {
  const ProjectFolder project;
  project.replace("op_kernel/add_custom.cpp", "GET_TILING_DATA(",
                  "REGISTER_TILING_DEFAULT(Mine); GET_TILING_DATA(");
  project.replace("op_kernel/add_custom.cpp", "#include \"kernel_operator.h\"",
                  "#include \"kernel_operator.h\"\n"
                  "struct Mine { uint32_t tileLength, totalLength; };");
  EXPECT_THAT(project.check("--shape 4096 --dtype f16 --format json").err,
              HasSubstr("Mine has tileLength as u32 at byte 0, but the host's AddTilingData has it "
                        "as u32 at byte 4"));
}

TEST(ProjectCheck, ReadsOnlyTheCompileOptionsThatSurelyApply) {
  const ProjectFolder folder(std::vector<FileText>{{"op_kernel/CMakeLists.txt", R"(
# add_ops_compile_options(ALL OPTIONS -DCOMMENT)
if ("${CMAKE_BUILD_TYPE}x" STREQUAL "Debugx")
  add_ops_compile_options(ALL OPTIONS -DDEBUG)
endif()
add_ops_compile_options(OP_NAME Mine
                        OPTIONS --cce-auto-sync=off -DTILE=8 -DFAST -DPATH=${HERE} -Werror)
npu_op_kernel_options(kernels ALL COMPUTE_UNIT Ascend310P3 OPTIONS -DSMALL)
)"}});
  const auto mine = project::read_build_options(folder.path(), "Mine", "ascend910b ascend910_93");
  EXPECT_FALSE(mine.auto_sync);
  EXPECT_EQ(mine.defines, "#define TILE 8\n#define FAST 1\n");
  const auto other = project::read_build_options(folder.path(), "Other", "ascend310p");
  EXPECT_TRUE(other.auto_sync);
  EXPECT_EQ(other.defines, "#define SMALL 1\n");
}

}  // namespace
}  // namespace tiletune::test
