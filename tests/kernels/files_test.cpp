#include "base/files.h"

#include <gmock/gmock.h>

#include "base/errors.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/support/schema.h"

namespace tiletune::test {
namespace {

TEST(Files, AFailedWriteLeavesTheOldFilesAndNoOthers) {
  const ScratchFolder folder;
  write_atomically({{folder / "a", "old"}});
  make_folder(folder / "b");
  EXPECT_THROW(write_atomically({{folder / "a", "new"}, {folder / "b", "new"}}), InputError);
  EXPECT_EQ(contents(folder / "a"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 2);
}

TEST(Files, OneOverTheLimitIsRefusedUnread) {
  const ScratchFolder folder;
  write_atomically({{folder / "a", "12345"}});
  EXPECT_EQ(read_file(folder / "a", 5), "12345");
  EXPECT_THROW(read_file(folder / "a", 4), InputError);
}

TEST(Files, YamlKeepsTextAsText) {
  const Json document{
      {"words", {"no", "4096", "a: b # c", "\"\n"}}, {"eps", 1e-5}, {"none", nullptr}};
  EXPECT_EQ(yaml_as_json(as_yaml_text(document)), document);
  EXPECT_THAT(as_yaml_text(document), testing::HasSubstr("1.0e-05"));
}

}  // namespace
}  // namespace tiletune::test
