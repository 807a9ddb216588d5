// `tune PROJECT`. Each test compiles several times, so each follows one project through many steps.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/project/knobs/names.h"
#include "tests/support/projects.h"
#include "tests/support/schema.h"

namespace tiletune::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kHostFile = "op_host/add_custom.cpp";
constexpr const char* kKernelFile = "op_kernel/add_custom.cpp";

Json tuned(const ProjectFolder& project, const std::string& flags) {
  return json_of(project.line("tune", flags)).at("results").at(0);
}

Json launch_in(const Json& entry) {
  return {entry.at("block_dim"), entry.at("tiling"), entry.at("cycles")};
}

Json launch_of(const ProjectFolder& project, const std::string& flags) {
  return launch_in(json_of(project.line("check", flags)));
}

std::string files_in(const ProjectFolder& project) {
  return shell(project.path(), "find . -type f | sort | xargs cksum").out;
}

std::vector<std::string> searched_knobs(const Json& result) {
  std::vector<std::string> places;
  for (const Json& knob : result.at("project_knobs")) {
    if (knob.contains("searched"))
      places.push_back(text_of(Json{knob["name"], knob["file"], knob["line"]}));
  }
  return places;
}

void expect_refusal(const std::string& line, const std::string& message) {
  const Finished done = command(line);
  EXPECT_EQ(done.code, 2) << line;
  EXPECT_THAT(done.err, HasSubstr(message)) << line;
}

void expect_other_commands_take(const std::string& report, const std::string& out) {
  for (const char* form : {"header", "html"}) {
    const Finished done = command(fmt::format("export {} --as {} --out {}", report, form, out));
    EXPECT_EQ(done.code, 0) << done.err;
  }
  EXPECT_THAT(contents(out + "/tiletune_tuned.h"), HasSubstr("TILE_LENGTH = "));
  EXPECT_THAT(contents(out + "/report.html"), HasSubstr("IsTunedCall(context) ? "));
  expect_refusal(fmt::format("export {} --as ascendc --out {}", report, out), "Export it alone");
  EXPECT_THAT(command("merge " + report).out, HasSubstr("Change TILE_LENGTH from 128"));
}

TEST(ProjectTuning, ThePatchGivesTheAdvisedLaunchAndLeavesOtherCallsAlone) {
  const ProjectFolder project;
  const std::string call = "--shape 64x4096 --dtype f16";
  const std::string out = project.folder / "out";
  const std::string before = files_in(project);
  const Json report = json_of(project.line("tune", call + " --runs 40 --top 2 --out " + out));
  EXPECT_EQ(schema_errors("report", report), "");
  EXPECT_EQ(files_in(project), before);

  const Json& result = report["results"][0];
  const Json& advice = result.at("advice");
  EXPECT_THAT(searched_knobs(result), ElementsAre("BLOCK_DIM op_host/add_custom.cpp 7",
                                                  "TILE_LENGTH op_host/add_custom.cpp 8",
                                                  "BUFFER_NUM op_kernel/add_custom.cpp 6"));
  EXPECT_EQ(launch_in(result["stock"]), launch_of(project, call));
  ASSERT_EQ(advice["kind"], "change");
  EXPECT_GT(advice["speedup"], 5);
  EXPECT_EQ(advice["scope"], advice["knobs"]["BUFFER_NUM"] == 1 ? "this_call" : "every_call");
  expect_other_commands_take(out, project.folder / "exported");

  const Finished patched = shell(project.path(), "patch -p1 --fuzz=0 < ../out/tuned.patch");
  ASSERT_EQ(patched.code, 0) << patched.out;
  EXPECT_THAT(patched.out, Not(HasSubstr("offset")));
  EXPECT_EQ(launch_of(project, call), launch_in(advice));
  for (const char* other :
       {"--shape 4096x64 --dtype f16", "--shape 64x4096 --dtype f16 --device ascend910b4"})
    EXPECT_EQ(launch_of(project, other)[1], result["stock"]["tiling"]) << other;
  expect_refusal("export " + out + " --as json --out " + out, "add_custom.cpp has changed");
}

