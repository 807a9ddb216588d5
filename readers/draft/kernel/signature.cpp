#include "readers/draft/kernel/signature.h"

#include <fmt/format.h>

#include "kernels/user/compile/builds.h"

namespace tiletune::draft {
namespace {

bool is_address(const user::Entry::Parameter& parameter) {
  return parameter.type.find('*') != std::string::npos ||
         parameter.type.find("GM_ADDR") != std::string::npos;
}

// As the outline has it, or else as far as the entry tells.
Function function_of(const Outline& outline, const user::Entry& entry) {
  for (const Function& function : outline.functions()) {
    if (function.name == entry.name && function.is_device &&
        function.parameters.size() == entry.parameters.size())
      return function;
  }
  Function plain{entry.name, "", {}, {}, {}, {}, true};
  for (const auto& [type, name] : entry.parameters) {
    const Outline words(type);
    plain.parameters.push_back({name, words.type_in({0, words.tokens().size()}), false, {}});
  }
  return plain;
}

}  // namespace

Signature::Signature(const user::Sources& sources, const Outline& outline, const user::Entry& entry,
                     const KernelSetting& setting)
    : sources_(sources),
      outline_(outline),
      entry_(entry),
      setting_(setting),
      function_(function_of(outline, entry)) {}

std::vector<std::string> Signature::template_arguments(const Values& values, Line& entry) const {
  std::vector<std::string> arguments;
  std::vector<std::string> guessed;
  for (const Parameter& parameter : function_.template_parameters) {
    std::string argument = values.template_argument(arguments.size());
    if (argument.empty() && !parameter.usual.empty()) break;
    if (argument.empty()) {
      guessed.push_back(parameter.name);
      argument = parameter.type == "typename" ? "half"
                 : parameter.type == "bool"   ? "false"
                                              : values.guessed_template_number(parameter.name);
    }
    arguments.push_back(argument);
  }
  entry.value = entry_.name + (function_.template_parameters.empty()
                                   ? ""
                                   : fmt::format("<{}>", fmt::join(arguments, ", ")));
  if (!guessed.empty()) entry.doubt = fmt::format("guessed for {}", fmt::join(guessed, ", "));
  return arguments;
}

Argument Signature::tensor(const std::string& name, const Pointee& pointee) const {
  std::vector<std::string> numbers;
  std::ranges::copy_if(pointee.types, std::back_inserter(numbers),
                       [](const std::string& type) { return number_type(type).has_value(); });
  // Floats are often moved or compared as bits, and whole numbers are never read as floats.
  std::stable_partition(numbers.begin(), numbers.end(),
                        [](const std::string& type) { return is_float(*number_type(type)); });
  const DType usual =
      sources_.mention("half") || !sources_.mention("float") ? DType::kF16 : DType::kF32;
  const DType dtype = numbers.empty() ? usual : *number_type(numbers[0]);
  Argument argument{
      {{"name", name}, {"role", "input"}, {"dtype", tiletune::name(dtype)}, {"shape", nullptr}}};
  if (numbers.empty()) argument.doubt = "the dtype is a guess";
  if (numbers.size() > 1)
    argument.doubt = fmt::format("the dtype is a guess among {}", fmt::join(numbers, ", "));
  if (!numbers.empty() && numbers[0] == "bool") argument.keys["range"] = {0, 1};
  return argument;
}

// All that it may be; the compiler tells which exist.
std::vector<std::string> Signature::struct_names(std::size_t parameter,
                                                 const Pointee& pointee) const {
  std::vector<std::string> names;
  for (const std::string& type : pointee.types) {
    const Record* record = outline_.record(type);
    if (!number_type(type) && !type.empty() && !type.starts_with("DTYPE_"))
      names.push_back(record != nullptr ? record->qualified_name : type);
  }
  const bool is_tiling =
      !pointee.tiling_variable.empty() || has_word(entry_.parameters[parameter].name, "tiling");
  if (names.empty() && is_tiling) return sources_.tiling_structs();
  return names;
}

// Without a struct, the order of the fields is free, and only their types are unknown.
std::vector<Line> Signature::fields_read_from(const std::string& variable,
                                              const Values& values) const {
  std::vector<Line> fields;
  const user::Tokens& tokens = outline_.tokens();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string name(tokens[i + 2].text);
    if (!tokens.spell(i, {variable, "."}) || std::ranges::count(fields, name, &Line::name) != 0)
      continue;
    const bool is_real = has_word(name, "eps epsilon alpha beta scale slope");
    Line& field = fields.emplace_back(values.field(name, is_real));
    field.type = is_real ? "float" : "uint32_t";
    field.doubt = "no struct was found, so the type and the value are guesses";
  }
  return fields;
}

