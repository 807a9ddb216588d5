// Ranges, ties, and which error a report quotes.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <array>
#include <cctype>

#include "base/files.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tuner/insight/ties.h"

namespace tiletune::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Certainty : public testing::Test {
 protected:
  [[nodiscard]] std::string on_chip(const std::string& line, const std::string& error) const {
    write_atomically(
        {{folder / "chip.yaml", fmt::format("name: chip\nextends: ascend910b1\n{}",
                                            error.empty() ? "" : "error_percent: " + error)}});
    return line + " --device " + folder / "chip.yaml";
  }

  // With its lines joined again.
  static std::string said(const std::string& line) {
    std::string text;
    for (const char c : command(line).out) {
      if (std::isspace(c) == 0 || !text.ends_with(' ')) text += std::isspace(c) == 0 ? c : ' ';
    }
    return text;
  }

  ScratchFolder folder;
  const std::string tune = "tune layernorm --shape 512x640 --dtype f16";
};

TEST_F(Certainty, AnErrorOfFewTimesSaysHowMany) {
  const std::string add = "tune add --shape 64:64 --dtype f16";
  const Json device = json_of(on_chip(add, "{mean: 11, worst: 60, few_times: 7}"))["device"];
  EXPECT_THAT(device["accuracy"].get<std::string>(), HasSubstr("only 7 such times"));
  EXPECT_EQ(device["error_percent"]["few_times"], 7);
  EXPECT_THAT(said(on_chip(add, "{mean: 11, worst: 60}")), Not(HasSubstr("such times")));
}

TEST_F(Certainty, ASpeedupHasTheRangeOfTheHeldOutRatios) {
  const std::string line = on_chip(tune, "{mean: 11, worst: 60, ratio: 1}");
  const Json report = json_of(line);
  const Json& best = report["results"][0]["best"];
  const double gain = best["speedup"];
  EXPECT_EQ(report["device"]["error_percent"]["mean"], 11);
  EXPECT_NEAR(best["speedup_range"][0], gain / 1.01, 1e-3);
  EXPECT_NEAR(best["speedup_range"][1], gain * 1.01, 1e-3);
  EXPECT_NEAR(report["totals"][0]["speedup_range"][0], gain / 1.01, 1e-3);
  EXPECT_EQ(report["results"][0]["stock"]["speedup_range"], Json({1, 1}));
  const std::string text = said(line);
  EXPECT_THAT(text, HasSubstr(fmt::format("{:.2f}-", best["speedup_range"][0].get<double>())));
  EXPECT_THAT(
      text,
      HasSubstr("held-out error, on measured times that the model was not fitted to, is 11.0%"));
  EXPECT_THAT(text, Not(HasSubstr("no faster")));
}

TEST_F(Certainty, ARangeThatIncludesOneIsSaidToAndTiesStock) {
  const char* wide = "{mean: 11, worst: 60, ratio: 5000}";
  EXPECT_THAT(said(on_chip(tune, wide)),
              testing::AllOf(HasSubstr("may be no faster than stock"), HasSubstr("stock ~")));
  write_atomically({{folder / "w.yaml",
                     "problems:\n- {op: mean, shape: 64x49, dtype: f32}\n- {op: layernorm, shape: "
                     "512x640, dtype: f16}"}});
  EXPECT_THAT(said(on_chip("tune " + folder / "w.yaml", wide)),
              HasSubstr("The whole may be no faster than stock"));
}

TEST_F(Certainty, ADeviceWithoutHeldOutDataSaysSoAndGivesNoRange) {
  EXPECT_THAT(json_of(on_chip(tune, "")).dump(), Not(HasSubstr("speedup_range")));
  EXPECT_THAT(said(on_chip(tune, "")), HasSubstr("no held-out data"));
  EXPECT_THAT(said("tune concat --shape 8x8:8x8 --dtype f32 --attr axis=0"),
              HasSubstr("no held-out data"));
}

TEST_F(Certainty, AFittedErrorOfTheFirstReleaseIsKeptButNotQuoted) {
  Json old =
      parse_document(contents(kSourceDir / "tests/results/first_release/out/report.json"), "");
  const Json fitted{{"mean", 2.9}, {"worst", 14.5}};
  old["devices"][0].update(
      {{"error_percent", fitted}, {"calibrated", true}, {"accuracy", "It errs by 2.9%."}});
  write_atomically({{folder / "old.json", old.dump()}});
  const Json device = json_of("merge " + folder / "old.json")["device"];
  EXPECT_EQ(device["error_percent"], nullptr);
  EXPECT_EQ(device["fitted_error_percent"], fitted);
  EXPECT_THAT(said("merge " + folder / "old.json"),
              testing::AllOf(HasSubstr("no held-out data"), Not(HasSubstr("2.9%"))));
}

// Both get made-up times 3% apart. A launch's cost moves them alike only if their cores are alike.
TEST(Ties, WithinOneScheduleASmallGapIsATieOnlyIfACostCanCloseIt) {
  Case test({"add", "49152:49152", "f32"});
  test.device.error = {11, 60, 40};
  const auto subject = test.subject();
  const auto on = [&](std::int64_t cores, double time_us) {
    Outcome outcome = subject->time(test.listed({{"cores", cores}}).candidates.at(0));
    outcome.run.time_us = time_us;
    return outcome;
  };
  const Outcome winner = on(48, 100);
  const auto cause = [&](const Outcome& other) {
    return tie_cause(test.device, winner, other, false,
                     flips(*subject, winner, std::array{&other}));
  };
  Outcome twin = winner;
  twin.candidate.knobs.set("another", 1);
  twin.run.time_us = 101;
  EXPECT_EQ(cause(twin), "noise");
  twin.run.time_us = 103;
  EXPECT_EQ(cause(twin), "");
  EXPECT_EQ(cause(on(1, 103)), "launch");
  EXPECT_EQ(cause(on(1, 150)), "");
  EXPECT_EQ(tie_cause(test.device, winner, twin, true, {}), "model_error");
}

}  // namespace
}  // namespace tiletune::test
