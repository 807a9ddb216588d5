// A file gives exactly the problem that it describes, or the reason why not.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;
using Readings = std::vector<std::pair<std::string, std::string>>;

Finished given_a_file(const std::string& line, const std::string& text) {
  const ScratchFolder folder;
  write_atomically({{folder / "file", text}});
  return command(fmt::format("{} {} --format json", line, folder / "file"));
}

// Each problem as "op shape dtype attrs xCOUNT (assumed)", or else the reasons, or else the error.
std::string reading_of(const std::string& text, const std::string& line = "import") {
  const Finished done = given_a_file(line, text);
  if (done.out.empty()) return "refused: " + done.err;
  const Json answer = Json::parse(done.out);
  std::string all;
  for (const Json& item : answer[answer.contains("results") ? "results" : "problems"]) {
    const Json problem = item.value("problem", item);
    const auto field = [&](const char* key) { return text_of(problem.value(key, Json())); };
    all += fmt::format("{} {} {} {} x{} ({})\n", field("op"), field("shape"), field("dtype"),
                       field("attrs"), field("count"), field("assumed"));
  }
  for (const Json& row : answer["skipped"]) all += "skipped: " + text_of(row["reason"]) + '\n';
  return all;
}

void expect_readings(const Readings& readings, const std::string& line = "import") {
  for (const auto& [text, reading] : readings)
    EXPECT_THAT(reading_of(text, line), HasSubstr(reading)) << text;
}

// The row is "type|input shapes|input types|output shapes", and then maybe "|formats|output types".
std::string profile_of(const std::string& row, const std::string& name = "n",
                       const std::string& unit = "AI_VECTOR_CORE") {
  return fmt::format(
      "Name|Accelerator Core|Duration(us)|Type|Input Shapes|Input Data Types|Output Shapes|"
      "Input Formats|Output Data Types\n{}|{}|5|{}\n",
      name, unit, row);
}

void expect_profile_readings(const Readings& readings) {
  for (const auto& [row, reading] : readings) {
    const std::string got = reading_of(profile_of(row));
    EXPECT_THAT(got, HasSubstr(reading)) << row;
    EXPECT_EQ(std::ranges::count(got, '\n'), 1) << got;
  }
}

TEST(Misreads, AColumnNamedAfterAnAttributeIsUsed) {
  expect_readings(
      {{"op,shape,dtype,Axis\nsoftmax,8x16x32,f16,1.0\n", "softmax 8x16x32 f16 axis=1 "},
       {"op,shape,dtype,epsilon,groups\nrmsnorm,8x64,f16,0.5,-\n", "eps=0.5"},
       {"op,shape,dtype,groups,eps\ngroupnorm,2x8x4,f16,4.0,\n", "groups=4 eps=1e-05"},
       {"op;shape;dtype;eps\nrmsnorm;8x64;f16;2,5E-01\n", "eps=0.25"},
       {"op,shape,dtype,axis\nsoftmax,8x8x64,f16,(1)\n", "a list or a negative number"},
       {"op,shape,dtype,Dst DType\nconcat,2x8:2x8,f16,f32\n", "dst_dtype=f32"},
       {"- {op: mean, shape: 2x8x4, dtype: f16, axes: [1, 2]}", "axes=1:2"},
       {"op,shape,dtype,groups\nmean,8x64,f16,4\ngroupnorm,2x8x4,f16,4\n",
        "skipped: attribute 'groups'"},
       {"op,shape,dtype,Size,count\nmean,8x64,f16,large,2\n", " x2 ()"}},
      "tune --no-cache --top 1");
  expect_readings({{"op,shape,dtype,attrs,axis\nsoftmax,8x16,f16,axis=0,1\n", "both 0 and 1"}});
}

