#include "kernels/user/compile/driver.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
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
    if (!argument.is_tensor()) continue;
    types.emplace(argument.name, argument.dtype);
    if (entry != entries.end() && i < entry->parameters.size())
      types[entry->parameters[i].name] = argument.dtype;
  }
  std::string text;
  for (const auto& [name, type] : types) {
    std::string upper = name;
    std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
    const Spelling spelling = kSpellings.at(static_cast<std::size_t>(type));
    text += fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n", upper, spelling.type,
                        spelling.number);
  }
  return text;
}

std::string struct_declarations(const Spec& spec) {
  std::string text;
  for (const StructType& type : spec.structs) {
    if (!type.must_be_declared) continue;
    text += fmt::format("struct {} {{\n", type.name);
    for (const Member& member : type.members)
      text += fmt::format("  {} {}{};\n", member.type, member.name,
                          member.count == 0 ? "" : fmt::format("[{}]", member.count));
    text += "};\n";
  }
  for (const std::string& alias : spec.aliases)
    text += fmt::format("using {} = {};\n", alias, spec.default_struct);
  if (spec.default_struct.empty()) return text;
  // A macro, since the kernel may declare the struct further down.
  return text + fmt::format(
                    "#undef REGISTER_TILING_DEFAULT\n#define "
                    "REGISTER_TILING_DEFAULT(Struct)\n#define TiletuneDefaultTiling {}\n",
                    spec.default_struct);
}

std::string caller(const Spec& spec) {
  std::string body;
  std::vector<std::string> arguments;
  std::size_t numbers = 0;
  const auto next_number = [&](const StructField& field) {
    return fmt::format(
        "tiletune::ascendc::NumberArgument{{tiletune_numbers[{}], \"the spec's value of {} does "
        "not fit its type\"}}",
        numbers++, field.name);
  };
  for (const Argument& argument : spec.arguments) {
    const std::string address = fmt::format("tiletune_addresses[{}]", arguments.size());
    if (argument.role == Argument::Role::kScalar) {
      arguments.push_back(next_number(argument.fields[0]));
      continue;
    }
    arguments.push_back(fmt::format("tiletune::ascendc::AddressArgument{{{}}}", address));
    if (argument.fields.empty()) continue;
    body += fmt::format("  static_assert(sizeof({}) <= {}, \"the struct is too large\");\n",
                        argument.struct_name, kStructBytes);
    for (const StructField& field : argument.fields) {
      const std::string member =
          fmt::format("reinterpret_cast<{}*>({})->{}", argument.struct_name, address, field.name);
      body += fmt::format("  {0} = {1}.operator std::decay_t<decltype({0})>();\n", member,
                          next_number(field));
    }
  }
  return fmt::format(
      "extern \"C\" [[gnu::visibility(\"default\")]] void {}(uint8_t* const* tiletune_addresses, "
      "const long double* tiletune_numbers, const tiletune::ascendc::PointerWatch& tiletune_watch) "
      "{{\n{}  tiletune::ascendc::pointer_watch = tiletune_watch;\n  {}({});\n}}\n",
      kDriverSymbol, body, spec.entry, fmt::join(arguments, ", "));
}

// Headers are copied only if one must change: a copy and its original are two files to `#pragma
// once`, and an include in angle brackets still finds the original.
std::vector<FileText> rewritten_files(const Spec& spec, const Sources& sources,
                                      const std::filesystem::path& folder) {
  std::set<std::string, std::less<>> overridden;
  for (const Define& define : spec.defines) overridden.insert(define.name);
  const auto& originals = sources.files();
  const bool copies_headers =
      std::any_of(originals.begin() + 1, originals.end(), [&](const Sources::File& header) {
        return !header.is_hosts && rewritten(header.tokens, overridden) != header.text;
      });
  const auto name_of = [](std::size_t index) {
    return fmt::format("tiletune_source_{}.cpp", index);
  };
  std::vector<FileText> files;
  for (const Sources::File& file : originals) {
    if (file.is_hosts || (!copies_headers && !files.empty())) break;
    std::map<std::size_t, std::string> includes;
    for (const auto& [token, included] : file.includes) {
      if (copies_headers) includes[token] = c_string(name_of(included));
    }
    files.push_back({folder / name_of(files.size()),
                     fmt::format("#line 1 {}\n{}", c_string(file.path.filename().string()),
                                 rewritten(file.tokens, overridden, includes))});
  }
  return files;
}

}  // namespace

const char* cpp_type(DType type) { return kSpellings.at(static_cast<std::size_t>(type)).type; }

std::vector<FileText> driver_files(const Spec& spec, const Sources& sources, Generation generation,
                                   const std::string& defines,
                                   const std::filesystem::path& folder) {
  std::vector<FileText> files = rewritten_files(spec, sources, folder);
  files[0].bytes = fmt::format(
      "#define __NPU_ARCH__ {}\n#include \"kernels/ascendc/driver.h\"\n"
      "#line 1 \"the spec\"\n{}{}{}{}\n#line 1 \"the spec\"\n{}",
      features_of(generation).npu_arch, dtype_macros(spec, sources), defines,
      struct_declarations(spec), files[0].bytes, caller(spec));
  return files;
}

}  // namespace tiletune::user
