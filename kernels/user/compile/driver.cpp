#include "kernels/user/compile/driver.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "kernels/user/compile/diagnosis.h"
#include "kernels/user/source/declarations.h"
#include "kernels/user/source/rewriter.h"

namespace tiletune::user {
namespace {

struct Spelling {
  const char* type;
  const char* number;
};

// In the order of DType.
constexpr auto kSpellings = std::to_array<Spelling>({{"half", "DT_FLOAT16"},
                                                     {"bfloat16_t", "DT_BF16"},
                                                     {"float", "DT_FLOAT"},
                                                     {"int8_t", "DT_INT8"},
                                                     {"uint8_t", "DT_UINT8"},
                                                     {"int16_t", "DT_INT16"},
                                                     {"uint16_t", "DT_UINT16"},
                                                     {"int32_t", "DT_INT32"},
                                                     {"uint32_t", "DT_UINT32"},
                                                     {"int64_t", "DT_INT64"},
                                                     {"uint64_t", "DT_UINT64"},
                                                     {"double", "DT_DOUBLE"}});

// By the spec's names and by the entry's own, which may differ.
std::string dtype_macros(const Spec& spec, const Sources& sources) {
  const std::vector<Entry> entries = sources.entries();
  const auto entry = std::ranges::find(entries, entry_name(spec), &Entry::name);
  std::map<std::string, DType> types;
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    if (!argument.is_tensor() && !argument.is_list()) continue;
    types.emplace(argument.name, argument.dtype);
    if (entry != entries.end() && i < entry->parameters.size())
      types[entry->parameters[i].name] = argument.dtype;
  }
  std::string text;
  for (const auto& [name, type] : types) {
    const std::string upper = upper_case(name);
    const Spelling spelling = kSpellings.at(static_cast<std::size_t>(type));
    text += fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n", upper, spelling.type,
                        spelling.number);
  }
  return text;
}

bool defines_its_own(const Sources& sources, std::string_view name) {
  return std::ranges::any_of(sources.files(), [&](const Sources::File& file) {
    return declares_value(file.tokens, name);
  });
}

// Only some releases of the toolkit bring these along, so kernels both count on them and define
// them.
std::string unsteady_names(const Sources& sources) {
  std::string text;
  for (const char* limit : kLimitMacros) {
    if (defines_its_own(sources, limit)) text += fmt::format("#undef {}\n", limit);
  }
  if (sources.mention("PI") && !defines_its_own(sources, "PI"))
    text += "namespace AscendC { constexpr float PI = 3.14159265F; }\n";
  return text;
}

std::string compiled_entry(const Spec& spec, const Sources& sources) {
  const std::vector<Entry> entries = sources.entries();
  const auto entry = std::ranges::find(entries, entry_name(spec), &Entry::name);
  if (entry == entries.end() || !entry->is_renamed) return spec.entry;
  return std::string(spec.entry)
      .insert(spec.entry.rfind(entry->name, spec.entry.find('<')), kRenamedEntry);
}

std::string copy_name(std::size_t index) { return fmt::format("tiletune_source_{}.cpp", index); }

// So that a missing header, or a missing define that the file insists on, does not stop it.
void tolerate_absences(const Tokens& tokens, std::map<std::size_t, std::string>& changes) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.spell(i, {"#", "error"})) changes[i + 1] = "warning";
    if (!tokens.spell(i, {"#", "include"}) || changes.contains(i + 2)) continue;
    const std::size_t last = tokens.last_of_line(i);
    changes[i] = fmt::format("#if __has_include({})\n#", tokens.joined(i + 2, last + 1));
    changes[last] = fmt::format("{}\n#endif", tokens[last].text);
  }
}

std::string complaint_about(const Spec& spec, const Argument& argument, std::string_view rest) {
  return c_string(fmt::format("{}: {}: {}", spec.path.filename().string(), argument.name, rest));
}

// Sets a field of the struct `to`. Every build has its own layout, so the compiler does it by name.
std::string assignment(const Spec& spec, const Argument& argument, const StructField& field,
                       const std::string& number) {
  const std::string& name = field.name;
  std::string code;
  for (auto open = name.find('['); open != std::string::npos; open = name.find('[', open + 1)) {
    code += fmt::format(
        "static_assert({0} < sizeof to.{1} / sizeof to.{1}[0], {2}); ",
        name.substr(open + 1, name.find(']', open) - open - 1), name.substr(0, open),
        complaint_about(spec, argument, name + ": the array is shorter; remove some values"));
  }
  if (field.value.rounds_down) {
    code += fmt::format(
        "static_assert(tiletune::ascendc::kIsWhole<decltype(to.{})>, {}); ", name,
        complaint_about(spec, argument,
                        name + ": it is whole in some builds only; write 1.0 / n or n // m"));
  }
  code += fmt::format("to.{0} = {1}.operator std::decay_t<decltype(to.{0})>(); {1}.check(to.{0});",
                      name, number);
  if (!field.may_be_absent) return fmt::format("    {}\n", code);
  return fmt::format(
      "    if constexpr (auto has = [](auto& s) -> decltype(void(s.{})) {{}}; "
      "std::is_invocable_v<decltype(has), decltype(to)>) {{ {} }}\n",
      name, code);
}

}  // namespace

