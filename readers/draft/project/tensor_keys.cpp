#include "readers/draft/project/tensor_keys.h"

#include "kernels/emulator/values/numbers.h"
#include "kernels/project/launch/arguments.h"

namespace tiletune::draft {
namespace {

using Role = user::Argument::Role;

std::optional<std::string> file_for(const std::string& name, std::string_view flag,
                                    const project::Call& call) {
  for (const auto& [given, text] : call.data_flags) {
    if (given == flag && text.starts_with(name + '=')) return text.substr(name.size() + 1);
  }
  return std::nullopt;
}

Json as_number(emu::Number number, DType type) {
  return is_float(type) ? Json(static_cast<double>(number))
                        : Json(static_cast<std::int64_t>(number));
}

// An output that the framework fills beforehand is, to a spec, changed in place.
const char* role_of(const user::Argument& tensor) {
  if (tensor.role == Role::kInput) return "input";
  return tensor.role == Role::kOutput && tensor.initial.empty() ? "output" : "inout";
}

void add_values(const user::Argument& tensor, std::int64_t most_listed, Json& keys) {
  std::vector<emu::Number> values;
  for (std::size_t at = 0; at < tensor.initial.size(); at += size_bytes(tensor.dtype))
    values.push_back(emu::load_number(tensor.dtype, &tensor.initial[at]));
  const auto [least, most] = std::ranges::minmax(values);
  if (std::ssize(values) > most_listed || (least == most && values.size() > 1)) {
    keys["range"] = {as_number(least, tensor.dtype), as_number(most, tensor.dtype)};
    return;
  }
  for (const emu::Number value : values) keys["values"].push_back(as_number(value, tensor.dtype));
}

Json keys_of(const user::Argument& tensor, const project::Call& call, std::int64_t most_listed) {
  Json keys{{"dtype", name(tensor.dtype)}, {"shape", tensor.shape}};
  if (const auto file = file_for(tensor.name, "--input", call)) {
    keys["file"] = *file;
  } else if (!tensor.initial.empty()) {
    add_values(tensor, most_listed, keys);
  } else if (tensor.range && tensor.is_read()) {
    keys["range"] = {as_number(tensor.range->first, tensor.dtype),
                     as_number(tensor.range->second, tensor.dtype)};
  }
  if (const auto file = file_for(tensor.name, "--expect", call)) keys["expected"] = *file;
  if (tensor.zeroed && tensor.initial.empty()) keys["zeroed"] = true;
  if (tensor.padding != 0) keys["padding"] = tensor.padding;
  return keys;
}

}  // namespace

user::Spec bound_spec(const project::Project& project, project::Call call,
                      const framework::Answer& answer) {
  user::Spec spec = *project.kernel()->spec;
  project::bind_arguments(project.op(), project.device(), call, answer.clears_outputs, spec);
  return spec;
}

std::vector<Argument> arguments_of(const user::Spec& spec, std::int64_t workspace_bytes,
                                   const project::Call& call, std::int64_t most_listed) {
  std::vector<Argument> arguments;
  for (const user::Argument& one : spec.arguments) {
    if (one.is_member) break;
    std::string unique = one.name;
    while (std::ranges::count(arguments, unique, &Argument::name) != 0) unique += "_out";
    Json keys{{"name", unique}};
    if (one.is_tensor()) {
      keys["role"] = role_of(one);
      keys.update(keys_of(one, call, most_listed));
    } else if (one.is_list()) {
      keys["role"] = role_of(spec.arguments[one.members[0]]);
      keys["dtype"] = name(spec.arguments[one.members[0]].dtype);
      for (const std::size_t member : one.members)
        keys["list"].push_back(keys_of(spec.arguments[member], call, most_listed));
    } else if (one.is_workspace()) {
      keys.update({{"role", "workspace"}, {"bytes", workspace_bytes}});
      if (one.zeroed) keys["zeroed"] = true;
    } else if (one.role == Role::kTiling) {
      keys["role"] = "tiling";
    } else if (one.members.empty()) {
      keys["role"] = "absent";
    } else {
      keys.update({{"role", "alias"}, {"of", spec.arguments[one.members[0]].name}});
    }
    arguments.push_back(
        {keys, {}, one.is_guessed ? "the values are made up; give yours with --input" : ""});
  }
  return arguments;
}

}  // namespace tiletune::draft
