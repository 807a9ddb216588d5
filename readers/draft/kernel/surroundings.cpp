#include "readers/draft/kernel/surroundings.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "kernels/user/compile/compiler.h"
#include "readers/draft/host/outline.h"

namespace tiletune::draft {
namespace {

constexpr std::int64_t kMostNeighbourBytes = 1 << 20;
constexpr std::size_t kMostNeighbours = 256;

std::optional<std::string> text_if_readable(const std::filesystem::path& path) {
  try {
    return read_text(path, kMostNeighbourBytes);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// What a CMake variable is first set to.
std::string_view cmake_value(const user::Tokens& tokens, std::string_view variable) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens.spell(i, {"set", "(", variable})) continue;
    const std::string_view value = tokens[i + 3].text;
    return value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
  }
  return {};
}

void add_cmake_defines(std::string text, const user::Sources& sources, std::vector<Line>& defines) {
  std::ranges::replace(text, '"', ' ');
  const user::Tokens tokens(text);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word() || tokens[i].in_directive || !tokens.spell(i + 1, {"="})) continue;
    const std::string name(tokens[i].text.substr(tokens.spell(i - 1, {"-"}) ? 1 : 0));
    if (name.size() < 2 || name != upper_case(name) || !sources.mention(name) ||
        std::ranges::count(defines, name, &Line::name) != 0)
      continue;
    const std::string_view value = tokens.spell(i + 2, {"$", "{"})
                                       ? cmake_value(tokens, tokens[i + 4].text)
                                       : tokens[i + 2].text;
    if (const auto number = to_integer(value)) {
      defines.push_back({name, *number});
    } else if (user::is_identifier(value) && value != "CACHE") {
      defines.push_back({name, value});
    } else {
      defines.push_back({name, 1, "a guess, since CMakeLists.txt leaves it to the command line"});
    }
  }
}

bool defines_entry(const user::Tokens& tokens, const std::string& entry) {
  return std::ranges::count(user::entries_in(tokens), entry, &user::Entry::name) != 0;
}

// Puts each file after those that it includes.
class Gathering {
 public:
  Gathering(const Draft& draft, const std::string& entry) : draft_(draft), entry_(entry) {}

  void add(const std::filesystem::path& path) {
    if (seen_.size() == kMostNeighbours || !seen_.insert(resolved(path)).second) return;
    std::string own = text_if_readable(path).value_or("");
    const std::string original = own;
    const user::Tokens tokens(original);
    // Another version of the kernel, which the host code may include in its place.
    if (seen_.size() > 1 && defines_entry(tokens, entry_) && has_entry_) return;
    has_entry_ = has_entry_ || defines_entry(tokens, entry_);
    const auto start_of = [&](std::size_t i) { return tokens[i].text.data() - original.data(); };
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens.spell(i, {"#", "include"})) own.replace(start_of(i + 1), 7, "pragma ");
      if (tokens.spell(i, {"#", "define"}) && is_a_mark(tokens[i + 2].text))
        own[start_of(i + 2)] = 'x';
      if (const std::string_view name = user::included_at(tokens, i); !name.empty())
        add_included(path.parent_path(), name);
    }
    text += own + '\n';
  }

  std::string text;

 private:
  // These must survive the preprocessor, since they tell device code and launches.
  static bool is_a_mark(std::string_view macro) {
    return macro == "__aicore__" || macro == "__global__" || macro == "GM_ADDR" ||
           std::ranges::count(kLaunchMacros, macro) != 0;
  }

  void add_included(const std::filesystem::path& home, std::string_view name) {
    std::vector<std::filesystem::path> folders{home, draft_.kernel.parent_path()};
    folders.insert(folders.end(), draft_.include_dirs.begin(), draft_.include_dirs.end());
    for (const std::filesystem::path& folder : folders) {
      if (std::error_code unknown; std::filesystem::is_regular_file(folder / name, unknown))
        return add(folder / name);
    }
  }

  const Draft& draft_;
  const std::string& entry_;
  std::set<std::filesystem::path> seen_;
  bool has_entry_ = false;
};

// The entry, and the functions of its file that launch something.
std::set<std::string, std::less<>> launching_names(std::string text, const std::string& entry) {
  std::set<std::string, std::less<>> names{entry, "aclrtlaunch_" + entry};
  const Outline outline(std::move(text));
  for (const Function& function : outline.functions()) {
    for (std::size_t i = function.body.first; i < function.body.end; ++i) {
      if (outline.tokens().spell(i, {"<", "<", "<"}) && function.name != "main")
        names.insert(function.name);
    }
  }
  return names;
}

}  // namespace

std::vector<SourceText> sources_in(const std::filesystem::path& folder, Reach reach) {
  const std::vector<std::string_view> suffixes = split(".cpp .cc .asc .cce .h .hpp", " ");
  std::set<std::filesystem::path> paths;
  std::error_code unknown;
  for (std::filesystem::recursive_directory_iterator at(folder, unknown), end;
       at != end && paths.size() < kMostNeighbours; at.increment(unknown)) {
    if (reach == Reach::kWithin) at.disable_recursion_pending();
    if (std::ranges::count(suffixes, at->path().extension().string()) != 0 &&
        at->is_regular_file(unknown))
      paths.insert(at->path());
  }
  std::vector<SourceText> files;
  for (const std::filesystem::path& path : paths) {
    if (auto text = text_if_readable(path)) files.push_back({path, *std::move(text)});
  }
  return files;
}

std::vector<Line> build_defines(const user::Sources& sources) {
  const std::filesystem::path home = resolved(sources.files()[0].path).parent_path();
  std::vector<Line> defines;
  for (const std::filesystem::path& folder : {home, home.parent_path()}) {
    if (const auto text = text_if_readable(folder / "CMakeLists.txt"))
      add_cmake_defines(*text, sources, defines);
  }
  return defines;
}

std::string text_around(const Draft& draft, const std::string& entry, const Features& chip) {
  Gathering gathering(draft, entry);
  gathering.add(draft.kernel);
  const auto names = launching_names(gathering.text, entry);
  const auto launches = [&](const SourceText& file) {
    const user::Tokens tokens(file.text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (names.contains(tokens[i].text)) return !defines_entry(tokens, entry);
    }
    return false;
  };
  const std::filesystem::path home = resolved(draft.kernel).parent_path();
  for (const SourceText& file : sources_in(home, Reach::kWithin)) {
    if (launches(file)) gathering.add(file.path);
  }
  for (const char* folder : {"op_host", "host"}) {
    const std::vector<SourceText> hosts = sources_in(home.parent_path() / folder, Reach::kBelow);
    if (std::ranges::none_of(hosts, launches)) continue;
    for (const SourceText& file : hosts) gathering.add(file.path);
  }

  std::string text = fmt::format("#define __NPU_ARCH__ {}\n#define __CCE_AICORE__ {}\n",
                                 chip.npu_arch, chip.aicore);
  for (const Line& define : draft.defines)
    text += fmt::format("#define {} {}\n", define.name, text_of(define.value));
  const ScratchFolder work;
  write_atomically({{work / "around.cpp", text + gathering.text}}, Durability::kWhenConvenient);
  // An error leaves the output usable.
  return user::Compiler::run({"-E", "-P", "-nostdinc", work / "around.cpp"}, work).output;
}

}  // namespace tiletune::draft
