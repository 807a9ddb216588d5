#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/support/schema.h"

namespace tiletune::test {
namespace {

Json answer_for_file(const std::string& line, const std::string& text) {
  const ScratchFolder folder;
  write_atomically({{folder / "file", text}});
  return json_of(line + ' ' + (folder / "file"));
}

TEST(Workloads, DuplicatesMergeBadRowsAreListedAndEachKindGetsItsDevice) {
  const Json report =
      answer_for_file("tune --device mali-g78 --device ascend910b4", R"(op,shape,dtype,attrs,count
mean,9x70,f16,,2
matmul,9x70,f16,,1
reshape,9x70,f16,to=630,1
mean,0x70,f16,,1
Mean,9x70,FP16,,98
)");
  EXPECT_EQ(schema_errors("report", report), "");
  const Json& results = report["results"];
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0]["problem"]["count"], 100);
  EXPECT_EQ(results[0]["device"], "ascend910b4");
  EXPECT_EQ(results[1]["device"], "mali-g78");
  EXPECT_EQ(report["skipped"].size(), 2U);
}

TEST(Workloads, EveryWayOfSavingGivesTheSameProblems) {
  const Json clean = answer_for_file("import", "op,shape,dtype,count\nmean,9x70,f16,2\n");
  ASSERT_EQ(clean["problems"].size(), 1U);
  EXPECT_EQ(schema_errors("workload", clean), "");
  for (const char* text :
       {"\xEF\xBB\xBFMy model\r\n\r\nOp;Shape;DType;Count\r\n;;;\r\nmean;9x70;f16;2\r\n",
        "count\top\tshape\tdtype\n2.0\tmean\t9x70\tf16",
        "problems:\n- {op: mean, shape: [9, 70], dtype: f16, count: 2}\n",
        R"([{"op": "mean", "shape": "9x70", "dtype": "f16", "count": 2}])"})
    EXPECT_EQ(answer_for_file("import", text), clean) << text;
}

TEST(Workloads, AProfilesTimeStandsBesideTheEstimate) {
  const Json report = answer_for_file(
      "tune --groups 4",
      R"csv(Op Name,OP Type,Task Type,Task Duration(us),Input Shapes,Input Data Types,Input Formats,Output Shapes
a,GroupNorm,AI_VECTOR_CORE,10,"""2,16,8,8;16;16""",FLOAT16;FLOAT16;FLOAT16,ND;ND;ND,"""2,16,8,8"""
b,GroupNorm,AI_VECTOR_CORE,14,"""2,16,8,8;16;16""",FLOAT16;FLOAT16;FLOAT16,ND;ND;ND,"""2,16,8,8"""
)csv");
  const Json& problem = report["results"].at(0)["problem"];
  EXPECT_EQ(problem["count"], 2);
  EXPECT_EQ(problem["profile_us"], 12);
  EXPECT_EQ(problem["attrs"]["groups"], 4);
}

TEST(Workloads, AProfileWithoutDurationsSaysSo) {
  const Json report = answer_for_file("tune",
                                      "Op Name,OP Type,Time,Input Shapes,Input Data Types\n"
                                      "a,Square,10,64,FLOAT16\n");
  EXPECT_EQ(report["results"].size(), 1U);
  EXPECT_THAT(report["skipped"].dump(), testing::HasSubstr("no column is named Task Duration"));
}

TEST(Workloads, AProfilesRowOfTotalsIsListedByItsNumber) {
  const Json workload =
      answer_for_file("import",
                      "Op Name,OP Type,Task Duration(us),Input Shapes,Input Data Types\n"
                      "a,Square,10,64,FLOAT16\n"
                      "Total,,10,,\n");
  EXPECT_EQ(workload["problems"].size(), 1U);
  EXPECT_THAT(workload["skipped"].dump(), testing::ContainsRegex("row 3.*it names no op type"));
}

TEST(Workloads, EveryRowOfTheShippedLlamaTunes) {
  EXPECT_EQ(json_of("tune llama --top 1")["results"].size(), 17U);
}

TEST(Workloads, BenchdnnOptionsMultiply) {
  const Json workload = answer_for_file(
      "import", "--reset\n--sdt=f32,s8 --stag=abx:abx,axb:axb --axis=1\n2x3x4:2x5x4\n");
  EXPECT_EQ(workload["problems"].size(), 4U);
}

TEST(Conformance, EverySampleImportsOrSaysWhatToDo) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  for (const char* kind : {"benchdnn", "msprof"}) {
    for (const auto& file :
         std::filesystem::directory_iterator(kSharedData / "../samples" / kind)) {
      if (file.path().extension() == ".md") continue;
      const Finished done = command("import --format json " + file.path().string());
      if (file.path().stem().string().ends_with("no_shapes")) {
        EXPECT_THAT(done.err, testing::HasSubstr("Profile again"));
      } else {
        EXPECT_FALSE(Json::parse(done.out)["problems"].empty()) << file.path();
      }
    }
  }
}

}  // namespace
}  // namespace tiletune::test