TEST(Misreads, AnUnknownColumnStopsARowThatItCouldChangeAndIsNamedOtherwise) {
  for (const std::string column : {"n_groups", "gruops", "Group", "device", "out dtype"}) {
    EXPECT_THAT(reading_of(fmt::format("op,shape,dtype,{}\ngroupnorm,2x8x4,f16,4\n", column)),
                testing::StartsWith("skipped: column '" + column + "'"));
  }
  const std::string remarked = "op,shape,dtype,Remark\nmean,8x64,f16,slow\nTotal,,,\n";
  EXPECT_EQ(reading_of(remarked), "mean 8x64 f16  x1 ()\n");
  EXPECT_THAT(given_a_file("import", remarked).err, HasSubstr("column 'Remark' is not used"));
}

TEST(Misreads, TheMessageNamesTheFieldThatIsWrong) {
  expect_readings(
      {{"- {op: mean, dtype: f32}", "skipped: shape: it is missing. Give one such as"},
       {"op,shape,dtype\nmean,8x64,\n", "skipped: dtype: it is missing"},
       {"op,shape,type\nmean,8x64,f16\n", "file: column 'dtype': the header lacks it"},
       {"op,shape,dtype\n#N/A,8x64,f16\n", "'#N/A' is unknown"},
       {"op,shape,dtype\n", "file: it lists no problem"},
       {"\n", "file: it is empty"},
       {"op,shape,dtype,Stack Budget\nmean,8x64,f16,lots\n", "skipped: stack_budget: 'lots'"},
       {"Name,Type,Duration(us),Input Shapes\nn,Square,5,64\n", "column 'Input Data Types'"}},
      "tune --no-cache");
}

TEST(Misreads, WhatCouldMeanTwoThingsIsRefused) {
  expect_readings(
      {{"op;shape;dtype\nmean;4,096x768;f16\n", "extents or thousands"},
       {"op;shape;dtype\nmean;4,096;f16\n", "extents or thousands"},
       {"op;shape;dtype;count\nmean;8x64;f16;2.000\n", "count: '2.000'"},
       {"op;shape;dtype;stack_budget\nmean;8x64;f16;16.000\n", "'16.000' is not a size"},
       {R"([{"op": "mean", "shape": "8", "shape": "9", "dtype": "f16"}])",
        "'shape' is given twice"},
       {"- {op: mean, shape: 8, Shape: 9, dtype: f16}", "given twice"}},
      "tune --no-cache");
}

TEST(Misreads, CopyingAFileChangesNothing) {
  for (const char* text :
       {"```csv\nop,shape,dtype\nmean,8x64,f16\n```\n", "op,shape,dtype\rmean,8x64,f16\r",
        "```yaml\n- op:\xc2\xa0mean\n  shape: 8x64\n  dtype: f16\n```\n",
        "- op: mean\r  shape: 8x64\r  dtype: f16\r",
        "// mine\n[{\"op\": \"mean\",\n\"shape\": \"8x64\", \"dtype\": \"f16\", \"count\": 1.0}]"})
    EXPECT_EQ(reading_of(text), "mean 8x64 f16  x1 ()\n") << text;
}

TEST(Misreads, OnlyTimedCallsCountTowardsTheMeanTime) {
  const Finished done =
      given_a_file("import", "op;shape;dtype;profile_us\nmean;8;f16;2,5\nmean;8;f16;\n");
  EXPECT_EQ(Json::parse(done.out)["problems"][0]["profile_us"], 2.5);
}

TEST(Misreads, AFlagMakesNoScalarOfATensor) {
  EXPECT_EQ(reading_of(profile_of("Pow|8,64;8,64|FLOAT;FLOAT|8,64"), "import --attr exponent=3"),
            "power 8x64:8x64 f32  x1 ()\n");
}

TEST(Misreads, TwoDevicesOfOneNameAreRefused) {
  const ScratchFolder folder;
  write_atomically({{folder / "d.yaml", "name: ascend910b4\nextends: ascend910b4\ncores: 2\n"},
                    {folder / "two.yaml", "name: a\nextends: ascend910b4\n---\ncores: 2\n"}});
  const std::string workload = "op,shape,dtype\nmean,8x64,f16\n";
  EXPECT_THAT(reading_of(workload, "tune --device ascend910b4 --device " + folder / "d.yaml"),
              HasSubstr("another device is named ascend910b4"));
  EXPECT_THAT(reading_of(workload, "tune --device " + folder / "two.yaml"),
              HasSubstr("several YAML documents"));
}

