#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/support/schema.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;

TEST(Exports, OpenClKernelsBuildAndOclgrindFindsNothing) {
  const ScratchFolder folder;
  write_atomically({{folder / "copies.csv", R"(op,shape,dtype,attrs
concat,3x5x7:3x0x7:3x9x7,f16,axis=1
concat,2x24x3x3:2x9x3x3,f32,layout=aBcd16b;dst_dtype=bf16;scales=1.5:2
concat,2x5x3x3:2x8x3x3,i8,layout=abcd:acdb;dst_layout=aBcd8b;dst_dtype=f16
reshape,7x9x11,u8,to=63x11
reshape,6x70,f32,to=3x7x20;dst_padding=1:2:1:1
reshape,6x35,f16,to=2x7x15;src_padding=0:3:0:0
)"}});
  const Finished done = shell(folder.path, R"(
      tiletune tune copies.csv --out out
      tiletune export out --as opencl --out .
      cc -Wall -Werror host.c -lOpenCL -o host
      ./host
      export OCLGRIND_BUILD_OPTIONS='-Dalways_inline=noinline'
      oclgrind --data-races --uniform-writes --check-api --log findings ./host
      oclgrind --data-races --log more tiletune measure out --runs 1 --out measured)");
  ASSERT_EQ(done.code, 0) << done.err;
  EXPECT_EQ(contents(folder / "findings") + contents(folder / "more"), "");
  EXPECT_THAT(contents(folder / "measured/report.json"),
              testing::AllOf(HasSubstr("Oclgrind"), testing::Not(HasSubstr("was not timed"))));
  EXPECT_EQ(Json::parse(contents(folder / "launches.json")).dump().find("intel"),
            std::string::npos);
  EXPECT_THAT(contents(folder / "onednn_options.txt"), HasSubstr("-DITER_DIM_CHUNK="));
  EXPECT_THAT(contents(folder / "acl_tuner.csv"), HasSubstr("reshape___store"));
}

TEST(Exports, ADropInGroupNormTilingHasTheVendorsBytes) {
  const ScratchFolder folder;
  write_atomically({{folder / "size.cpp", R"(#include "tiletune_tuned.h"
int main() {
  using namespace tiletune::tuned::groupnorm;
  const int64_t shape[] = {2, 16, 8, 8};
  const auto answer = lookup(make_dims(shape, 4, 2, 4), 48, 196608, kDropInCall);
  static_assert(sizeof answer.tiling.api == 120, "");
  const uint32_t* words = reinterpret_cast<const uint32_t*>(&answer.tiling.api);
  return !(answer.found && words[0] == 2 && words[1] == 16 && words[2] == 64 && words[3] == 4);
}
)"}});
  const Finished done = shell(folder.path, R"(
      tiletune tune groupnorm --shape 2x16x8x8 --dtype f16 --groups 4 --scope call --out out
      tiletune export out --as header --out .
      c++ -std=c++11 size.cpp -o size
      ./size)");
  EXPECT_EQ(done.code, 0) << done.err;
}

TEST(Exports, NamesStayTextAndDocumentsFitTheirSchemas) {
  const ScratchFolder folder;
  const std::string name = "a\"b */ </script> \\\n#error ?\?/";
  write_atomically({{folder / "chip.yaml", "extends: ascend910b2\nname: " + Json(name).dump()}});
  const Finished done = shell(folder.path, R"(
      tiletune tune mean --shape 9x70 --dtype f16 --device chip.yaml --out out
      for form in project header ascendc json yaml t4 html; do tiletune export out --as $form --out .; done
      c++ -std=c++11 -Wall -Werror -fsyntax-only -x c++ tiletune_tuned.h)");
  ASSERT_EQ(done.code, 0) << done.err;
  const Json tuned = Json::parse(contents(folder / "tuned.json"));
  EXPECT_EQ(tuned["device"]["name"], name);
  EXPECT_EQ(yaml_as_json(contents(folder / "tuned.yaml")), tuned);
  EXPECT_EQ(schema_errors("tuned", tuned), "");
  EXPECT_THAT(contents(folder / "report.html"), testing::Not(HasSubstr("*/ </script>")));
  const Json t4 = Json::parse(contents(folder / "t4.json"));
  EXPECT_EQ(t4["metadata"]["device"], name);
  if (has_shared_data()) {
    EXPECT_EQ(schema_errors(kSharedData / "../samples/schemas/T4-results-schema", t4), "");
  }
}

TEST(Exports, AnUnverifiedEntryIsRefused) {
  const ScratchFolder folder;
  Json report = json_of("tune mean --shape 9x70 --dtype f16");
  report["results"][0]["best"]["verified"] = "no";
  write_atomically({{folder / "report.json", report.dump()}});
  for (const char* form : {"project", "header", "ascendc", "json", "yaml", "t4"}) {
    const Finished done =
        command(fmt::format("export {0} --as {1} --out {0}/out", folder.path.string(), form));
    EXPECT_EQ(done.code, 2);
    EXPECT_THAT(done.err, HasSubstr("verified"));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

}  // namespace
}  // namespace tiletune::test
