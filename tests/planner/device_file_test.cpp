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
  EXPECT_EQ(device.clock_mhz, 1500);
  EXPECT_EQ(device.load.miss_ns, 250);
  EXPECT_FALSE(device.error);
  EXPECT_EQ(std::ranges::find(device.constants, "cores", &Constant::key)->basis, Basis::kAssumed);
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
