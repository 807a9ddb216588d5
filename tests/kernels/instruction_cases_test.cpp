// Conformance with the reference's instruction cases. They are compiled and run as a user's kernel,
// on both chip generations and with each of the host's instruction sets.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>

#include "kernels/emulator/values/numbers.h"
#include "readers/device_file.h"
#include "readers/npy.h"
#include "readers/spec/kernel_spec.h"
#include "tests/support/cases.h"
#include "tests/support/console.h"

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

constexpr std::size_t kMostBuffers = 8;

// A buffer in UB is filled from its argument, and copied back at the end.
std::string kernel_of_cases(const Json& cases) {
  std::string text = R"(#include "kernel_operator.h"
using namespace AscendC;
[[gnu::noinline]] void move(LocalTensor<uint8_t> ub, GM_ADDR gm, bool in) {
  for (uint32_t i = 0; i < ub.GetSize(); ++i) in ? void(ub(i) = gm[i]) : void(gm[i] = ub(i));
}
__global__ void k(GM_ADDR a0, GM_ADDR a1, GM_ADDR a2, GM_ADDR a3, GM_ADDR a4, GM_ADDR a5,
                  GM_ADDR a6, GM_ADDR a7, int which) {
)";
  for (int which = 0; const Json& spec : cases) {
    text += fmt::format("if (which == {}) {{\n", which++);
    std::string copies_back;
    for (std::int64_t id = 0, address = 0; const auto& [name, buffer] : spec["buffers"].items()) {
      const std::string type = buffer["type"];
      const std::int64_t size = buffer["size"];
      if (buffer["space"] == "ub") {
        text += fmt::format(
            "LocalTensor<{0}> {1}(TPosition::VECCALC, {2}, {3}); "
            "move({1}.ReinterpretCast<uint8_t>(), a{4}, true);\n",
            type, name, address, size, id);
        copies_back += fmt::format("move({}.ReinterpretCast<uint8_t>(), a{}, false);\n", name, id);
      } else {
        text += fmt::format("GlobalTensor<{0}> {1}; {1}.SetGlobalBuffer(({0}*)a{2});\n", type, name,
                            id);
      }
      address += round_up(size * size_bytes(type_of(buffer)), 32);
      ++id;
    }
    for (const Json& call : spec["calls"]) text += text_of(call) + " PipeBarrier<PIPE_ALL>();\n";
    text += copies_back + "}\n";
  }
  return text + "}\n";
}

std::vector<FileText> files_of_case(const Json& spec, int which, const ScratchFolder& folder) {
  std::vector<FileText> files;
  std::string arguments;
  for (std::size_t id = 0; id < kMostBuffers; ++id) {
    NpyArray array{{1}, {std::byte{}}};
    if (id < spec["buffers"].size()) {
      const Json& buffer = *std::next(spec["buffers"].begin(), static_cast<int>(id));
      array.bytes.clear();
      for (const Json& item : expand(buffer["data"]))
        std::copy_n(encode(type_of(buffer), item).begin(), size_bytes(type_of(buffer)),
                    std::back_inserter(array.bytes));
      array.shape = {std::ssize(array.bytes)};
    }
    files.push_back({folder / fmt::format("{}.npy", id), npy_bytes(array, DType::kU8)});
    arguments +=
        fmt::format("{{name: a{0}, role: inout, dtype: u8, shape: [{1}], file: {0}.npy}}, ", id,
                    array.shape[0]);
  }
  files.push_back(
      {folder / "k.yaml", fmt::format("{{kernel: k.cpp, entry: k, block_dim: 1, arguments: "
                                      "[{}{{name: which, role: scalar, value: {}}}]}}",
                                      arguments, which)});
  return files;
}

void check_buffer(const Json& spec, const std::string& name, std::span<const std::byte> bytes) {
  const DType type = type_of(spec["buffers"][name]);
  const std::vector<Json> expected = expand(spec["expect"][name]);
  ASSERT_EQ(expected.size() * size_bytes(type), bytes.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    Element got{};
    std::memcpy(got.data(), &bytes[i * size_bytes(type)], size_bytes(type));
    if (expected[i].is_null() || got == encode(type, expected[i])) continue;
    const auto value = static_cast<double>(emu::load_number(type, got.data()));
    const auto wanted =
        static_cast<double>(emu::load_number(type, encode(type, expected[i]).data()));
    if (expected[i] == "nan" && std::isnan(value)) continue;
    EXPECT_NEAR(value, wanted,
                spec.value("abs_tol", 0.0) + spec.value("rel_tol", 0.0) * std::abs(wanted))
        << name << " at " << i;
  }
}

void check_case(const Json& spec, const Subject& kernel) {
  Outcome outcome{kernel.baseline().candidate.value()};
  std::vector<Array> arrays = kernel.arrays();
  kernel.show(outcome, arrays);
  std::erase_if(arrays, std::mem_fn(&Array::is_input));
  std::vector<std::string> faults;
  for (const emu::Fault& fault : outcome.run.faults) {
    // Work buffers come back too, and what a call leaves in them is undefined.
    if (fault.code == emu::FaultCode::kUninit && fault.site.line == 0) continue;
    faults.push_back(name(fault.code) +
                     std::string(fault.severity == emu::Severity::kWarning ? " (W)" : ""));
  }
  if (spec.contains("fault")) {
    EXPECT_THAT(faults, testing::Contains(spec["fault"].get<std::string>()));
    return;
  }
  ASSERT_THAT(faults, testing::Each(testing::EndsWith("(W)"))) << outcome.verdict.failure;
  for (const std::string code : spec.value("warnings", Json::array()))
    EXPECT_THAT(faults, testing::Contains(code + " (W)"));
  for (std::size_t id = 0; const auto& [name, buffer] : spec["buffers"].items()) {
    if (spec["expect"].contains(name)) check_buffer(spec, name, arrays.at(id).elements);
    ++id;
  }
}

TEST(InstructionCases, AllPassAsAUsersKernel) {
  if (!has_shared_data()) GTEST_SKIP() << "no reference data";
  const Json cases = Json::parse(contents(kSharedData / "ascend/instruction-cases.json"))["cases"];
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  const ScratchFolder folder;
  write_atomically({{folder / "k.cpp", kernel_of_cases(cases)}});
  std::map<std::string, int> runs;
  for (int which = 0; const Json& spec : cases) {
    write_atomically(files_of_case(spec, which++, folder));
    for (const std::string arch : spec["arch"]) {
      Device device = builtin_device(arch == "v220" ? "ascend910b1" : "ascend310p3");
      device.saturate = spec.value("saturate", device.saturate);
      const auto kernel = read_kernel(folder / "k.yaml", {device, L2State::kCold, folder.path});

      for (const std::int64_t target : targets) {
        SCOPED_TRACE(
            fmt::format("{} on {} with {}", text_of(spec["id"]), arch, hwy::TargetName(target)));
        hwy::SetSupportedTargetsForTest(target);
        check_case(spec, *kernel);
      }
      ++runs[arch];
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_GT(runs["v220"], 0);
  std::cout << runs["v220"] << " cases on v220, " << runs["v200"] << " on v200\n";
}

}  // namespace
}  // namespace tiletune::test
