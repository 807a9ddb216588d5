// A profiler's output as it is saved, and a report in which each launch has exactly one place.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/schema.h"
#include "tests/support/script.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kProfileHeader =
    "Name,Type,Accelerator Core,Duration(us),Input Shapes,Input Data Types,Output Shapes\n";

// 100 us of vector time, of which 70 can be tuned, beside 900 us of other work.
constexpr std::string_view kProfileStep =
    R"csv(a,Add,AI_VECTOR_CORE,12.5,"""64,256;64,256""",FLOAT16;FLOAT16,"""64,256"""
b,MatMulV2,AI_CORE,500,"""64,256;256,256""",FLOAT16;FLOAT16,"""64,256"""
c,SoftmaxV2,MIX_AIV,30,"""512,64""",FLOAT16,"""512,64"""
d,<b>Secret</b>,AI_VECTOR_CORE,25,"""64,256""",FLOAT16,"""64,256"""
e,MemSet,AI_VECTOR_CORE,5,N/A,N/A,N/A
f,FlashAttentionScore,MIX_AIC,200,"""1,64,256""",FLOAT16,"""1,64,256"""
g,hcom_allReduce_,COMMUNICATION,150,N/A,N/A,N/A
h,Add,AI_CPU,50,"""8;8""",FLOAT16;FLOAT16,"""8"""
i,Add,AI_VECTOR_CORE,17.5,"""64,256;64,256""",FLOAT16;FLOAT16,"""64,256"""
j,Mul,AI_VECTOR_CORE,10,"""64,256;256""",DT_BF16;DT_BF16,"""64,256"""
)csv";

class WholeProfile : public ScriptTest {
 protected:
  WholeProfile() { save("step.csv"); }

  void save(const std::string& path, std::string_view rows = kProfileStep) const {
    write_atomically({{folder / path, fmt::format("{}{}", kProfileHeader, rows)}});
  }

  [[nodiscard]] Json answer(const std::string& verb, const std::string& path) const {
    return json_of(verb + ' ' + (folder / path));
  }

  [[nodiscard]] Json report_in(const std::string& name) const {
    return Json::parse(contents(folder / (name + "/report.json")));
  }
};

Json coverage_of(double vector_us, double tuned_us) {
  return {{"vector_us", vector_us}, {"tuned_us", tuned_us}};
}

// The measured time of the problems with a winner and of the skipped rows.
double accounted_us(const Json& report) {
  double us = 0;
  for (const Json& result : report["results"]) {
    const Json& problem = result["problem"];
    if (!result["best"].is_null())
      us += problem["count"].get<double>() * problem["profile_us"].get<double>();
  }
  for (const Json& row : report["skipped"]) us += row["time_us"].get<double>();
  return us;
}

TEST_F(WholeProfile, EveryLaunchIsTunedOrSkippedWithItsReasonAndTime) {
  const Json report = answer("tune --top 1", "step.csv");
  EXPECT_EQ(schema_errors("report", report), "");
  EXPECT_EQ(report["coverage"], coverage_of(100, 70));
  EXPECT_EQ(accounted_us(report), 1000);
  std::vector<std::string> skipped;
  for (const Json& row : report["skipped"])
    skipped.push_back(text_of(Json{row["type"], row["kind"], row["reason"]}));
  EXPECT_THAT(skipped, testing::ElementsAre(HasSubstr("MatMulV2 cube it runs on the cube"),
                                            HasSubstr("Score attention it is attention"),
                                            HasSubstr("communication it is communication"),
                                            HasSubstr("Add ai_cpu it ran on the AI CPU"),
                                            HasSubstr("vector Type: tiletune has no such op"),
                                            HasSubstr("MemSet vector the profile has no shapes")));
}

TEST_F(WholeProfile, WhatImportWritesTunesToTheSameReport) {
  EXPECT_EQ(schema_errors("workload", answer("import", "step.csv")), "");
  expect_passes(R"sh(
      tiletune import step.csv >step.yaml 2>said
      grep -q 'cover 70.0% of the vector time' said
      tiletune import step.yaml | cmp - step.yaml
      tiletune tune step.csv --cache c --out direct
      tiletune tune step.yaml --cache c --out imported
      cmp direct/report.json imported/report.json)sh");
}

TEST_F(WholeProfile, RemovingAProblemFromWhatImportWritesLowersTheCoverage) {
  expect_passes(R"sh(
      tiletune import step.csv --format json | jq 'del(.problems[0])' >edited.json
      tiletune import edited.json >again.yaml
      tiletune tune again.yaml --top 1 --out out)sh");
  EXPECT_EQ(report_in("out")["coverage"], coverage_of(100, 40));
  EXPECT_EQ(accounted_us(report_in("out")), 1000);
}

TEST_F(WholeProfile, AProblemThatTheDeviceCannotRunIsNotCounted) {
  const Json report = answer("tune --top 1 --device ascend310p3", "step.csv");
  EXPECT_EQ(report["coverage"], coverage_of(100, 60));
  EXPECT_EQ(accounted_us(report), 1000);
  EXPECT_THAT(report["skipped"].dump(), HasSubstr("mul 64x256:256 bf16"));
}

TEST_F(WholeProfile, AProblemWithoutAWinnerIsNotCounted) {
  const Json report = answer("tune --top 1 --stack-budget 32", "step.csv");
  EXPECT_TRUE(report["results"].at(0)["best"].is_null());
  EXPECT_EQ(report["coverage"], coverage_of(100, 30));
  EXPECT_EQ(accounted_us(report), 1000);
}

TEST_F(WholeProfile, MergingNeitherLosesNorRepeatsALaunch) {
  save("other.csv", "a,Add,AI_VECTOR_CORE,7,\"64,256;64,256\",FLOAT16;FLOAT16,\"64,256\"\n");
  expect_passes(R"sh(
      tiletune tune step.csv --cache c --out whole
      tiletune tune other.csv --cache c --out other
      for i in 1 2; do tiletune tune step.csv --cache c --shard $i/2 --out shard$i; done
      tiletune merge shard2 shard1 shard2 whole --out joined
      cmp whole/report.json joined/report.json
      tiletune merge whole other whole --out both)sh");
  EXPECT_EQ(report_in("shard2")["coverage"], coverage_of(100, 30));
  EXPECT_EQ(report_in("both")["coverage"], coverage_of(107, 77));
}

TEST_F(WholeProfile, TheTableLeadsWithTheTimeAndNoMeasurementEntersTheSaving) {
  expect_passes(R"sh(
      tiletune tune step.csv --cache c >table
      grep -x '[A-Z][a-z ]*' table | head -3 | paste -sd/ |
        grep -x 'Where the time goes/What tuning would save/What to do first'
      grep -q 'Vector ops take 10.0% of the measured time, and 70.0% of that is tuned' table
      grep -q '^Assumed.*: axis=-1 of softmax' table
      sed -E 's/(CORE|AIV),([0-9.]+),/\1,\2e2,/' step.csv >slow.csv
      tiletune tune slow.csv --cache c >slow
      grep -q '^vector ops  *10,000 ' slow
      saving() { sed -n '/^What tuning would save/,/^$/p' $1; }
      saving table | grep -q 'would save an estimated'
      test "$(saving table)" = "$(saving slow)")sh");
}

// The run finds the first six of thirty problems in the cache, and is then held at the seventh,
// which it cannot store while another program has the cache's lock.
TEST_F(WholeProfile, AnInterruptedRunAddsUpAndTheNextGoesOnFromIt) {
  std::string rows;
  for (int us = 30; us > 0; --us)
    rows += fmt::format("a,Add,AI_VECTOR_CORE,{0},{0}0;{0}0,FLOAT;FLOAT,{0}0\n", us);
  save("long.csv", rows);
  expect_passes(R"sh(
      head -7 long.csv >top.csv
      tiletune tune top.csv --cache c
      coproc sqlite3 c
      echo 'begin immediate; select 1;' >&${COPROC[1]}
      read -u ${COPROC[0]}
      tiletune tune long.csv --jobs 1 --cache c --out stopped >table 2>log &
      until grep -sq '6 of 30 problems are done' log; do kill -0 $!; sleep 0.02; done
      kill -INT $!
      echo .quit >&${COPROC[1]}
      wait $! && false || test $? = 130
      grep -q 'Run the same command again' table
      tiletune tune long.csv --cache c --out resumed >table
      grep -q 'The costliest 8 of 30 results' table
      test $(wc -L <table) -le 100
      test $(sqlite3 c 'select max(rowid) from results') = 30
      tiletune tune long.csv --no-cache --out unbroken
      cmp resumed/report.json unbroken/report.json)sh");
  const Json stopped = report_in("stopped");
  EXPECT_EQ(stopped["coverage"]["vector_us"], 465);
  EXPECT_THAT(stopped["coverage"]["tuned_us"].get<double>(), testing::AnyOf(165, 189));
  EXPECT_EQ(accounted_us(stopped), 465);
}

TEST_F(WholeProfile, VectorOpsOnAiCoreAreToldByTheirTypeAndTwoHalvesAreOneLaunch) {
  write_atomically({{folder / "310p.csv",
                     "Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),"
                     "Input Shapes,Input Data Types,mac_time(us)\n"
                     "a,SoftmaxV2,AI_CORE,100\t,20,64,FLOAT16,0\n"
                     "a,SoftmaxV2,AI_VECTOR_CORE,101\t,22,64,FLOAT16,0\n"
                     "b,Add,AI_CORE,200,8,64;64,FLOAT16;FLOAT16,0\n"
                     "b,Add,AI_CORE,208,8,64;64,FLOAT16;FLOAT16,0\n"
                     "c,OnTheCube,AI_CORE,300,50,64,FLOAT16,40\n"
                     "d,OnTheVectorUnit,AI_CORE,400,2,64,FLOAT16,0\n"}});
  const Json workload = answer("import", "310p.csv");
  EXPECT_EQ(workload["coverage"], coverage_of(40, 38));
  EXPECT_EQ(workload["problems"].at(0)["count"], 1);
  EXPECT_THAT(command("import " + folder / "310p.csv").err, HasSubstr("--device"));
}

TEST_F(WholeProfile, ADurationThatIsMissingOrAbsurdIsNamed) {
  for (const auto& [duration, note] :
       {std::pair{"", "no duration for 1 of its rows"}, {"1e300", "row 12 is skipped"}}) {
    save("odd.csv",
         fmt::format("{}a,Add,AI_VECTOR_CORE,{},8;8,FLOAT;FLOAT,8\n", kProfileStep, duration));
    const Finished done = command("import --format json " + folder / "odd.csv");
    EXPECT_THAT(done.err, HasSubstr(note));
    EXPECT_EQ(Json::parse(done.out)["coverage"], coverage_of(100, 70));
  }
}

TEST_F(WholeProfile, RanksAreAddedUpAndEachLaunchCountsOnce) {
  for (const std::string rank : {"run/host_1_ascend_pt", "run/host_2_ascend_pt"}) {
    save(rank + "/ASCEND_PROFILER_OUTPUT/kernel_details.csv");
    save(rank + "/PROF_000001/mindstudio_profiler_output/op_summary_20250101000000.csv");
  }
  std::filesystem::create_directory_symlink("host_2_ascend_pt", folder / "run/latest");
  EXPECT_EQ(answer("import", "run")["coverage"], coverage_of(200, 140));
  for (const char* part : {"", "/ASCEND_PROFILER_OUTPUT", "/PROF_000001/"})
    EXPECT_EQ(answer("import", std::string("run/host_1_ascend_pt") + part),
              answer("import", "step.csv"));
}

TEST_F(WholeProfile, OfMsprofsExportsTheLatestIsReadWithAllItsSlicesAndDevices) {
  for (const char* file : {"20250101000000", "slice_0_20250102000000", "slice_1_20250102000001"})
    save(fmt::format("PROF_1/mindstudio_profiler_output/op_summary_{}.csv", file));
  EXPECT_EQ(answer("import", "PROF_1")["coverage"], coverage_of(200, 140));
  for (const int device : {0, 1, 2})
    save(fmt::format("PROF_2/device_{0}/summary/op_summary_{0}_1.csv", device));
  EXPECT_EQ(answer("import", "PROF_2")["coverage"], coverage_of(300, 210));
}

TEST_F(WholeProfile, ADatabaseIsReadAndLeftAsItIs) {
  expect_passes(R"sh(
      out='50% #1_ascend_pt/ASCEND_PROFILER_OUTPUT'
      mkdir -p "$out"
      sqlite3 "$out/ascend_pytorch_profiler_0.db" "
        create table STRING_IDS (id integer primary key, value);
        insert into STRING_IDS values (1, 'Add'), (2, 'AI_VECTOR_CORE'), (3, '\"8,64;64\"'),
          (4, 'FLOAT;FLOAT'), (5, 'hcom_allReduce_');
        create table TASK (startNs, endNs, deviceId, globalTaskId);
        insert into TASK values (1700000000000000001, 1700000000000002502, 0, 7), (0, 9000, 0, 8);
        create table COMPUTE_TASK_INFO (name, globalTaskId, taskType, opType, inputShapes,
          inputDataTypes, inputFormats, outputShapes, outputDataTypes, outputFormats);
        insert into COMPUTE_TASK_INFO values (1, 7, 2, 1, 3, 4, 0, 0, 0, 0);
        create table COMMUNICATION_OP (opName, opType, startNs, endNs);
        insert into COMMUNICATION_OP values (5, 5, 0, 9000)"
      before=$(state)
      seen=$(tiletune import . --format json | jq -c '[.coverage[], .problems[].shape, .skipped[].time_us]')
      test "$seen" = '[2.501,2.501,"8x64:64",9]'
      test "$before" = "$(state)"
      head -c 5000 "$out"/*.db >cut.db
      refused 'is damaged' import cut.db)sh");
}

TEST_F(WholeProfile, AFolderWithNothingToReadSaysWhatToDo) {
  save("level0_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", "a,N/A,N/A,5,N/A,N/A,N/A\n");
  expect_passes(R"sh(
      mkdir -p empty PROF_1/{host,device_0} a_ascend_pt/{FRAMEWORK,PROF_2} b_ascend_ms
      refused 'holds no profile' tune empty
      refused 'msprof --export=on' tune PROF_1
      refused 'torch_npu.profiler.profiler.analyse' tune a_ascend_pt
      refused 'mindspore.profiler' tune b_ascend_ms
      refused 'at level 1' tune level0_ascend_pt
      mkdir good
      mv step.csv good/kernel_details.csv
      tiletune import . 2>said
      test $(grep -c 'is left out' said) = 4)sh");
}

}  // namespace
}  // namespace tiletune::test