TEST(Misreads, AReportWithItsKeysInAnotherOrderExports) {
  Json report = json_of("tune mean --shape 9x70 --dtype f16 --top 1");
  Json& knobs = report["results"][0]["best"]["knobs"];
  const Json cores = knobs["cores"];
  knobs.erase("cores");
  knobs["cores"] = cores;
  const ScratchFolder folder;
  EXPECT_EQ(given_a_file("export --as header --out " + folder / "out", report.dump()).code, 0);
}

TEST(Misreads, ANumberInQuotesInAReportIsNamed) {
  Json report = json_of("tune mean --shape 9x70 --dtype f16 --top 1");
  report["results"][0]["best"]["block_dim"] = "1";
  const ScratchFolder folder;
  EXPECT_THAT(given_a_file("export --as header --out " + folder / "out", report.dump()).err,
              HasSubstr("best: block_dim: \"1\" is text, not a number"));
}

TEST(Profiles, ANormKeepsItsStatisticsWhereAGradientMayReadThem) {
  const std::string forward = profile_of("RmsNorm|8,64;64|FLOAT;FLOAT|8,64;8,1|ND;ND|FLOAT;FLOAT");
  const std::string backward = "n|AI_VECTOR_CORE|5|ReluGrad|8;8|FLOAT;FLOAT|8|ND;ND|FLOAT\n";
  expect_readings({{forward, "rmsnorm 8x64 f32"},
                   {forward, "rstd is not read"},
                   {forward + backward, "rms_norm 8x64:64 f32"}});
}

TEST(Profiles, ARowIsImportedExactly) {
  expect_profile_readings(
      {{"LayerNormV4|4,16,32;2;16,32;16,32|FLOAT;INT32;FLOAT;FLOAT|4,16,32;4,1,1;4,1,1",
        "layernorm 4x16x32 f32 eps=1e-5 axis=-2"},
       {"LayerNorm|4,16,32;32;32|FLOAT;FLOAT;FLOAT|4,16,32;4,16,1",
        "layernorm 4x16x32 f32 eps=1e-5 axis=-1"},
       {"RmsNorm|4,16,32;1,1,32|DT_BF16;DT_BF16|4,16,32", "rmsnorm 4x16x32 bf16 eps=1e-6 axis=-1"},
       {"GroupNorm|2,16,8;16;16|FLOAT;FLOAT;FLOAT|2,16,8;8;8", "eps=1e-5 groups=4 x1 (eps)"},
       {"ReduceMeanD|4,16,32|FLOAT|4,32", "axes=1 x1 ()"},
       {"ReduceMeanD|4,16,32|FLOAT|32", "axes=0:1 x1 ()"},
       {"ReduceMeanD|4,1,32|FLOAT|", "skipped: Output Shapes"},
       {"ReduceMeanD|4,1,32|FLOAT||ND|FLOAT", "axes=0:1:2 x1 ()"},
       {"ReduceMean|4,16,32;1|FLOAT;INT64|1,16,32", "axes=0 keepdims=1 x1 ()"},
       {"ReduceMean|8,8;1|FLOAT;INT64|8", "axes=1 x1 (axes)"},
       {"Add|8,1;1,64|FLOAT;FLOAT|8,64|NCHW;ND", "add 8x1:1x64 f32"},
       {"Mul|8,64;64|FLOAT16;FLOAT|8,64|ND;ND|FLOAT", "mul 8x64:64 f16:f32"},
       {"ReduceMeanD|4,16,32|FLOAT|16", "4x16x32 f32 axes=0:2 x1 ()"},
       {"RmsNorm|8,64;64|FLOAT16;FLOAT|8,64", "rms_norm 8x64:64 f16:f32"},
       {"Pow|8,64;8,1|FLOAT;FLOAT|8,64", "pow 8x64:8x1 f32"},
       {"Muls|8,64|FLOAT|8,64", "mul 8x64 f32 scalar=1 x1 (scalar)"},
       {"Pows|8,64;|FLOAT16;FLOAT|8,64|ND;ND|FLOAT16", "power 8x64 f16 exponent=2 x1 (exponent)"},
       {"Pow|1;8,64|FLOAT;FLOAT|8,64", "power 8x64 f32 base=2 x1 (base)"},
       {"Square|8,64|FLOAT|8,64", "exponent=2 x1 ()"}});
  EXPECT_THAT(reading_of(profile_of("GroupNormSilu|2,16,8;16;16|FLOAT;FLOAT;FLOAT|2,16,8;2,4",
                                    "aclnnGroupNorm_GroupNormSilu_GroupNormSilu")),
              HasSubstr("groups=4"));
}

