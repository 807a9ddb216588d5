// A fixture whose tests run once for each SIMD target that is compiled and that the host has.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace tiletune::test {

class OnEveryTarget : public testing::TestWithParam<std::int64_t> {
 public:
  static auto targets() { return testing::ValuesIn(hwy::SupportedAndGeneratedTargets()); }
  static std::string name_of(const testing::TestParamInfo<std::int64_t>& info) {
    return hwy::TargetName(info.param);
  }

 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace tiletune::test
