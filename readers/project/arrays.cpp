#include "readers/project/arrays.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "readers/npy.h"
#include "readers/project/attributes.h"
#include "readers/project/names.h"

namespace tiletune::project {
namespace {

struct GivenArray {
  std::string name;  // as typed
  std::string file;  // empty for a list
  std::vector<long double> values{};
};

std::optional<long double> number_in(std::string_view word) {
  if (canonical(word) == "true" || canonical(word) == "false") return canonical(word) == "true";
  if (const auto whole = to_integer(word)) return *whole;
  return real_in(word);
}

GivenArray given_in(std::string_view text, std::string_view flag) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError(flag, fmt::format("'{}' names no tensor", text),
                     fmt::format("Write NAME={}", text));
  GivenArray given{std::string(trim(text.substr(0, equals))), std::string(text.substr(equals + 1))};
  if (trim(given.file).empty())
    throw InputError(flag, given.name + " is given nothing", "Write NAME=FILE.npy");
  for (const std::string_view word : split(given.file, "[](),; ")) {
    if (word.empty()) continue;
    const std::optional<long double> number = number_in(word);
    if (!number || flag != "--input") return {given.name, given.file};
    given.values.push_back(*number);
  }
  if (!given.values.empty()) given.file.clear();
  return given;
}

struct Member {
  const framework::Port* port;
  std::string name;
  std::size_t index = 0;
};

// The tensors of a list xs are xs_0, xs_1 and so on.
Member member_named(std::string_view typed, const framework::Definition& op) {
  constexpr std::int64_t kMostMembers = 4096;
  std::vector<const framework::Port*> ports;
  std::vector<std::string> names;
  const std::int64_t index =
      std::clamp(to_integer(typed.substr(typed.rfind('_') + 1)).value_or(0), i64(0), kMostMembers);
  for (const auto* side : {&op.inputs, &op.outputs}) {
    for (const framework::Port& port : *side) {
      ports.push_back(&port);
      names.push_back(port.presence == framework::Presence::kList
                          ? fmt::format("{}_{}", port.name, index)
                          : port.name);
    }
  }
  const std::string& name = name_among(typed, "--input", names);
  const framework::Port* port = ports[find_name(name, names)];
  return {port, name, name == port->name ? 0 : static_cast<std::size_t>(index)};
}

const GraphType* type_of_file(const std::string& code) {
  if (code == "b1") return graph_type_named("bool");
  const auto bytes = code.size() == 2 ? to_integer(code.substr(1)) : std::nullopt;
  return bytes ? graph_type_named(fmt::format("{}{}", code[0], 8 * *bytes)) : nullptr;
}

void suggest_type(const framework::Definition& op, const std::string& port, const GraphType* type,
                  Request& request) {
  if (type != nullptr && request.dtypes.emplace(port, type).second && !offers_types(op, request))
    request.dtypes.erase(port);
}

Operand* operand_named(std::string_view typed, std::vector<Operand>& side) {
  std::vector<std::string> names;
  for (const Operand& operand : side) names.push_back(operand.name);
  const std::size_t index = find_name(typed, names);
  return index < side.size() ? &side[index] : nullptr;
}

std::vector<std::byte> elements_of(const GivenArray& given, const Operand& operand,
                                   const char* flag, Call& call) {
  call.data_files.push_back(resolved(given.file));
  call.data_flags.emplace_back(flag, operand.name + '=' + call.data_files.back().string());
  return read_npy(given.file, operand.name, operand.type->stored_as, operand.stored().shape);
}

InputError is_no_tensor(const GivenArray& given, std::string_view flag, const Call& call) {
  std::vector<std::string> names;
  for (const auto* side : {&call.outputs, &call.inputs}) {
    for (const Operand& operand : *side) names.push_back(operand.name);
  }
  return {flag, fmt::format("this call has no tensor '{}'", given.name),
          suggest(given.name, names)};
}

}  // namespace

void add_inputs_to(Request& request, const framework::Definition& op,
                   const std::vector<std::string>& texts) {
  std::set<std::string> named;
  std::map<std::string, std::map<std::size_t, Shape>> shapes;
  for (const std::string& text : texts) {
    const GivenArray given = given_in(text, "--input");
    const Member member = member_named(given.name, op);
    const std::string& port = member.port->name;
    if (!named.insert(member.name).second)
      throw InputError("--input", member.name + " is given twice", "Give it once");
    if (given.file.empty()) {
      request.values[member.name] = given.values;
      // One value fills an output, whatever InferShape says.
      if (given.values.size() > 1 ||
          std::ranges::count(op.inputs, port, &framework::Port::name) != 0)
        shapes[port][member.index] = {std::ssize(given.values)};
    } else if (!request.shapes.contains(port) || !request.dtypes.contains(port)) {
      const NpyKind kind = kind_of_npy(given.file);
      shapes[port][member.index] = kind.shape;
      suggest_type(op, port, type_of_file(kind.type), request);
    }
  }
  for (const auto& [port, members] : shapes) {
    if (request.shapes.contains(port)) continue;
    if (members.rbegin()->first + 1 != members.size())
      throw InputError("--shape", fmt::format("some tensors of {} have none", port),
                       fmt::format("Give all, as in --shape {}=8x16:4x16", port));
    for (const auto& [index, shape] : members) request.shapes[port].push_back(shape);
  }
}

void read_input_files(const std::vector<std::string>& inputs, Call& call) {
  for (const std::string& text : inputs) {
    const GivenArray given = given_in(text, "--input");
    Operand* input = operand_named(given.name, call.inputs);
    if (input == nullptr && operand_named(given.name, call.outputs) == nullptr)
      throw is_no_tensor(given, "--input", call);
    if (input == nullptr || given.file.empty()) continue;
    input->initial = elements_of(given, *input, "--input", call);
    input->is_guessed = false;
  }
}

void read_output_files(const std::vector<std::string>& inputs,
                       const std::vector<std::string>& expected, Call& call) {
  for (const std::string& text : inputs) {
    const GivenArray given = given_in(text, "--input");
    if (given.file.empty() || operand_named(given.name, call.inputs) != nullptr) continue;
    Operand& output = *operand_named(given.name, call.outputs);
    output.initial = elements_of(given, output, "--input", call);
  }
  for (const std::string& text : expected) {
    const GivenArray given = given_in(text, "--expect");
    // An op without outputs leaves its result in an input.
    Operand* result = operand_named(given.name, call.outputs);
    if (result == nullptr) result = operand_named(given.name, call.inputs);
    if (result == nullptr) throw is_no_tensor(given, "--expect", call);
    if (!result->expected.empty())
      throw InputError("--expect", result->name + " is given twice", "Give it once");
    result->expected = elements_of(given, *result, "--expect", call);
  }
}

}  // namespace tiletune::project
