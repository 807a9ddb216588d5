#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "cli/command.h"
#include "kernels/user/compile/builds.h"

namespace tiletune::cli {
namespace {

bool has_part(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [lower = canonical(name)](std::string_view part) {
    return lower.find(part) != std::string::npos;
  });
}

// From its name. Whatever stays empty, the user is asked for.
std::string guessed_value(std::string_view name) {
  if (has_part(name, {"tilelen", "tile_len", "tilesize", "tile_size"}) || name == "tile")
    return "tile";
  if (has_part(name, {"tilenum", "tile_num"})) return "n // (cores * tile)";
  if (has_part(name, {"corenum", "core_num", "blockdim", "block_dim", "cores"})) return "cores";
  if (has_part(name, {"blocklen", "block_len"})) return "n // cores";
  if (has_part(name, {"total"}) || name == "n" || name == "size" || name == "length" ||
      name == "count")
    return "n";
  return "null";
}

class FirstSpec {
 public:
  FirstSpec(const user::Sources& sources, const user::Entry& entry)
      : sources_(sources), entry_(entry), tiling_structs_(sources.tiling_structs()) {
    user::Spec spec;
    spec.kernel = sources.files()[0].path;
    spec.entry = entry.name;
    std::vector<std::string> names = tiling_structs_;
    for (const auto& [type, name] : entry.parameters) {
      if (is_tensor(type, name)) spec.arguments.push_back({.name = name, .dtype = dtype_of(type)});
      if (bare(type) != "GM_ADDR") names.push_back(bare(type));
    }
    layouts_ = user::Builds(spec, sources, kDefaultGeneration, std::nullopt).layouts(names, "");
    std::erase_if(tiling_structs_,
                  [&](const std::string& name) { return !layouts_.contains(name); });
  }

  std::string text(const std::string& kernel) {
    std::vector<std::string> lines;
    std::size_t last_tensor = 0;
    std::size_t outputs = 0;
    for (const auto& [type, name] : entry_.parameters) {
      if (is_tensor(type, name)) last_tensor = lines.size();
      if (is_tensor(type, name) && is_named_as_output(name)) ++outputs;
      lines.emplace_back();
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto& [type, given] = entry_.parameters[i];
      const std::string name = !given.empty()          ? given
                               : i + 2 == lines.size() ? "workspace"
                                                       : fmt::format("argument{}", i + 1);
      lines[i] = fmt::format(
          "  - {{name: {}, {}}}\n", Json(name).dump(),
          role_of(type, name, outputs == 0 ? i == last_tensor : is_named_as_output(name)));
    }
    return fmt::format(
        "# Roles, types, shapes and values are guesses from the names. Check each, and replace "
        "every null.\n"
        "kernel: {}\nentry: {}{}\nconstants: {{n: 1048576}}\narguments:\n{}knobs:\n  cores: [1, 2, "
        "4, 8, 16, 32]\n{}"
        "block_dim: cores\n{}baseline: {{cores: 8{}}}\n",
        Json(kernel).dump(), entry_.name,
        entry_.is_template ? "<half>  # its template arguments" : "", fmt::join(lines, ""),
        uses_tile_ ? "  tile: {from: 128, to: 16384, factor: 2}\nrestrictions: [\"n % (cores * "
                     "tile) == 0\"]\n"
                   : "",
        tiling_, uses_tile_ ? ", tile: 128" : "");
  }

 private:
  static bool is_address(const std::string& type) { return has_part(type, {"*", "gm_addr"}); }
  static bool is_tensor(const std::string& type, const std::string& name) {
    return is_address(type) && !name.empty() && !has_part(name, {"workspace", "tiling"});
  }
  static bool is_named_as_output(const std::string& name) {
    return has_part(name, {"out", "dst", "result"});
  }

  // "const __gm__ half*" is half.
  static std::string bare(const std::string& type) {
    std::vector<std::string_view> words = split(type, " *&");
    std::erase_if(words, [](std::string_view word) {
      return word.empty() || word == "const" || word.starts_with("__");
    });
    return words.empty() ? "" : std::string(words.back());
  }

  [[nodiscard]] DType dtype_of(const std::string& pointer) const {
    const std::string plain = bare(pointer);
    const auto dtype =
        plain == "uint8_t" ? std::nullopt : dtype_named(plain.substr(0, plain.rfind("_t")));
    return dtype.value_or(sources_.mention("half") || !sources_.mention("float") ? DType::kF16
                                                                                 : DType::kF32);
  }

