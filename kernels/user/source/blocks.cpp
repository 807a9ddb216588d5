#include "kernels/user/source/blocks.h"

#include <fmt/format.h>

#include <vector>

#include "base/text.h"
#include "kernels/user/source/rewriter.h"
#include "kernels/user/source/tokens.h"

namespace tiletune::user {
namespace {

struct OpenBlock {
  std::size_t end;
  std::size_t statement;   // where the latest one starts
  bool is_branch = false;  // that one follows an if or an else, without braces
  std::size_t end_of_parentheses = 0;
  bool parentheses_are_condition = false;
};

void step_within(OpenBlock& block, const Tokens& tokens, std::size_t at) {
  if (at < block.end_of_parentheses) return;
  if (tokens.spell(at, {"("})) {
    block.end_of_parentheses = tokens.closing(at);
    block.parentheses_are_condition = tokens[at - 1].is_any({"if", "constexpr"});
    return;
  }
  const bool starts_branch = tokens.spell(at, {"else"}) ||
                             (at == block.end_of_parentheses && block.parentheses_are_condition);
  const bool ends_label = tokens.spell(at, {":"}) &&
                          tokens[block.statement].is_any({"case", "default"}) &&
                          !tokens.spell(at - 1, {":"}) && !tokens.spell(at + 1, {":"});
  if (starts_branch || ends_label || tokens.spell(at, {";"})) {
    block.statement = at + 1;
    block.is_branch = starts_branch;
  }
}

std::size_t end_of_cut(const OpenBlock& block, const Tokens& tokens) {
  std::size_t at = block.statement;
  for (; at < block.end && !tokens[at].is_any({"case", "default"}); ++at) {
    if (block.is_branch && tokens.spell(at, {";"})) return at + 1;
    if (tokens[at].is_any({"(", "{"})) at = tokens.closing(at);
  }
  return at;
}

}  // namespace

std::string with_blocks_cut_short(std::string_view preprocessed,
                                  const std::map<WordAt, std::string>& endings) {
  if (endings.empty()) return std::string(preprocessed);
  return with_blocks_cut_short(
      preprocessed, [&](const Tokens& tokens, std::size_t at, std::string_view file, int line) {
        const auto ending = endings.find({std::string(file), line, std::string(tokens[at].text)});
        return ending != endings.end() ? std::optional(ending->second) : std::nullopt;
      });
}

std::string refusing(std::string_view refusal, std::string_view text, const WordAt& place) {
  return fmt::format(
      "::tiletune::ascendc::core().refuse(::tiletune::emu::Refusal::{}, {}, {{{}, {}}});", refusal,
      c_string(text), c_string(place.file), place.line);
}

std::string with_blocks_cut_short(std::string_view preprocessed, const EndingFor& ending_for) {
  const Tokens tokens(preprocessed);
  std::map<std::size_t, std::string> changes;
  std::vector<OpenBlock> open;
  std::string file;
  int line_offset = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    // `# 12 "file"` says where the next line is from.
    if (const std::string_view name = tokens[at + 2].text;
        token.text == "#" && name.starts_with('"')) {
      file = name.substr(1, name.size() - 2);
      line_offset = static_cast<int>(to_integer(tokens[at + 1].text).value_or(0)) - token.line - 1;
    }
    if (token.in_directive || changes.contains(at)) continue;
    // Not the braces of a class, a namespace or an initialiser.
    if (token.text == "{" && ((!open.empty() && open.back().statement == at) ||
                              tokens[at - 1].is_any({")", "const", "noexcept", "do"}))) {
      open.push_back({tokens.closing(at), at + 1});
    } else if (!open.empty() && at == open.back().end) {
      open.pop_back();
      if (!open.empty() && at > open.back().end_of_parentheses)
        open.back() = {open.back().end, at + 1};
    } else if (!open.empty()) {
      const auto ending = ending_for(tokens, at, file, token.line + line_offset);
      if (!ending) {
        step_within(open.back(), tokens, at);
        continue;
      }
      const std::size_t end = end_of_cut(open.back(), tokens);
      for (std::size_t part = open.back().statement; part < end; ++part) {
        if (!tokens[part].in_directive) changes[part] = part == at ? *ending : "";
      }
      open.back() = {open.back().end, end};
    }
  }
  return rewritten(tokens, {}, changes);
}

}  // namespace tiletune::user
