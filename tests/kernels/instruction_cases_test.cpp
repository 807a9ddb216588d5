// Conformance with the reference's tier 1 instruction cases, on both chip generations.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "kernels/emulator/numbers.h"
#include "tests/kernels/case_programs.h"
#include "tests/kernels/every_target.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"
#include "tests/support/rig.h"

namespace tiletune::test {
namespace {

using Element = std::array<std::byte, 8>;

DType type_of(const Json& buffer) {
  std::string type = buffer["type"];
  if (type.ends_with("_t")) type.resize(type.size() - 2);
  return parse_dtype(type);
}

Element encode(DType type, const Json& item) {
  Element bytes{};
  const std::string text = item.is_string() ? item.get<std::string>() : "";
  if (text.starts_with("0x")) return std::bit_cast<Element>(std::stoull(text, nullptr, 16));
  emu::store_number(type, text.empty() ? item.get<double>() : std::stod(text), {}, bytes.data());
  return bytes;
}

std::vector<Json> expand(const Json& list) {
  std::vector<Json> items;
  for (const Json& item : list) {
    if (!item.is_object()) items.push_back(item);
    for (int i = 0; item.is_object() && i < item["n"]; ++i) {
      items.push_back(item.contains("v")
                          ? item["v"]
                          : Json(item["from"].get<double>() + i * item["step"].get<double>()));
    }
  }
  return items;
}

class CaseRun {
 public:
  CaseRun(const Json& spec, const std::string& arch)
      : spec_(spec), rig_(arch == "v220" ? "ascend910b1" : "ascend310p3") {
    rig_.device.saturate = spec.value("saturate", rig_.device.saturate);
    std::uint32_t address = 0;
    for (const auto& [name, buffer] : spec["buffers"].items()) {
      const std::uint32_t bytes = buffer["size"].get<std::uint32_t>() * size_bytes(type_of(buffer));
      tensors_.global[name] = rig_.global<std::uint8_t>(bytes);
      tensors_.local[name] = ub<std::uint8_t>(address, bytes);
      address += round_up(bytes, 32);
    }
  }

  void check(void (*program)(const NamedTensors&)) {
    const std::vector<std::string> faults = rig_.faults([&] {
      for (const auto& [name, buffer] : spec_["buffers"].items()) fill(name, buffer);
      program(tensors_);
      if (!spec_.contains("expect")) return;
      for (const auto& [name, values] : spec_["expect"].items()) compare(name, expand(values));
    });
    if (spec_.contains("fault")) {
      EXPECT_THAT(faults, testing::Contains(spec_["fault"].get<std::string>()));
    } else {
      EXPECT_THAT(faults, testing::Each(testing::EndsWith("(W)")));
    }
    for (const std::string code : spec_.value("warnings", Json::array())) {
      EXPECT_THAT(faults, testing::Contains(code + " (W)"));
    }
  }

 private:
  std::uint8_t& byte(const std::string& name, std::uint32_t at) {
    return spec_["buffers"][name]["space"] == "ub" ? tensors_.local[name](at)
                                                   : tensors_.global[name](at);
  }

  void fill(const std::string& name, const Json& buffer) {
    std::uint32_t at = 0;
    for (const Json& item : expand(buffer["data"])) {
      const Element element = encode(type_of(buffer), item);
      for (int i = 0; i < size_bytes(type_of(buffer)); ++i)
        byte(name, at++) = std::to_integer<std::uint8_t>(element[i]);
    }
    AscendC::DataCacheCleanAndInvalid<std::uint8_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>({});
  }

  void compare(const std::string& name, const std::vector<Json>& expected) {
    const DType type = type_of(spec_["buffers"][name]);
    ASSERT_EQ(expected.size(), spec_["buffers"][name]["size"]);
    std::uint32_t at = 0;
    for (const Json& item : expected) {
      Element got{};
      for (int i = 0; i < size_bytes(type); ++i) got[i] = std::byte{byte(name, at++)};
      if (item.is_null() || got == encode(type, item)) continue;
      const auto value = static_cast<double>(emu::load_number(type, got.data()));
      const auto wanted = static_cast<double>(emu::load_number(type, encode(type, item).data()));
      if (item == "nan" && std::isnan(value)) continue;
      EXPECT_NEAR(value, wanted,
                  spec_.value("abs_tol", 0.0) + spec_.value("rel_tol", 0.0) * std::abs(wanted))
          << name << " at byte " << at;
    }
  }

  const Json& spec_;
  Rig rig_;
  NamedTensors tensors_;
};

using InstructionCases = OnEveryTarget;
INSTANTIATE_TEST_SUITE_P(Conformance, InstructionCases, OnEveryTarget::targets(),
                         OnEveryTarget::name_of);

TEST_P(InstructionCases, AllOfTierOnePass) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  const Json document = Json::parse(contents(kSharedData / "ascend/instruction-cases.json"));
  const CasePrograms programs = case_programs();
  std::map<std::string, int> runs;
  for (const Json& spec : document["cases"]) {
    if (spec["tier"] != 1) continue;
    for (const std::string arch : spec["arch"]) {
      SCOPED_TRACE(spec["id"].get<std::string>() + " on " + arch);
      CaseRun(spec, arch).check(programs.at(spec["id"]));
      ++runs[arch];
    }
  }
  EXPECT_GT(runs["v220"], 0);
  std::cout << runs["v220"] << " cases on v220, " << runs["v200"] << " on v200\n";
}

}  // namespace
}  // namespace tiletune::test
