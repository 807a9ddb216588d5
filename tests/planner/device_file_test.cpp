#include "readers/device_file.h"

#include <gmock/gmock.h>

#include "base/errors.h"

namespace tiletune {
namespace {

TEST(DeviceFile, InheritsAllButTheMeasuredError) {
  const Device device = parse_device(
      "Name: mine\r\nEXTENDS: Ascend910B4\r\ncores: 20\r\nload: {measured: {miss_ns: 250}}\r\n",
      "d.yaml");
  EXPECT_EQ(device.cores, 20);
  EXPECT_EQ(device.clock_mhz, 1650);
  EXPECT_EQ(device.load.miss_ns, 250);
  EXPECT_FALSE(device.error);
  EXPECT_EQ(std::ranges::find(device.constants, "cores", &Constant::key)->basis, Basis::kAssumed);
}

TEST(DeviceFile, TakesTheVendorsNamesOrSaysWhatToGive) {
  for (const auto& [typed, name] : {std::pair{"910B3", "ascend910b3"},
                                    {"Ascend 910B2C", "ascend910b2"},
                                    {"Ascend310P3", "ascend310p3"},
                                    {"310B", "ascend310b4"},
                                    {"Ascend310B2", "ascend310b1"},
                                    {"Ascend910_9382", "ascend910c"},
                                    {"9382", "ascend910c"},
                                    {"Ascend950PR_9589", "ascend950pr"},
                                    {"910c", "ascend910c"}})
    EXPECT_EQ(builtin_device(typed).name, name);
  EXPECT_EQ(parse_device("{name: mine, extends: 910B3}", "d.yaml").cores, 40);
  for (const auto& [typed, advice] :
       {std::pair{"ascend910b", "ascend910b4 for 40"},
        {"Ascend950PR_9579", "extends: ascend950pr, cores: 56, memory: {tb_per_s: 1.4}}"},
        {"Ascend910_9372", "{name: ascend910_9372, extends: ascend910c, cores: 40}"}}) {
    EXPECT_THAT([typed = typed] { builtin_device(typed); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(advice)));
  }
}

TEST(DeviceFile, TheErrorOfRatiosIsOptionalAndAFittedErrorIsDropped) {
  const auto error = [](const std::string& figures) {
    return parse_device("{name: a, extends: 910b1, error_percent: {" + figures + "}}", "d").error;
  };
  EXPECT_EQ(error("mean: 10, worst: 50, ratio: 12")->usual_ratio_percent(), 12);
  EXPECT_NEAR(error("mean: 10, worst: 50")->usual_ratio_percent(), 23, 1e-9);
  EXPECT_FALSE(error("mean: 2.9, worst: 14.5"));
  for (const char* bad :
       {"mean: 10, ratio: 12", "mean: 1, worst: 5, ratio: 0", "mean: 1, worst: 5, rate: 3"})
    EXPECT_THROW(error(bad), InputError) << bad;
}

TEST(DeviceFile, NamesTheFileTheKeyAndTheCause) {
  const std::string start = "name: mine\nextends: ascend910b1\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "d.yaml: it holds no keys"},
           {"name: mine\n", "d.yaml: cores: it is missing"},
           {"name: [", "not valid YAML"},
           {start + "cores: 0", "d.yaml: cores: 0 is out of range"},
           {start + "cores: 4\nCores: 8", "d.yaml: cores: it is given twice"},
           {start + "clock_mhz: 1,8", "d.yaml: clock_mhz: '1,8' is not a number"},
           {start + "sync: {flag_cycles: 0}", "d.yaml: sync.flag_cycles: 0 is out of range"},
           {start + "sync: {flag_cycle: 3}", "Did you mean 'sync.flag_cycles'?"},
           {start + "sync: &a {b: *a}", "no single value"}}) {
    EXPECT_THAT([&text = text] { parse_device(text, "d.yaml"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace tiletune
