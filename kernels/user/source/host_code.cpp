#include "kernels/user/source/host_code.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "kernels/user/source/declarations.h"

namespace tiletune::user {
namespace {

using WordSet = std::set<std::string_view>;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view one) { return text.starts_with(one); });
}

bool is_host_namespace(const Token& token) {
  return token.is_any({"at", "at_npu", "c10", "c10_npu", "torch", "torch_npu", "py", "pybind11",
                       "tensorflow", "ge", "gert", "domi", "platform_ascendc"});
}

bool is_launch(const Tokens& tokens, std::size_t at) {
  return tokens.spell(at, {"<", "<", "<"}) && !tokens.spell(at - 1, {"operator"});
}

bool shows_host_code(const Tokens& tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_launch(tokens, i) || tokens.spell(i, {"main", "("}) ||
        is_host_header(included_at(tokens, i)))
      return true;
  }
  return false;
}

// Branches of #if that each open a brace make it unsafe to cut a file.
bool has_paired_braces(const Tokens& tokens) {
  std::int64_t depth = 0;
  for (std::size_t i = 0; i < tokens.size() && depth >= 0; ++i)
    depth += tokens.spell(i, {"{"}) ? 1 : tokens.spell(i, {"}"}) ? -1 : 0;
  return depth == 0;
}

// Of a declaration's name at `at`: the class, if it defines a member.
std::string_view owner_or_name(const Tokens& tokens, std::size_t at) {
  const std::size_t colons = at - (tokens.spell(at - 1, {"~"}) ? 3 : 2);
  if (!tokens.spell(colons, {":", ":"})) return tokens[at].text;
  std::size_t owner = colons - 1;
  for (int angles = 0; owner < at && (angles > 0 || tokens.spell(owner, {">"})); --owner)
    angles += tokens.spell(owner, {">"}) ? 1 : tokens.spell(owner, {"<"}) ? -1 : 0;
  return tokens[owner].text;
}

// None for operators, and whatever else is used without a name.
WordSet names_declared_by(const Tokens& tokens) {
  WordSet names;
  bool is_enum = false;
  bool in_value = false;
  for (std::size_t at = 0, angles = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.in_directive) continue;
    if (token.text == "operator") return {};
    is_enum = is_enum || token.text == "enum";
    in_value = token.text == "=" && angles == 0 ? true : in_value && token.text != ",";
    if (!in_value) angles += token.text == "<" ? 1 : token.text == ">" && angles > 0 ? -1 : 0;
    if (tokens.closing(at) != tokens.size() && !is_enum) at = tokens.closing(at);
    if (!token.is_word() || angles > 0 || in_value || token.text.starts_with("__") ||
        token.is_any({"alignas", "decltype", "final", "const", "noexcept"}))
      continue;
    if (tokens.spell(at + 1, {"("})) return {owner_or_name(tokens, at)};
    if (tokens[at - 1].is_any({"struct", "class", "union", "enum"}) ||
        tokens[at + 1].is_any({"{", "}", "=", ";", "[", ","}) || tokens.spell(at + 1, {"final"}) ||
        (tokens.spell(at + 1, {":"}) && !tokens.spell(at + 2, {":"})))
      names.insert(owner_or_name(tokens, at));
  }
  return names;
}

// A declaration, or a macro.
struct Piece {
  std::size_t file;
  std::string_view text;  // empty for a macro, which always stays
  WordSet names;
  WordSet words{};
  bool is_hosts = false;
  bool pastes = false;
  bool is_needed = false;

  void take_words(const Tokens& tokens, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (tokens[i].is_word()) words.insert(tokens[i].text);
      pastes = pastes || tokens.spell(i, {"#", "#"});
      is_hosts = is_hosts || is_launch(tokens, i) ||
                 (is_host_namespace(tokens[i]) &&
                  (tokens.spell(i + 1, {":", ":"}) || tokens.spell(i - 1, {"namespace"})));
    }
  }
};

