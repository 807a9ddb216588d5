#include "kernels/project/knobs/adjustable.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune::project::tuning {
namespace {

using Names = std::set<std::string, std::less<>>;

// A worker is a fork of the thread that asks, and loads the library afresh. So even constants at
// namespace scope get these.
thread_local const SlotValues* asked_values = nullptr;

constexpr std::string_view kHostPrelude = R"(#ifndef TILETUNE_KNOB
extern "C" [[gnu::weak]] long long tiletune_knob_value(int slot, long long own);
template <class T>
T tiletune_knob(int slot, T own) { return static_cast<T>(tiletune_knob_value(slot, own)); }
#define TILETUNE_KNOB(slot, ...) tiletune_knob(slot, (__VA_ARGS__))
#define TILETUNE_CONSTANT const
#endif
#line 1
)";

// A host's constant with the names that its value is made of.
struct Definition {
  const SourceFile* file;
  std::size_t name;
  Names parts;
};

std::vector<Definition> definitions_in(const SourceFiles& files) {
  std::vector<Definition> all;
  for (const SourceFile& file : files) {
    const user::Tokens& tokens = file.tokens;
    for (std::size_t i = 0; file.is_hosts && i < tokens.size(); ++i) {
      const bool is_macro = tokens.spell(i - 2, {"#", "define"});
      if (!is_macro && (!tokens[i].is_word() || !tokens.spell(i + 1, {"="}) ||
                        !file.follows(i, {"const", "constexpr"}) || file.follows(i, {"(", "="})))
        continue;
      Definition& one = all.emplace_back(Definition{&file, i, {}});
      for (std::size_t at = i + 1;
           at < tokens.size() &&
           (is_macro ? tokens[at].in_directive && tokens[at].text != "#" : tokens[at].text != ";");
           ++at)
        one.parts.emplace(tokens[at].text);
    }
  }
  return all;
}

std::string_view name_of(const Definition& one) { return one.file->tokens[one.name].text; }

bool is_needed_when_compiling(const SourceFile& file, std::size_t at) {
  const user::Tokens& tokens = file.tokens;
  if (tokens[at].in_directive) {
    while (at > 0 && tokens[at].text != "#") --at;
    return tokens[at + 1].is_any({"if", "elif"});
  }
  const bool sizes_an_array = tokens.spell(at - 1, {"["}) && tokens[at - 2].is_word() &&
                              tokens[at - 3].is_word() && tokens[at - 3].text != "return";
  const bool is_template_argument =
      tokens[at - 1].is_any({"<", ","}) && tokens.spell(at + 1, {">"});
  const Function* function = file.function_around(at);
  return sizes_an_array || is_template_argument || tokens.spell(at - 1, {"case"}) ||
         file.follows(at, {"static_assert", "TILING_DATA_FIELD_DEF_ARR"}) ||
         (file.follows(at, {"if"}) && file.follows(at, {"constexpr"})) ||
         (function != nullptr && file.follows(function->name, {"constexpr"}));
}

Names needed_when_compiling(const SourceFiles& files) {
  Names names;
  for (const SourceFile& file : files) {
    for (std::size_t i = 0; file.is_hosts && i < file.tokens.size(); ++i) {
      if (file.tokens[i].is_word() && is_needed_when_compiling(file, i))
        names.emplace(file.tokens[i].text);
    }
  }
  return names;
}

// Returns whether any knob has lost its slot.
bool hold_fast(Names names, const std::vector<Definition>& definitions, std::vector<Knob>& knobs) {
  for (auto one = definitions.rbegin(); one != definitions.rend(); ++one) {
    if (names.contains(name_of(*one))) names.insert(one->parts.begin(), one->parts.end());
  }
  bool any = false;
  for (Knob& knob : knobs) {
    const auto is_held = [&](const Number& one) {
      return one.span.file->is_hosts && one.is_named() && names.contains(one.name);
    };
    if (knob.slot < 0 || std::ranges::none_of(knob.numbers, is_held)) continue;
    knob.slot = -1;
    any = true;
  }
  return any;
}

// What is made of a run-time value is no constant expression any more.
void loosen(Names names, const std::vector<Definition>& definitions, std::vector<Edit>& edits) {
  for (std::size_t known = 0; std::exchange(known, names.size()) != names.size();) {
    for (const Definition& one : definitions) {
      if (std::ranges::any_of(one.parts, [&](const auto& part) { return names.contains(part); }))
        names.emplace(name_of(one));
    }
  }
  for (const Definition& one : definitions) {
    const SourceFile& file = *one.file;
    if (!names.contains(name_of(one)) || file.tokens[one.name].in_directive) continue;
    const bool may_be_member = file.function_around(one.name) == nullptr &&
                               file.follows(one.name, {"static"}) &&
                               !file.follows(one.name, {"inline"});
    for (std::size_t i = file.start_of_statement(one.name); i < one.name; ++i) {
      const std::string_view word = file.tokens[i].text;
      if (word == "static" && may_be_member)
        edits.push_back(replacing({&file, i, i + 1}, "static inline"));
      if (word == "constexpr")
        edits.push_back(replacing({&file, i, i + 1},
                                  file.follows(one.name, {"const"}) ? "" : "TILETUNE_CONSTANT"));
    }
  }
}

