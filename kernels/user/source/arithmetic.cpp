#include "kernels/user/source/arithmetic.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "kernels/user/source/tokens.h"

namespace tiletune::user {
namespace {

// Statements that run together, but for those of the blocks within.
struct Block {
  std::size_t opener;  // the count goes after this token
  std::size_t first;
  std::size_t end;
  bool is_function = false;
  int operations = 0;
  int divisions = 0;
};

std::size_t end_of_statement(const Tokens& tokens, std::size_t at) {
  constexpr int kMostParts = 1000;  // or a chain of ifs would take quadratic time
  for (int parts = 0; parts < kMostParts && at < tokens.size() && !tokens[at].is_any({";", "}"});
       ++at, ++parts) {
    if (tokens.spell(at, {"{"})) return tokens.closing(at);
    if (tokens[at].is_any({"(", "["})) at = tokens.closing(at);
  }
  return at;
}

std::optional<Block> function_at(const Tokens& tokens, std::size_t name) {
  const bool may_be_named = tokens[name].is_word() || tokens[name].is_any({"]", ">"});
  if (!may_be_named || tokens[name].is_any({"switch", "catch", "return", "constexpr", "decltype",
                                            "alignas", "__attribute__", "typeof", "__typeof__"}))
    return std::nullopt;
  std::size_t body = tokens.closing(name + 1) + 1;
  while (tokens[body].is_any({"const", "noexcept", "override", "mutable"})) ++body;
  if (!tokens.spell(body, {"{"})) return std::nullopt;
  return Block{body, body, tokens.closing(body), true};
}

std::optional<Block> block_at(const Tokens& tokens, std::size_t at) {
  const auto statement_after = [&](std::size_t opener, std::size_t first) {
    return opener < tokens.size()
               ? std::optional(Block{opener, first, end_of_statement(tokens, opener + 1)})
               : std::nullopt;
  };
  if (tokens[at].is_any({"else", "do"}))
    return tokens.spell(at + 1, {"if"}) ? std::nullopt : statement_after(at, at);
  const std::size_t open = tokens.spell(at, {"if", "constexpr"}) ? at + 2 : at + 1;
  if (!tokens.spell(open, {"("})) return std::nullopt;
  const std::size_t close = tokens.closing(open);
  if (tokens.spell(at, {"if"})) return statement_after(close, close);
  if (!tokens[at].is_any({"for", "while"})) return function_at(tokens, at);
  // The end of a do loop, or a loop with no body. A line marker may follow a long macro call.
  std::size_t next = close + 1;
  while (tokens[next].in_directive) ++next;
  if (tokens.spell(next, {";"})) return std::nullopt;
  return statement_after(close, open);
}

// A number, a size, or a name written as constants are: kBlock, BLOCK_BYTES.
bool looks_constant(const Token& token) {
  const std::string_view text = token.text;
  const auto is_lower = [](unsigned char c) { return std::islower(c) != 0; };
  if (!token.is_word())
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  return text == "sizeof" ||
         (text.size() > 1 &&
          (text[0] == 'k' ? !is_lower(text[1]) : std::ranges::none_of(text, is_lower)));
}

// An operator counts at its first character, which follows a value.
void count_operator(const Tokens& tokens, std::size_t at, Block& block) {
  const Token& left = tokens[at - 1];
  if (!left.is_word() && !looks_constant(left) && !left.is_any({")", "]"})) return;
  const Token& right = tokens[tokens.spell(at + 1, {"="}) ? at + 2 : at + 1];
  if (looks_constant(left) && looks_constant(right)) return;
  // A single < or > may be a template's bracket, and a comparison is part of its branch.
  const bool shifts = tokens.spell(at, {"<", "<"}) || tokens.spell(at, {">", ">"});
  if (tokens[at].is_any({"/", "%"}) && !looks_constant(right)) {
    ++block.divisions;
  } else if (shifts || tokens[at].is_any({"+", "-", "*", "/", "%", "&", "|", "^", "?", "["})) {
    ++block.operations;
  }
}

std::vector<Block> counted_blocks(const Tokens& tokens, std::string_view ours) {
  std::vector<Block> blocks;
  std::vector<std::size_t> open;
  bool is_users = true;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens.spell(at, {"#"}) && tokens[at + 2].text.starts_with('"'))
      is_users = marks_users_lines(tokens, at, ours);
    if (!is_users || tokens[at].in_directive) continue;
    if (const auto block = block_at(tokens, at)) {
      open.push_back(blocks.size());
      blocks.push_back(*block);
    }
    while (!open.empty() && blocks[open.back()].end < at) open.pop_back();
    const auto owner = std::find_if(open.rbegin(), open.rend(),
                                    [&](std::size_t i) { return blocks[i].first <= at; });
    if (owner != open.rend()) count_operator(tokens, at, blocks[*owner]);
  }
  return blocks;
}

}  // namespace

std::string counting_arithmetic(std::string_view preprocessed, const std::filesystem::path& ours) {
  const Tokens tokens(preprocessed);
  std::vector<Block> blocks = counted_blocks(tokens, ours.native());
  std::ranges::stable_sort(blocks, {}, &Block::opener);
  std::string text;
  const char* copied = preprocessed.data();
  for (const Block& block : blocks) {
    if (block.is_function && block.operations + block.divisions == 0) continue;
    const std::string_view opener = tokens[block.opener].text;
    const std::string count =
        fmt::format("::tiletune::ascendc::count_block({}, {})", block.operations, block.divisions);
    // With its own else, the if fits before any statement and takes no other's else.
    text.append(copied, opener.data() + opener.size())
        .append(block.is_function ? count + ";" : fmt::format(" if ({}, false) {{}} else ", count));
    copied = opener.data() + opener.size();
  }
  return text.append(copied, preprocessed.data() + preprocessed.size());
}

}  // namespace tiletune::user
