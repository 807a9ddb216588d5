#include "base/document.h"

#include <gmock/gmock.h>

#include "base/errors.h"

namespace tiletune {
namespace {

TEST(Documents, LargeYamlIsReadBack) {
  const Json document{{"results", Json::array_t(33 << 10, std::string(1024, 'x'))}};
  EXPECT_TRUE(parse_document(as_yaml_text(document), "report.yaml") == document);
}

TEST(Documents, YamlKeepsTypesKeysAndAliases) {
  EXPECT_EQ(parse_document("---\n---\n1.50: &a [True, '2', 2, 2.5, ~, {}]\nb: *a\n", "f").dump(),
            R"({"1.50":[true,"2",2,2.5,null,{}],"b":[true,"2",2,2.5,null,{}]})");
}

TEST(Documents, RefuseWhatHasNoOneMeaning) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"a: 1\na: 2\n", "f: line 2: 'a' is given twice"},
           {"a: 1\n---\nb: 2\n", "several YAML documents"},
           {"a: &a [*a]\n", "nested"},
           {"{a: 1},\n", "neither JSON nor YAML"}}) {
    EXPECT_THAT([&text = text] { parse_document(text, "f"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace tiletune
