#include "readers/project/project_text.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "readers/device_file.h"
#include "readers/project/arrays.h"
#include "readers/project/attributes.h"
#include "readers/project/names.h"

namespace tiletune::project {
namespace {

struct Named {
  std::string name;  // empty if it was given without
  std::string value;
};

Named split_name(std::string_view text, std::string_view flag,
                 const std::vector<std::string>& names) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return {"", std::string(trim(text))};
  return {name_among(text.substr(0, equals), flag, names),
          std::string(trim(text.substr(equals + 1)))};
}

// An output with the name of an input is that input.
std::vector<std::string> port_names(const framework::Definition& op) {
  std::vector<std::string> names;
  for (const auto* side : {&op.inputs, &op.outputs}) {
    for (const framework::Port& port : *side) {
      if (std::ranges::count(names, port.name) == 0) names.push_back(port.name);
    }
  }
  return names;
}

bool is_list(const framework::Definition& op, const std::string& name) {
  const auto is_it = [&](const framework::Port& port) {
    return port.name == name && port.presence == framework::Presence::kList;
  };
  return std::ranges::any_of(op.inputs, is_it) || std::ranges::any_of(op.outputs, is_it);
}

// Values without a name go to those ports, in order, that no other value names. A ':' separates the
// values of ports, except the shapes of one list.
std::map<std::string, std::string> by_port(const framework::Definition& op,
                                           const std::vector<std::string>& texts,
                                           std::string_view flag) {
  const std::vector<std::string> names = port_names(op);
  std::map<std::string, std::string> values;
  std::vector<std::string> nameless;
  for (const std::string& text : texts) {
    const auto [name, value] = split_name(text, flag, names);
    if (name.empty())
      nameless.push_back(value);
    else if (!values.emplace(name, value).second)
      throw InputError(flag, name + " is given twice", "Give it once");
  }
  auto next = names.begin();
  for (std::string_view rest : nameless) {
    for (bool goes_on = true; goes_on;) {
      next = std::find_if(next, names.end(),
                          [&](const std::string& name) { return !values.contains(name); });
      if (next == names.end())
        throw InputError(
            flag, fmt::format("there are more than the {} tensors of {}", names.size(), op.name),
            fmt::format("Give at most one for each of {}", fmt::join(names, ", ")));
      const std::size_t end =
          flag == "--shape" && is_list(op, *next) ? std::string_view::npos : rest.find(':');
      values[*next] = rest.substr(0, end);
      goes_on = end != std::string_view::npos;
      rest.remove_prefix(goes_on ? end + 1 : 0);
    }
  }
  return values;
}

const GraphType* read_type(std::string_view text) {
  if (const GraphType* type = graph_type_named(text)) return type;
  throw InputError(
      "--dtype", fmt::format("'{}' is no type that is emulated", text),
      "Choose from: f16, bf16, f32, f64, i8 to i64, u8 to u64, bool, int4, complex32, complex64");
}

}  // namespace

std::shared_ptr<const Project> open_project(Setting setting) {
  std::vector<SharedDevice> usual;
  for (const char* name : {"ascend910b1", "ascend310p3", "ascend310b4"}) {
    if (!setting.device) usual.push_back(std::make_shared<Device>(builtin_device(name)));
  }
  try {
    return std::make_shared<Project>(setting, usual);
  } catch (const NeedsRegisters&) {
    if (setting.device) throw;
  }
  setting.device = std::make_shared<Device>(builtin_device("ascend950pr"));
  return std::make_shared<Project>(std::move(setting), usual);
}

Request read_request(const framework::Definition& op, const CallText& text) {
  Request request{.attributes = read_attributes(op, text.attrs)};
  for (const auto& [name, value] : by_port(op, text.shapes, "--shape")) {
    request.shapes[name] = {};
    if (canonical(value) == "none") continue;
    for (const std::string_view one : split(value, ":"))
      request.shapes[name].push_back(
          canonical(one) == "scalar" || one == "[]" ? Shape() : parse_shapes(one, true)[0]);
    if (request.shapes[name].size() > 1 && !is_list(op, name))
      throw InputError("--shape", name + " is no list of tensors", "Give it one shape");
  }
  for (const auto& [name, value] : by_port(op, text.dtypes, "--dtype"))
    request.dtypes[name] = read_type(value);
  std::vector<std::string> zeroable{"workspace"};
  for (const framework::Port& port : op.outputs) zeroable.push_back(port.name);
  for (const std::string& name : text.zeroed)
    request.zeroed.insert(name_among(name, "--zeroed", zeroable));

  const std::vector<std::string> outputs(zeroable.begin() + 1, zeroable.end());
  for (const std::string& padding : text.paddings) {
    const auto [name, count] = split_name(padding, "--padding", outputs);
    if (name.empty() || is_list(op, name))
      throw InputError("--padding", fmt::format("'{}' names no single output", padding),
                       "Write NAME=COUNT");
    request.paddings[name] = parse_count(count, "--padding", INT32_MAX);
  }
  add_inputs_to(request, op, text.inputs);
  return request;
}

Call read_call(const Project& project, const CallText& text) {
  Call call = project.with_types(read_request(project.op(), text));
  read_input_files(text.inputs, call);
  project.infer_shapes(call);
  read_output_files(text.inputs, text.expected, call);
  return call;
}

}  // namespace tiletune::project