// Its tile comes from a helper that cannot see the call, and fills UB for large tensors. It repeats
// a step that changes nothing on any data, and adds y only up to a limit.
void lay_traps_in(const ProjectFolder& project) {
  project.replace("op_host/add_custom_tiling.h", "END_TILING",
                  "TILING_DATA_FIELD_DEF(uint32_t, passes);\n"
                  "TILING_DATA_FIELD_DEF(uint32_t, yBlocks);\nEND_TILING");
  project.replace(kHostFile, "constexpr uint32_t TILE_LENGTH = 128;",
                  "constexpr uint32_t TILE_BLOCKS = 8;\n"
                  "constexpr uint32_t TILE_LENGTH = TILE_BLOCKS * 16;\n"
                  "constexpr uint32_t PASSES = 6;\n"
                  "static uint32_t TileFor(uint32_t total) {\n"
                  "  return total > 100000 ? 24576 : TILE_LENGTH;\n}");
  project.replace(kHostFile, "tiling.set_tileLength(TILE_LENGTH);",
                  "tiling.set_tileLength(TileFor(tiling.get_totalLength()));\n"
                  "  tiling.set_passes(PASSES);\n"
                  "  tiling.set_yBlocks(tiling.get_totalLength() / 16);");
  project.replace(kHostFile, "    SetInferShape",
                  "    Attr(\"axes\").AttrType(OPTIONAL).ListInt({0, 1});\n"
                  "    Attr(\"gain\").AttrType(OPTIONAL).Float(0.1f);\n    SetInferShape");
  project.replace(kKernelFile, "uint32_t first, end, tile;",
                  "uint32_t first, end, tile, passes, yEnd;");
  project.replace(
      kKernelFile, "tile = tiling.tileLength;",
      "tile = tiling.tileLength;\n passes = tiling.passes;\n yEnd = tiling.yBlocks * 16;");
  project.replace(kKernelFile, "DataCopy(y, yGm[at], count);",
                  "if (at < yEnd) DataCopy(y, yGm[at], count);");
  project.replace(kKernelFile, "      Compute(count);", "      Compute(count, at < yEnd);");
  project.replace(kKernelFile, "Compute(uint32_t count)", "Compute(uint32_t count, bool hasY)");
  project.replace(kKernelFile, "Add(z, x, y, count);",
                  "if (hasY) Add(z, x, y, count); else Adds(z, x, T(0), count);\n"
                  "    for (uint32_t i = 0; i < passes; ++i) Max(z, z, z, count);");
  // As editors on Windows save it.
  ASSERT_EQ(
      shell(project.path(), fmt::format("sed -i 's/$/\\r/' {0}; truncate -s -2 {0}", kHostFile))
          .code,
      0);
}

void expect_the_mathematics_to_stay(const ProjectFolder& project, const std::string& call) {
  for (const char* knob : {"PASSES=1,6", "yBlocks=1,4096 --input y=0"}) {
    const Json result = tuned(project, call + " --knob " + knob);
    EXPECT_EQ(result["best"]["knobs"], result["stock"]["knobs"]) << knob;
    EXPECT_EQ(result["advice"]["kind"], "nothing_faster") << knob;
    EXPECT_THAT(text_of(result["warnings"]), HasSubstr("1 candidates failed")) << knob;
  }
}

void expect_named_knobs_alone_to_change(const ProjectFolder& project, const std::string& call) {
  const Json result =
      tuned(project, call + " --knob tileLength=128,2048,65536 --knob block_dim=4,8");
  EXPECT_EQ(result["candidates"]["enumerated"], 6);
  EXPECT_EQ(result["advice"]["tiling"],
            (Json{{"totalLength", 65536}, {"tileLength", 2048}, {"passes", 6}, {"yBlocks", 4096}}));
  EXPECT_THAT(text_of(result["advice"]["changes"]),
              HasSubstr("set_tileLength(IsTunedCall(context) ? 2048 : TileFor("));
  expect_refusal(project.line("tune", call + " --knob tileLenght=4"), "tileLength");
}