TEST(Profiles, ARowOfOtherWorkIsSkippedWithItsReason) {
  expect_profile_readings(
      {{"Add|8,64;8,64|FLOAT;FLOAT|8,32", "another size than its inputs give"},
       {"Add|8,64;8,64|FLOAT;FLOAT|8,64|ND;ND|INT8", "is i8, and ours would be f32"},
       {"Add|8,64;8,64|FLOAT;FLOAT|8,64;8,64", "more than 1 results"},
       {"Add|8;8|COMPLEX64;COMPLEX64|8", "no type COMPLEX64"},
       {"GroupNorm|2,8,8,8;8;8|FLOAT;FLOAT;FLOAT|2,8,8,8;2,4|NHWC;ND;ND", "channels"},
       {"Add|2,1,8,8,16;16|FLOAT;FLOAT|2,1,8,8,16|NC1HWC0;FRACTAL_Z", "skipped: Formats"},
       {"LayerNormV3|4,16,32;32;32|FLOAT;FLOAT;FLOAT|4,16,32;4,1,1|ND;ND;ND|FLOAT;FLOAT",
        "skipped: "},
       {"Power|8,64|FLOAT|8,64", "scales and shifts"},
       {"Add|8,64|FLOAT;FLOAT|8,64", "fewer than types"},
       {"Unheard|8,64|FLOAT|8,64", "no such op"}});
  EXPECT_THAT(reading_of(profile_of("Square|8|FLOAT|8", "n", "AI_CPU")), HasSubstr("AI CPU"));
}

TEST(Misreads, OneDnnFilesGiveOnlyTheConcatsThatTheyDescribe) {
  const auto log = [](const char* source, const char* attributes) {
    return fmt::format(
        "onednn_verbose,v1,primitive,exec,gpu,concat,simple:any,undef,src:f32::blocked:ab::f0 {} "
        "dst:f32::blocked:ab::f0,{},axis:1,2x8:2x8,0.5\r",
        source, attributes);
  };
  const std::string plain = log("src:f32::blocked:ab::f0", "attr-scratchpad:user");
  expect_readings({{plain + plain, "concat 2x8:2x8 f32 axis=1 layout=ab dst_layout=ab x2"},
                   {plain.substr(0, plain.size() - 6), "cut short"},
                   {log("src:f32::blocked:ab:16x1:f0", ""), "strides"},
                   {log("src:f16::blocked:ab::f0", ""), "mixed types"},
                   {log("src:f32::blocked:ab::f0", "attr-post-ops:sum"), "attr-post-ops:sum"}});
  EXPECT_EQ(reading_of("--attr-post-ops=relu 2x8:2x8 --reset -v1 --skip-impl=ref 2x4:2x4\n"
                       "--binary --reset 2x9:2x9"),
            "concat 2x4:2x4 f32 axis=1 layout=abx dst_layout=any x1 ()\n"
            "skipped: tiletune cannot follow the option --attr-post-ops. Remove it.\n"
            "skipped: only concat is read from a batch\n");
}

}  // namespace
}  // namespace tiletune::test
