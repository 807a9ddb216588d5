#include "tuner/sweep/starts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/errors.h"

namespace tiletune::check {
namespace {

using project::Combination;

constexpr std::size_t kMostCombinations = 8;

std::vector<std::string> names_of_ports(const framework::Definition& op) {
  std::vector<std::string> names;
  for (const auto* side : {&op.inputs, &op.outputs}) {
    for (const framework::Port& port : *side) names.push_back(port.name);
  }
  return names;
}

std::string usual_shape(const SharedProject& project, project::CallText text, L2State l2) {
  constexpr std::array kShapes{"8x2048", "16384", "6x16x256", "2x32x12x48"};
  const char* accepted = nullptr;
  for (const char* shape : kShapes) {
    text.shapes = {shape};
    try {
      const Status status = run_call(project, project::read_call(*project, text), {l2}).status;
      if (status == Status::kClean) return shape;
      if (status != Status::kRefused && accepted == nullptr) accepted = shape;
    } catch (const project::HostFailed&) {
      // InferShape wants another rank.
    } catch (const InputError&) {
      // If it is not for this shape alone, the caller meets it again.
    }
  }
  return accepted != nullptr ? accepted : kShapes[0];
}

Problem::Flags fewest_flags(const std::vector<std::string>& ports, const Combination& types,
                            std::vector<Combination> others) {
  Problem::Flags flags;
  std::set<std::string> named;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (types[i] == nullptr || !named.insert(ports[i]).second) continue;
    const auto differs = [&](const Combination& other) { return other[i] != types[i]; };
    if (std::erase_if(others, differs) != 0 || flags.empty())
      flags.emplace_back("--dtype", fmt::format("{}={}", ports[i], types[i]->name));
  }
  return flags;
}

// Each next one gives the most ports a type that they have not had.
std::vector<Combination> most_varied(const Combination& first, std::vector<Combination> rest) {
  std::vector<Combination> chosen{first};
  const auto novelty = [&](const Combination& types) {
    int news = 0;
    for (std::size_t i = 0; i < types.size(); ++i)
      news += std::ranges::none_of(chosen, [&](auto& old) { return old[i] == types[i]; }) ? 1 : 0;
    return news;
  };
  for (std::erase(rest, first); !rest.empty() && chosen.size() < kMostCombinations;
       std::erase(rest, chosen.back()))
    chosen.push_back(*std::ranges::max_element(rest, {}, novelty));
  return chosen;
}

}  // namespace

Starts starts_of(const SharedProject& project, project::CallText text, L2State l2) {
  Starts starts;
  if (text.shapes.empty() && project::read_request(project->op(), text).shapes.empty()) {
    text.shapes = {usual_shape(project, text, l2)};
    starts.warnings.push_back("there is no --shape, so the sweep sets out from " + text.shapes[0]);
  }
  const project::Call first = project::read_call(*project, text);
  const std::vector<std::string> ports = names_of_ports(project->op());
  Combination own;
  for (const std::string& port : ports) own.push_back(first.port_types.at(port));

  const std::vector<Combination> listed = project::combinations_of(project->op());
  std::vector<Combination> emulated;
  for (const Combination& types : listed) {
    if (std::ranges::count(types, nullptr) == 0 && std::ranges::count(emulated, types) == 0)
      emulated.push_back(types);
  }
  if (std::ranges::any_of(listed, [](auto& types) { return std::ranges::count(types, nullptr); }))
    starts.warnings.emplace_back("the OpDef's types that are not emulated are left out");
  if (emulated.size() > kMostCombinations) {
    starts.warnings.push_back(fmt::format(
        "each combination of types needs a build, so {} of the OpDef's {} are swept; --dtype "
        "names one that must be among them",
        kMostCombinations, emulated.size()));
  }

  for (const Combination& types : most_varied(own, emulated)) {
    Start start{{}, fewest_flags(ports, types, listed)};
    text.dtypes.clear();
    for (const auto& [flag, value] : start.dtype_flags) text.dtypes.push_back(value);
    try {
      if (types != own) text.expected.clear();
      start.call = project::read_call(*project, text);
    } catch (const std::runtime_error& error) {
      if (types == own) throw;
      give_up_if_late(Purpose::kProof);
      std::string why = error.what();
      if (why.ends_with('.')) why.pop_back();
      starts.warnings.push_back(
          fmt::format("{} is left out: {}", fmt::join(text.dtypes, " "), why));
      continue;
    }
    // Then InferDataType need not be asked for each shape.
    for (const auto& [port, type] : start.call.port_types) {
      if (type != nullptr) start.call.request.dtypes[port] = type;
    }
    starts.list.push_back(std::move(start));
  }
  return starts;
}

}  // namespace tiletune::check