const char* cpp_type(DType type) { return kSpellings.at(static_cast<std::size_t>(type)).type; }

std::vector<FileText> copies_of(const Spec& spec, const Sources& sources, Includes includes) {
  std::set<std::string, std::less<>> overridden;
  for (const Define& define : spec.defines) overridden.insert(define.name);
  const auto& originals = sources.files();
  const bool tolerant = includes == Includes::kWhereFound;
  // Copies are avoided: a copy and its original are two files to `#pragma once`, and an include in
  // angle brackets still finds the original.
  const bool copies_headers =
      tolerant || sources.linked_files() != 0 ||
      std::ranges::any_of(originals, &Sources::File::includes_a_sibling) ||
      std::any_of(originals.begin() + 1, originals.end(), [&](const Sources::File& header) {
        return !header.is_hosts && rewritten(header.tokens, overridden) != header.text;
      });
  std::vector<FileText> files;
  for (const Sources::File& file : originals) {
    if ((file.is_hosts && !tolerant) || (!copies_headers && !files.empty())) break;
    std::map<std::size_t, std::string> changes;
    for (const auto& [token, included] : file.includes) {
      if (copies_headers) changes[token] = c_string(copy_name(included));
    }
    if (tolerant) tolerate_absences(file.tokens, changes);
    files.push_back({copy_name(files.size()),
                     fmt::format("{}#line 1 {}\n{}\n", file.is_hosts ? "#pragma once\n" : "",
                                 c_string(file.path.filename().string()),
                                 rewritten(file.tokens, overridden, changes))});
  }
  for (std::size_t i = 1; i <= sources.linked_files(); ++i)
    files[0].bytes += fmt::format("#include \"{}\"\n", copy_name(i));
  return files;
}

std::string preamble(const Spec& spec, const Sources& sources, Generation generation) {
  return fmt::format(
      "#define __NPU_ARCH__ {}\n{}#include \"kernels/ascendc/driver.h\"\n#line 1 \"{}\"\n{}",
      features_of(generation).npu_arch,
      spec.arguments_from_key.empty() ? "" : "#define TILETUNE_KEY_CHOOSES_ARGUMENTS\n",
      kGeneratedFile, dtype_macros(spec, sources));
}

std::string struct_declarations(const Spec& spec, const Sources& sources) {
  std::string text = unsteady_names(sources) + spec.declarations;
  if (spec.default_struct.empty()) return text;
  // A macro, since the kernel may declare the struct further down.
  return text + fmt::format(
                    "#undef REGISTER_TILING_DEFAULT\n#define "
                    "REGISTER_TILING_DEFAULT(Struct)\n#define TiletuneDefaultTiling {}\n",
                    spec.default_struct);
}

std::string beside_entry(const Spec& spec, std::string_view code) {
  const std::string scope = entry_namespace(spec);
  return fmt::format("#line 1 \"{}\"\n{}\n", kGeneratedFile,
                     scope.empty() ? code : fmt::format("namespace {} {{ {} }}", scope, code));
}

std::string caller(const Spec& spec, const Sources& sources) {
  std::string body;
  std::vector<std::string> arguments;
  std::size_t numbers = 0;
  const auto next_number = [&](const Argument& argument, const StructField& field) {
    return fmt::format("tiletune::ascendc::NumberArgument{{tiletune_numbers[{}], {}}}", numbers++,
                       complaint_about(spec, argument,
                                       "the value of " + field.name +
                                           " does not fit its type; change one of them"));
  };
  for (const Argument& argument : spec.arguments) {
    if (argument.is_member) continue;
    const std::string address = fmt::format("tiletune_addresses[{}]", arguments.size());
    if (argument.role == Argument::Role::kScalar) {
      arguments.push_back(next_number(argument, argument.fields[0]));
      continue;
    }
    arguments.push_back(fmt::format("tiletune::ascendc::AddressArgument{{{}}}", address));
    if (argument.fields.empty()) continue;
    body += fmt::format("  static_assert(sizeof({}) <= {}, \"the struct is too large\");\n",
                        argument.struct_name, kStructBytes);
    // Filling the struct is the host's work. As lines of a system header, it is not timed.
    body += fmt::format("# 1 \"{}\" 3\n  [&](auto& to) {{\n", kGeneratedFile);
    for (const StructField& field : argument.fields)
      body += assignment(spec, argument, field, next_number(argument, field));
    body += fmt::format("  }}(*reinterpret_cast<{}*>({}));\n# 1 \"{}\"\n", argument.struct_name,
                        address, kGeneratedFile);
  }
  if (!spec.arguments_from_key.empty())
    body += "  tiletune::ascendc::keys::declare_selected_type<>();\n";
  return beside_entry(
      spec,
      fmt::format("extern \"C\" [[gnu::visibility(\"default\")]] void {}(uint8_t* const* "
                  "tiletune_addresses, "
                  "const long double* tiletune_numbers, const "
                  "tiletune::ascendc::PointerWatch& tiletune_watch) "
                  "{{\n{}  tiletune::ascendc::pointer_watch = tiletune_watch;\n  {}({});\n}}",
                  kDriverSymbol, body, compiled_entry(spec, sources) + spec.arguments_from_key,
                  fmt::join(arguments, ", ")));
}

}  // namespace tiletune::user