void Signature::read_layouts(const Draft& draft, const std::vector<std::string>& names) {
  user::Spec spec;
  spec.kernel = draft.kernel;
  spec.entry = entry_.name;
  spec.include_dirs = draft.include_dirs;
  for (const auto& [type, name] : entry_.parameters) {
    if (!name.empty()) spec.arguments.push_back({.name = name, .dtype = DType::kF16});
  }
  std::string defines;
  for (const Line& define : draft.defines)
    defines += fmt::format("#define {} {}\n", define.name, text_of(define.value));
  layouts_ = user::Builds(spec, sources_, setting_.device.generation, setting_.cache)
                 .layouts(names, defines);
}

Argument Signature::argument(std::size_t parameter, const Pointee& pointee, const Values& values,
                             Draft& draft) const {
  const user::Entry::Parameter& own = entry_.parameters[parameter];
  const auto is_taken = [&](const char* role) {
    return std::ranges::any_of(draft.arguments,
                               [&](const Argument& one) { return one.has_role(role); });
  };
  const std::string name = !own.name.empty() ? own.name
                           : parameter + 2 == entry_.parameters.size()
                               ? "workspace"
                               : fmt::format("argument{}", parameter + 1);
  const bool is_tiling =
      (!pointee.tiling_variable.empty() || has_word(name, "tiling")) && !is_taken("tiling");
  for (const std::string& type : struct_names(parameter, pointee)) {
    if (!layouts_->contains(type)) continue;
    const std::vector<Line> fields = values.fields(layouts_->at(type));
    if (!is_tiling) return {{{"name", name}, {"role", "struct"}, {"type", type}}, fields};
    draft.other_keys.push_back({"tiling_struct", type});
    return {{{"name", name}, {"role", "tiling"}}, fields};
  }
  if (is_tiling && !pointee.tiling_variable.empty())
    return {{{"name", name}, {"role", "tiling"}},
            fields_read_from(pointee.tiling_variable, values)};
  if (has_word(name, "workspace") && !is_taken("workspace"))
    return {{{"name", name}, {"role", "workspace"}, {"bytes", 0}}};
  if (is_address(own)) {
    Argument address = tensor(name, pointee);
    if (has_word(name, "tiling") && !pointee.types.empty())
      address.doubt = "no struct was found for it, so give its numbers as values";
    return address;
  }
  const auto type = pointee.types.empty() ? std::nullopt : number_type(pointee.types[0]);
  const Line value = values.scalar(parameter, name, type && is_float(*type));
  return {{{"name", name}, {"role", "scalar"}, {"value", value.value}}, {}, value.doubt};
}

Sketch Signature::sketch(const Draft& blank, const std::optional<HostLaunch>& launch,
                         const Scale& scale) {
  const Values values(launch, scale);
  Sketch sketch{blank};
  const std::vector<std::string> arguments = template_arguments(values, sketch.draft.entry);
  std::vector<Pointee> pointees;
  std::vector<std::string> structs;
  for (std::size_t i = 0; i < entry_.parameters.size(); ++i) {
    pointees.push_back(pointee_of(outline_, function_, i, arguments));
    std::ranges::copy(struct_names(i, pointees[i]), std::back_inserter(structs));
  }
  if (!layouts_) read_layouts(blank, structs);
  for (std::size_t i = 0; i < pointees.size(); ++i) {
    sketch.draft.arguments.push_back(argument(i, pointees[i], values, sketch.draft));
    sketch.allocated_bytes.push_back(values.allocated_bytes(i));
  }
  values.finish(sketch.draft);
  return sketch;
}

}  // namespace tiletune::draft
