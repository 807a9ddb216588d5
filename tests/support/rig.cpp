#include "tests/support/rig.h"

namespace tiletune::test {

std::uint8_t* Rig::allocate(std::int64_t bytes, bool writable) {
  contents_.emplace_back();
  if (launch.depth == emu::Depth::kValues)
    contents_.back() = std::make_unique<emu::StoredContents>(std::vector<std::byte>(bytes));
  return memory_.allocate(fmt::format("tensor {}", contents_.size()), bytes, writable,
                          contents_.back().get());
}

emu::RunResult Rig::run(std::function<void()> kernel) {
  launch.device = &device;
  launch.memory = &memory_;
  launch.kernel = std::move(kernel);
  return emu::this_threads_chip().run(launch);
}

std::vector<std::string> Rig::faults(std::function<void()> kernel) {
  std::vector<std::string> codes;
  for (const emu::Fault& fault : run(std::move(kernel)).faults) {
    codes.push_back(fmt::format("{}{}", name(fault.code),
                                fault.severity == emu::Severity::kWarning ? " (W)" : ""));
  }
  return codes;
}

}  // namespace tiletune::test
