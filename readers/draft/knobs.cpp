#include "readers/draft/knobs.h"

#include "base/text.h"
#include "readers/draft/guesses.h"

namespace tiletune::draft {
namespace {

void add_knob(Draft& draft, const std::string& name, std::set<std::int64_t> values,
              std::int64_t own) {
  values.insert(own);
  draft.knobs.push_back({name, values});
  draft.baseline[name] = own;
}

// `number` lies in the draft, which is left as it was. Equal times show a number that is not used.
bool is_free(Json& number, const Draft& draft, const Trial& own, const Trials& trials) {
  const std::int64_t value = number;
  number = value % 2 == 0 ? value / 2 : value * 2;
  const Trial other = trials.run(draft);
  number = value;
  return other.is_clean() && other.results == own.results && other.time_us != own.time_us;
}

void add_cores(Draft& draft, const Trial& own, const Trials& trials) {
  Json& blocks = draft.block_dim.value;
  if (!blocks.is_number_integer() || !is_free(blocks, draft, own, trials)) return;
  const std::int64_t most = trials.setting().device.cores;
  std::set<std::int64_t> counts{most};
  for (std::int64_t count = 1; count < most; count += std::min<std::int64_t>(count, 8))
    counts.insert(count);
  add_knob(draft, "cores", counts, blocks);
  blocks = "cores";
}

void add_tile(Draft& draft, const Trial& own, const Trials& trials) {
  constexpr std::size_t kMostTried = 3;
  constexpr std::int64_t kMostTile = 1 << 16;
  std::vector<std::pair<std::string, Json*>> numbers;
  for (Argument& argument : draft.arguments) {
    if (argument.has_role("scalar")) numbers.emplace_back(argument.name(), &argument.keys["value"]);
    for (Line& field : argument.fields) numbers.emplace_back(field.name, &field.value);
  }
  std::erase_if(numbers, [](const auto& one) {
    return !has_word(one.first, "tile ub chunk") || has_word(one.first, "tail last") ||
           !one.second->is_number_integer() || *one.second < 1 || *one.second > 4 * kMostTile;
  });
  numbers.resize(std::min(numbers.size(), kMostTried));
  for (const auto& [name, number] : numbers) {
    if (!is_free(*number, draft, own, trials)) continue;
    const std::int64_t own_tile = *number;
    std::set<std::int64_t> tiles;
    for (std::int64_t tile = own_tile; tile % 2 == 0 && tile > own_tile / 8; tile /= 2)
      tiles.insert(tile / 2);
    for (std::int64_t tile = own_tile; tile <= std::min(kMostTile, 128 * own_tile); tile *= 2)
      tiles.insert(tile);
    add_knob(draft, "tile", tiles, own_tile);
    *number = "tile";
    return;
  }
}

// Empty unless a define could stand for every use of the name.
std::optional<std::int64_t> own_buffers(const user::Sources& sources, std::string_view name) {
  std::set<std::int64_t> values;
  for (const user::Sources::File& file : sources.files()) {
    const user::Tokens& tokens = file.tokens;
    for (std::size_t i = 0; i < tokens.size() && !file.is_hosts; ++i) {
      if (tokens[i].text != name) continue;
      if (tokens.spell(i - 2, {":", ":"})) return std::nullopt;
      const bool is_macro = tokens.spell(i - 1, {"define"});
      const bool is_constant = tokens.spell(i + 1, {"="}) && tokens.spell(i + 3, {";"});
      if (is_macro || is_constant) {
        values.insert(to_integer(tokens[i + (is_macro ? 1 : 2)].text).value_or(0));
      } else if (tokens[i - 1].is_word()) {
        return std::nullopt;
      }
    }
  }
  if (values.size() != 1 || *values.begin() < 1) return std::nullopt;
  return *values.begin();
}

void add_buffers(Draft& draft, const Trial& own, const user::Sources& sources,
                 const Trials& trials) {
  const auto buffers = own_buffers(sources, "BUFFER_NUM");
  if (!buffers) return;
  Draft with = draft;
  with.defines.push_back({"BUFFER_NUM", "buffers"});
  add_knob(with, "buffers", {1, 2}, *buffers);
  const Trial trial = trials.run(with);
  if (trial.is_clean() && trial.time_us == own.time_us) draft = std::move(with);
}

}  // namespace

void add_knobs(Draft& draft, const Trial& own, const user::Sources& sources, const Trials& trials) {
  const bool tells_cores_apart = sources.mention("GetBlockIdx") || sources.mention("block_idx") ||
                                 sources.mention("get_block_idx");
  if (!draft.baseline.contains("cores") && tells_cores_apart) add_cores(draft, own, trials);
  if (!draft.baseline.contains("tile")) add_tile(draft, own, trials);
  add_buffers(draft, own, sources, trials);
}

}  // namespace tiletune::draft