class DeviceCode {
 public:
  DeviceCode(std::span<const Tokens* const> files, std::string_view named) {
    for (std::size_t file = 0; file < files.size(); ++file) add_macros(file, *files[file]);
    for (std::size_t file = 0; file < files.size(); ++file) add_declarations(file, *files[file]);
    for (Piece& piece : pieces_) {
      for (const std::string_view name : piece.names) by_name_.emplace(name, &piece);
      if (piece.words.contains("__global__") && !piece.text.empty())
        host_names_.insert(piece.names.begin(), piece.names.end());
    }
    const Tokens spec(named);
    for (std::size_t i = 0; i < spec.size(); ++i) waiting_.push_back(spec[i].text);
    for (Piece& piece : pieces_) {
      if (is_root(piece)) need(piece);
    }
    follow_names();
    // A macro may put a name together from parts that are known.
    while (pastes_ && need_what_may_be_pasted()) follow_names();
  }

  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }

 private:
  void add_macros(std::size_t file, const Tokens& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (!tokens.spell(i, {"#", "define"})) continue;
      std::size_t end = i + 3;
      while (tokens[end].in_directive && !tokens.spell(end, {"#", "define"})) ++end;
      Piece& macro = pieces_.emplace_back(Piece{file, {}, {tokens[i + 2].text}});
      macro.take_words(tokens, i + 3, end);
      macro.is_hosts = false;
      macros_.insert(tokens[i + 2].text);
      if (is_marked(macro)) marks_.insert(tokens[i + 2].text);
    }
  }

  void add_declarations(std::size_t file, const Tokens& tokens) {
    if (!has_paired_braces(tokens))
      return pieces_.emplace_back(Piece{file, {}, {}}).take_words(tokens, 0, tokens.size());
    for (const Declaration& declaration : declarations_in(tokens.text())) {
      if (declaration.is_frame) continue;
      const Tokens own(declaration.text);
      const bool only_imports = own.spell(0, {"using"}) && !declaration.mentions({"="});
      Piece& piece = pieces_.emplace_back(
          Piece{file, declaration.text, only_imports ? WordSet{} : names_declared_by(own)});
      piece.take_words(own, 0, own.size());
    }
  }

  [[nodiscard]] bool is_marked(const Piece& piece) const {
    return std::ranges::any_of(piece.words, [&](std::string_view word) {
      return marks_.contains(word) || word.ends_with("aicore__");
    });
  }

  // What a macro at namespace level declares is not known.
  [[nodiscard]] bool is_root(const Piece& piece) const {
    if (piece.text.empty()) return piece.names.empty();
    const auto is_macro = [&](std::string_view name) {
      return macros_.contains(name) || name == "static_assert" ||
             starts_with_any(name, {"ASCENDC_", "KERNEL_TASK_", "REGISTER_TILING_"}) ||
             name.find("TILING_DATA_") != std::string_view::npos;
    };
    return is_marked(piece) ||
           (!piece.is_hosts && (piece.names.empty() || std::ranges::any_of(piece.names, is_macro)));
  }

  void need(Piece& piece) {
    if (std::exchange(piece.is_needed, true)) return;
    pastes_ = pastes_ || piece.pastes;
    waiting_.insert(waiting_.end(), piece.words.begin(), piece.words.end());
  }

  void follow_names() {
    while (!waiting_.empty()) {
      const std::string_view word = waiting_.back();
      waiting_.pop_back();
      if (!followed_.insert(word).second) continue;
      for (auto [found, end] = by_name_.equal_range(word); found != end; ++found) {
        Piece& piece = *found->second;
        if (!piece.is_hosts && (piece.text.empty() || !host_names_.contains(word))) need(piece);
      }
    }
  }

  bool need_what_may_be_pasted() {
    constexpr std::size_t kShortestPart = 2;
    constexpr std::size_t kLongestName = 256;
    for (const auto& [name, piece] : by_name_) {
      if (followed_.contains(name) || name.size() > kLongestName) continue;
      for (std::size_t part = kShortestPart; part < name.size(); ++part) {
        if (followed_.contains(name.substr(0, part))) waiting_.push_back(name);
      }
    }
    return !waiting_.empty();
  }

  std::vector<Piece> pieces_;
  std::multimap<std::string_view, Piece*> by_name_;
  WordSet macros_;
  WordSet marks_{"__global__", "__BLOCK_LOCAL__"};
  WordSet host_names_{"main"};  // and the entries', which their host wrappers often share
  WordSet followed_;
  std::vector<std::string_view> waiting_;
  bool pastes_ = false;
};

// Directives stay, and so does the place of every line.
void blank_out(std::string_view part, std::string_view whole, std::string& copy) {
  const Tokens tokens(part);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].in_directive) continue;
    const auto first = copy.begin() + (tokens[i].text.data() - whole.data());
    std::replace_if(
        first, first + std::ssize(tokens[i].text), [](char c) { return c != '\n'; }, ' ');
  }
}

}  // namespace

bool is_host_header(std::string_view name) {
  return starts_with_any(name, {"acl/",
                                "aclnn",
                                "aclrtlaunch_",
                                "securec.h",
                                "runtime/rt",
                                "toolchain/",
                                "tiling/tiling_api.h",
                                "tiling/platform/",
                                "register/",
                                "graph/",
                                "exe_graph/",
                                "ge/",
                                "platform/platform_",
                                "platform/soc_",
                                "utils/tiling/platform/",
                                "torch/",
                                "torch_npu/",
                                "ATen/",
                                "c10/",
                                "pybind11/",
                                "Python.h",
                                "tensorflow/"});
}

std::vector<std::string> without_host_code(std::span<const Tokens* const> files,
                                           std::string_view named) {
  if (std::ranges::none_of(files, [](const Tokens* file) { return shows_host_code(*file); }))
    return {};
  std::vector<std::string> texts;
  for (const Tokens* file : files) texts.emplace_back(file->text());
  const DeviceCode device(files, named);
  for (const Piece& piece : device.pieces()) {
    if (!piece.is_needed) blank_out(piece.text, files[piece.file]->text(), texts[piece.file]);
  }
  return texts;
}

}  // namespace tiletune::user