  std::string value_of(const std::string& name) {
    const std::string value = guessed_value(name);
    uses_tile_ = uses_tile_ || value.find("tile") != std::string::npos;
    return value;
  }

  // Of an array of structs or of arrays, the first element stands for all.
  std::vector<std::string> fields_of(const std::string& type) {
    std::vector<std::string> fields;
    for (const user::Member& member : layouts_.at(type)) {
      const bool is_list = member.path.ends_with("[]");
      std::string name = member.path.substr(0, member.path.size() - (is_list ? 2 : 0));
      for (auto at = name.find("[]"); at != std::string::npos; at = name.find("[]"))
        name.insert(at + 1, "0");
      const bool is_plain = user::is_identifier(member.path) && member.dtype;
      fields.push_back(
          fmt::format("{{name: {}, {}value: {}}}",
                      name.find('[') != std::string::npos ? Json(name).dump() : name,
                      is_plain ? fmt::format("type: {}, ", user::cpp_type(*member.dtype)) : "",
                      is_list ? "[null]" : value_of(std::string(split(name, ".").back()))));
    }
    return fields;
  }

  std::string role_of(const std::string& type, const std::string& name, bool is_output) {
    const std::string plain = bare(type);
    const bool is_struct = layouts_.contains(plain);
    if (has_part(name, {"workspace"})) return "role: workspace, bytes: 0";
    if (has_part(name, {"tiling"})) {
      std::vector<std::string> fields;
      if (is_struct || tiling_structs_.size() == 1)
        fields = fields_of(is_struct ? plain : tiling_structs_[0]);
      if (fields.empty())
        fields.emplace_back(
            "{name: totalLength, type: uint32, value: n}  # no struct that compiles; list its "
            "fields "
            "in order");
      tiling_ = fmt::format("tiling:\n  - {}\n", fmt::join(fields, "\n  - "));
      return "role: tiling";
    }
    if (is_struct)
      return fmt::format("role: struct, fields: [{}]", fmt::join(fields_of(plain), ", "));
    if (!is_address(type)) return "role: scalar, value: " + value_of(name);
    return fmt::format("role: {}, dtype: {}, shape: [n]", is_output ? "output" : "input",
                       tiletune::name(dtype_of(type)));
  }

  const user::Sources& sources_;
  const user::Entry& entry_;
  std::vector<std::string> tiling_structs_;
  std::map<std::string, user::Layout> layouts_;
  std::string tiling_;
  bool uses_tile_ = false;
};

class Init final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"init", "Print a first spec for your own Ascend C kernel",
            "init op_kernel/add_custom.cpp --out add.yaml"};
  }

  std::vector<Flag> flags() override {
    return {{"KERNEL", "", "The file that holds the __global__ entry", &kernel_, true},
            {"--entry", "NAME", "Which entry, if there are several (the first)", &entry_},
            {"--out", "FILE", "Write the spec there", &out_},
            force_flag(force_)};
  }

  Reply run(const Console& console) override {
    namespace fs = std::filesystem;
    Outputs outputs(force_);
    const user::Sources sources(kernel_, {}, std::nullopt);
    const std::vector<user::Entry> entries = sources.entries();
    if (entries.empty())
      throw InputError(kernel_, "it defines no __global__ function",
                       "Give the file that holds the kernel's entry");
    std::vector<std::string> names(entries.size());
    std::ranges::transform(entries, names.begin(), &user::Entry::name);
    const auto chosen = std::ranges::find(entries, entry_.value_or(names[0]), &user::Entry::name);
    if (chosen == entries.end())
      throw InputError("--entry", fmt::format("'{}' is not in {}", *entry_, kernel_),
                       suggest(*entry_, names));
    std::error_code unknown;
    const fs::path kernel = out_
                                ? fs::proximate(kernel_, fs::absolute(*out_).parent_path(), unknown)
                                : fs::path(kernel_);
    const std::string text = FirstSpec(sources, *chosen).text(kernel);
    if (out_) {
      outputs.write(fs::path(*out_).parent_path(), {{*out_, text}});
      console.err << "Wrote " << *out_ << ". Check it, and then: tiletune run --kernel " << *out_
                  << "\n";
    }
    return {parse_document(text, "the spec"), text};
  }

 private:
  std::string kernel_;
  std::optional<std::string> entry_, out_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> init_command() { return std::make_unique<Init>(); }

}  // namespace tiletune::cli