TEST(ProjectTuning, AdvisesNothingThatChangesTheMathematicsOrBreaksAnotherCall) {
  const ProjectFolder project;
  lay_traps_in(project);
  const std::string call = "--shape 65536:65536 --dtype f16";
  const std::string out = project.folder / "out";
  expect_the_mathematics_to_stay(project, call);
  expect_named_knobs_alone_to_change(project, call);

  const Json result = tuned(project, call + " --runs 30 --top 2 --out " + out);
  const Json& advice = result["advice"];
  EXPECT_THAT(searched_knobs(result), Not(Contains(HasSubstr("PASSES"))));
  EXPECT_THAT(text_of(advice["notes"]),
              testing::ContainsRegex("BUFFER_NUM from 1 to 2.*not advised.*UB_FULL"));
  ASSERT_EQ(advice["scope"], "this_call");
  EXPECT_EQ(advice["tiling"]["tileLength"], 16 * advice["knobs"]["TILE_BLOCKS"].get<int>());
  EXPECT_GT(advice["speedup"], 2);
  ASSERT_EQ(shell(project.path(), "git apply ../out/tuned.patch").code, 0);
  EXPECT_EQ(launch_of(project, call), launch_in(advice));
  for (const char* other : {" --attr axes=0,2", " --attr gain=0.2"})
    EXPECT_EQ(launch_of(project, call + other), launch_in(result["stock"])) << other;
}

TEST(ProjectTuning, ReplacesAWrongTilingOnlyByOneThatExpectedArraysProve) {
  const ProjectFolder project;
  const std::string call = "--shape 16384:16384 --dtype f16 --knob tileLength=2048,65536";
  const std::string out = project.folder / "out";
  ASSERT_EQ(
      project.check("--shape 16384:16384 --dtype f16 --input x=1 --input y=2 --save " + out).code,
      0);
  project.replace(kHostFile, "TILE_LENGTH = 128", "TILE_LENGTH = 65536");

  const Finished wrong = command(project.line("tune", call + " --out " + project.folder / "none"));
  EXPECT_EQ(wrong.code, 1);
  EXPECT_THAT(wrong.err, testing::AllOf(HasSubstr("UB_FULL"), HasSubstr("tiletune check")));
  EXPECT_FALSE(std::filesystem::exists(project.folder / "none"));

  const Json result =
      tuned(project, call + " --input x=1 --input y=2 --expect z=" + out + "/z.npy");
  EXPECT_EQ(result["best"]["compared_with"], "expected");
  EXPECT_EQ(result["advice"]["tiling"]["tileLength"], 2048);
  EXPECT_FALSE(result["advice"].contains("speedup"));
  expect_refusal(project.line("tune", call + " --out " + project.path() + "/out"),
                 "never written to");
}

TEST(TuneFlags, ThoseOfAProjectAndOfOtherProblemsDoNotMix) {
  const ProjectFolder project;
  for (const std::string flag :
       {"--shard 1/2", "--stack-budget 4KiB", "--scope call", "--kernel k"})
    expect_refusal(project.line("tune", "--shape 64 " + flag), "does not apply to a project");
  expect_refusal("tune add --shape 64:64 --dtype f16 --expect z=z.npy", "for an operator project");
  expect_refusal("tune " + project.folder / "lost" + " --shape 64", "it is no folder");
}

TEST(KnobNames, TellTheTilingFromTheMathematics) {
  using enum project::tuning::Meaning;
  using project::tuning::meaning_of;
  for (const char* name : {"TILE_NUM", "ubDataNumber", "maxBlockPerIter", "rowsPerCore", "tilenum"})
    EXPECT_EQ(meaning_of(name, 64), kTiling) << name;
  for (const char* name : {"NEWTON_STEPS", "maxIter", "TERMS_PER_BLOCK", "axis", "EPS_EXPONENT"})
    EXPECT_EQ(meaning_of(name, 6), kMathematics) << name;
  for (const char* name : {"sizeofdatatype", "INPUT_X_IDX", "TILING_KEY_HALF", "FP32_BYTES"})
    EXPECT_EQ(meaning_of(name, 4), kLabel) << name;
  EXPECT_EQ(meaning_of("BLOCK_SIZE", 32), kAlignment);
  EXPECT_EQ(meaning_of("BLOCK_SIZE", 1024), kTiling);
}

}  // namespace
}  // namespace tiletune::test
