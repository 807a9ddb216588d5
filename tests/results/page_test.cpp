// report.html, in a real browser.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "base/files.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

namespace tiletune::test {
namespace {

// A reader uses the page as a person would, and leaves what it saw in `seen`.
constexpr std::string_view kResultReader = R"js(
const stacks = () => all(".ranking td:nth-child(4)").map(cell => +cell.textContent.replace(/,/g, ""));
const seen = {heading: all("h1")[0].textContent, stacks: stacks()};
for (const key of ["ascending", "descending"]) {
  all(".ranking th")[3].click();
  seen[key] = stacks();
}
for (const part of [".pareto circle.best", ".pareto circle.stock", ".timeline path", ".ub-map rect.best",
                    ".rejections tbody tr", "[src], [href], img"]) seen[part] = all(part).length;
seen.broken = /NaN|undefined/.test(all("main")[0].innerHTML);
seen.ranks = all(".ranking td:first-child").map(cell => cell.textContent);
seen.cards = all(".cards")[0].textContent;
seen.warning = all(".warning")[0].textContent;
Object.assign(all("select")[0], {selectedIndex: 1}).dispatchEvent(new Event("change"));
seen.second = all("h2")[0].textContent;
)js";

constexpr std::string_view kOverviewReader = R"js(
const texts = selector => all(selector).map(node => node.textContent);
const seen = {headings: texts(".overview h2"), cards: texts(".overview .cards b"), gap: texts(".gaps td"),
              ops: texts(".ops td:first-child"), first: all(".problems tbody tr").length,
              markup: all("img").length, broken: /NaN|undefined/.test(all(".overview")[0].innerHTML)};
all("button").find(button => button.textContent === "Show all 21").click();
seen.expanded = all(".problems tbody tr").length;
all(".ops td button").find(button => button.textContent === "softmax").click();
seen.filtered = texts(".problems td:nth-child(2)");
all(".problems td button")[0].click();
seen.opened = texts("main h2")[0];
)js";

Json read_in_browser(const ScratchFolder& folder, std::string_view reader) {
  const std::string script = fmt::format(R"js(<script>
const all = selector => [...document.querySelectorAll(selector)];
{}
document.title = JSON.stringify(seen).replace(/[<>&]/g, c => "\\u00" + c.charCodeAt().toString(16));
</script>)js",
                                         reader);
  write_atomically({{folder / "read.html", contents(folder / "report.html") + script}});
  const std::string browser = fmt::format(
      "timeout 60 chromium --headless --disable-gpu --disable-background-networking "
      "--disable-component-update --no-first-run --user-data-dir=profile {} --dump-dom read.html "
      ">dom.html 2>browser.log",
      geteuid() == 0 ? "--no-sandbox" : "");
  EXPECT_EQ(shell(folder.path, browser).code, 0) << contents(folder / "browser.log");
  const std::string dom = contents(folder / "dom.html");
  const std::size_t start = dom.find("<title>") + 7;
  return Json::parse(dom.substr(start, dom.find("</title>") - start));
}

TEST(Page, DrawsTheReportSortsItAndKeepsNamesAsText) {
  const ScratchFolder folder;
  const std::string name = "</script><img src=x> & \"chip\"";
  write_atomically(
      {{folder / "chip.yaml",
        fmt::format(
            "extends: ascend910b1\nname: '{}'\nerror_percent: {{mean: 9, worst: 40, ratio: 900}}",
            name)}});
  const Json result =
      json_of(fmt::format("tune groupnorm --shape 2x64x64x64 --dtype f16 --groups 8 --stack-budget "
                          "128KiB,32 --device {} --out {}",
                          folder / "chip.yaml", folder / ""))["results"][0];
  const Json seen = read_in_browser(folder, kResultReader);

  EXPECT_EQ(seen["heading"], "tiletune on " + name);
  EXPECT_EQ(seen["[src], [href], img"], 0);
  EXPECT_EQ(seen["broken"], false);
  std::vector<int> stacks = seen["stacks"];
  EXPECT_EQ(stacks.at(0), result["best"]["stack_bytes"]);
  std::ranges::sort(stacks);
  EXPECT_EQ(seen["ascending"], stacks);
  std::ranges::reverse(stacks);
  EXPECT_EQ(seen["descending"], stacks);
  EXPECT_EQ(seen[".pareto circle.best"], result["pareto"].size());
  EXPECT_EQ(seen[".pareto circle.stock"], 1);
  EXPECT_EQ(seen[".timeline path"], 8);
  EXPECT_EQ(seen[".ub-map rect.best"], result["best"]["ub_map"].size());
  EXPECT_EQ(seen[".rejections tbody tr"], result["candidates"]["rejected"].size());
  EXPECT_THAT(seen["ranks"].get<std::vector<std::string>>(),
              testing::IsSupersetOf({"1", "stock ~"}));
  EXPECT_THAT(seen["cards"], testing::HasSubstr(fmt::format(
                                 "({:.2f}", result["best"]["speedup_range"][0].get<double>())));
  EXPECT_THAT(seen["warning"], testing::HasSubstr("may be no faster than stock"));
  EXPECT_THAT(seen["second"], testing::HasSubstr("stack budget 32 B"));
}

TEST(Page, LeadsWithTheOverviewOfAProfileAndOpensItsProblems) {
  const ScratchFolder folder;
  std::string profile =
      "Name,Type,Accelerator Core,Duration(us),Input Shapes,Input Data Types\n"
      "a,MatMul,AI_CORE,300,64,FLOAT\n"
      "b,</script><img src=x>,AI_VECTOR_CORE,19,64,FLOAT\n"
      "c,SoftmaxV2,AI_VECTOR_CORE,1,64,FLOAT\n";
  for (int size = 1; size <= 20; ++size)
    profile += fmt::format("d,Add,AI_VECTOR_CORE,4,{0};{0},FLOAT;FLOAT\n", size);
  write_atomically({{folder / "profile.csv", profile}});
  ASSERT_EQ(command(fmt::format("tune {} --out {}", folder / "profile.csv", folder / "")).code, 0);
  const Json seen = read_in_browser(folder, kOverviewReader);

  EXPECT_THAT(text_of(seen["headings"], "/"),
              testing::StartsWith("Where the time goes/What tuning would save/What to do first"));
  EXPECT_THAT(text_of(seen["cards"], "/"), testing::StartsWith("100 µs/81.0%/"));
  EXPECT_EQ(seen["ops"], Json({"add", "</script><img src=x>", "softmax"}));
  EXPECT_THAT(text_of(seen["gap"]), testing::ContainsRegex("19.0%.*no such op"));
  EXPECT_EQ(seen["markup"], 0);
  EXPECT_EQ(seen["broken"], false);
  EXPECT_EQ(seen["first"], 15);
  EXPECT_EQ(seen["expanded"], 21);
  EXPECT_EQ(seen["filtered"], Json::array({"64"}));
  EXPECT_THAT(seen["opened"], testing::StartsWith("softmax 64 f32"));
}

}  // namespace
}  // namespace tiletune::test