Edit asking_for(const Number& number, int slot) {
  const std::string value = fmt::format("TILETUNE_KNOB({}, {})", slot, number.span.text());
  if (number.form != Number::Form::kUb) return replacing(number.span, value);
  const std::size_t after_call = number.span.file->byte_after(number.span.end);
  return {number.span.file, after_call, after_call,
          fmt::format(", {} = {}", number.span.text(), value)};
}

std::unique_ptr<Copy> copy_for(const Project& project, const SourceFiles& files,
                               const std::vector<Definition>& definitions,
                               const std::vector<Knob>& knobs) {
  std::vector<Edit> edits;
  Names of_host;
  std::string kernel_prelude;
  for (const Knob& knob : knobs) {
    for (const Number& number : knob.slot < 0 ? std::span<const Number>() : knob.numbers) {
      edits.push_back(asking_for(number, knob.slot));
      if (number.span.file->is_hosts && number.is_named()) of_host.insert(number.name);
      if (number.span.file->is_kernels) kernel_prelude += kernel_setting(knob, knob.own_value);
    }
  }
  if (edits.empty()) return nullptr;
  loosen(of_host, definitions, edits);
  if (std::ranges::any_of(edits, [](const Edit& one) { return one.file->is_kernels; }))
    kernel_prelude +=
        "#define TILETUNE_KNOB(slot, ...) TILETUNE_KNOB_##slot\n"
        "#define TILETUNE_CONSTANT constexpr\n";
  Texts texts = edited(std::move(edits));
  for (const SourceFile& file : files) {
    const std::filesystem::path suffix = file.path.extension();
    if (file.is_kernels || (suffix != ".cpp" && suffix != ".cc" && suffix != ".asc")) continue;
    std::string& text = texts.try_emplace(file.path, file.bytes).first->second;
    text.replace(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0, kHostPrelude);
  }
  return std::make_unique<Copy>(project, texts, std::move(kernel_prelude));
}

// Those on the line that a compiler has complained of.
Names blamed_by(std::string_view complaint, const SourceFiles& files) {
  Names names;
  for (const SourceFile& file : files) {
    const std::string start = file.path.filename().string() + ':';
    const std::size_t at = complaint.find(start);
    if (at == std::string_view::npos) continue;
    const auto line = to_integer(split(complaint.substr(at + start.size()), ":")[0]);
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
      if (file.tokens[i].line == line) names.emplace(file.tokens[i].text);
    }
  }
  return names;
}

}  // namespace

std::unique_ptr<Copy> adjustable_copy(const Project& project, const SourceFiles& files,
                                      std::vector<Knob>& knobs) {
  constexpr int kMostRetries = 3;
  const std::vector<Definition> definitions = definitions_in(files);
  Names every_constant;
  for (const Definition& one : definitions) every_constant.emplace(name_of(one));
  hold_fast(needed_when_compiling(files), definitions, knobs);
  for (int retries = 0;; ++retries) {
    Names blamed;
    try {
      return copy_for(project, files, definitions, knobs);
    } catch (const InputError& error) {
      if (retries < kMostRetries) blamed = blamed_by(error.what(), files);
    } catch (const HostFailed&) {
      blamed.clear();
    }
    if (!hold_fast(blamed, definitions, knobs) && !hold_fast(every_constant, definitions, knobs))
      return nullptr;
  }
}

framework::Answer tile_with(const SlotValues& values, const Project& copy, const Call& call) {
  const auto forget = [](const SlotValues*) { asked_values = nullptr; };
  const std::unique_ptr<const SlotValues, decltype(forget)> scope(asked_values = &values, forget);
  return copy.ask(framework::Question::kTile, call);
}

std::string kernel_setting(const Knob& knob, std::int64_t value) {
  const std::string_view own = knob.numbers[0].span.text();
  return fmt::format("#undef TILETUNE_KNOB_{0}\n#define TILETUNE_KNOB_{0} {1}\n", knob.slot,
                     value == knob.own_value ? std::string(own) : spelt_like(own, value));
}

extern "C" [[gnu::used, gnu::visibility("default")]] long long tiletune_knob_value(int slot,
                                                                                   long long own) {
  return asked_values != nullptr && asked_values->contains(slot) ? asked_values->at(slot) : own;
}

}  // namespace tiletune::project::tuning
