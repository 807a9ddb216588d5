#include "kernels/project/advice/edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "kernels/emulator/values/numbers.h"
#include "kernels/project/advice/guard.h"
#include "kernels/project/launch/launch.h"
#include "kernels/user/compile/driver.h"

namespace tiletune::project::tuning {
namespace {

using Edits = std::vector<Edit>;

// An earlier patch may have taken the name.
std::string free_name(const std::string& wanted, const SourceFiles& files) {
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? wanted : wanted + std::to_string(number);
    const auto has_it = [&](const SourceFile& file) {
      return file.bytes.find(name) != std::string::npos;
    };
    if (std::ranges::none_of(files, has_it)) return name;
  }
}

Edit inserting(const SourceFile& file, std::size_t byte, std::string text, std::string why) {
  return {&file, byte, byte, std::move(text), std::move(why)};
}

// On lines of their own, after the one that holds the token, if nothing else follows on that.
Edit lines_after(const SourceFile& file, std::size_t token, const std::string& lines,
                 std::string why) {
  const std::size_t end = file.byte_after(token);
  const std::size_t next = file.start_of_next_line(end);
  const std::string_view rest = std::string_view(file.bytes).substr(end, next - end);
  if (file.tokens.last_of_line(token) == token && rest.ends_with('\n') &&
      rest.find("/*") == std::string_view::npos)
    return inserting(file, next, lines, std::move(why));
  return inserting(file, end, '\n' + lines, std::move(why));
}

std::string change_text(const Knob& knob, std::int64_t value) {
  return fmt::format("{} from {} to {}", knob.name, knob.own_value, value);
}

bool stands_alone(const Span& span) {
  const user::Tokens& tokens = span.file->tokens;
  const bool is_assigned_whole =
      tokens.spell(span.first - 1, {"="}) && tokens[span.first - 2].is_word();
  return (is_assigned_whole || tokens[span.first - 1].is_any({"(", ","})) &&
         tokens[span.end].is_any({")", ",", ";"});
}

bool overlap(Edits edits) {
  std::ranges::sort(edits, {},
                    [](const Edit& one) { return std::pair(one.file->name, one.begin); });
  return std::ranges::adjacent_find(edits, [](const Edit& one, const Edit& next) {
           return one.file == next.file && next.begin < one.end;
         }) != edits.end();
}

class Editor {
 public:
  Editor(const Candidate& candidate, const Knobs& knobs)
      : candidate_(candidate),
        knobs_(knobs),
        guard_name_(free_name("IsTunedCall", knobs.files())),
        guard_(guard_text(guard_name_, knobs.project(), knobs.call())) {
    for (const Knob* knob : knobs.changed_in(candidate.knobs)) {
      if (knob->kind != Knob::Kind::kKernel) {
        of_host_.push_back(knob);
        continue;
      }
      kernels_values_.set(knob->name, value_of(*knob));
      for (const Number& number : knob->numbers)
        of_kernel_.push_back(replacing(number.span, spelt_like(number.span.text(), value_of(*knob)),
                                       change_text(*knob, value_of(*knob)) + ", for every call"));
    }
  }

  [[nodiscard]] std::vector<Edits> ways() const {
    if (of_host_.empty()) return {of_kernel_};
    std::vector<Edits> all;
    if (!guard_) return all;
    if (auto edits = where_they_are_used(); edits && !overlap(*edits)) all.push_back(*edits);
    for (const auto& [file, function] : tiling_functions()) {
      if (auto edits = after_the_answer(*file, *function)) all.push_back(*edits);
    }
    return all;
  }

 private:
  [[nodiscard]] std::int64_t value_of(const Knob& knob) const {
    return candidate_.knobs.integer(knob.name);
  }

  void add_guard(const SourceFile& file, const Function& before, Edits& edits) const {
    const std::string why = fmt::format("{}, the test for this call", guard_name_);
    const std::size_t earlier = edits.size();
    if (file.bytes.find(kGuardsHeader) == std::string::npos) {
      std::size_t first = 0;
      while (first < before.first && !file.tokens.spell(first, {"#"})) ++first;
      const std::string line = fmt::format("#include \"{}\"\n", kGuardsHeader);
      edits.push_back(
          first == before.first
              ? inserting(file, file.bytes.starts_with("\xef\xbb\xbf") ? 3 : 0, line, why)
              : lines_after(file, file.tokens.last_of_line(first), line, why));
    }
    edits.push_back(before.first == 0 ? inserting(file, 0, *guard_ + '\n', why)
                                      : lines_after(file, before.first - 1, '\n' + *guard_, why));
    for (Edit& added : std::span(edits).subspan(earlier)) added.adds_guard = true;
  }

  // Where the value can differ from call to call. A static would keep that of the first.
  [[nodiscard]] static bool can_vary(const Span& span) {
    const Function* function = span.file->function_around(span.first);
    return function != nullptr && !function->context.empty() &&
           !span.file->tokens[span.first].in_directive &&
           !span.file->follows(span.first, {"static", "constexpr", "thread_local"}) &&
           !span.file->tokens.spell(span.first - 2, {":", ":"});
  }

  [[nodiscard]] std::vector<Span> places_of(const Knob& knob) const {
    if (knob.kind == Knob::Kind::kAnswer) return settings_of(knob.name, knobs_.files());
    const Number& first = knob.numbers[0];
    if (first.is_named() && !can_vary(first.span))
      return uses_of(first, knobs_.files(), &SourceFile::is_hosts);
    std::vector<Span> spans;
    for (const Number& number : knob.numbers) spans.push_back(number.span);
    return spans;
  }

  [[nodiscard]] Edit guarded(const Knob& knob, const Span& span) const {
    const SourceFile& file = *span.file;
    const std::string test =
        fmt::format("{}({})", guard_name_, file.function_around(span.first)->context);
    const std::string why = change_text(knob, value_of(knob));
    if (knob.kind == Knob::Kind::kHost && knob.numbers[0].form == Number::Form::kUb) {
      const std::size_t line =
          file.start_of_line(file.byte_at(file.start_of_statement(span.first)));
      return lines_after(
          file, span.end + 1,
          fmt::format("{}if ({}) {} = {};\n",
                      file.bytes.substr(line, file.bytes.find_first_not_of(" \t", line) - line),
                      test, span.text(), value_of(knob)),
          why);
    }
    const std::string choice = fmt::format("{} ? {} : {}", test, value_of(knob), span.text());
    return replacing(span, stands_alone(span) ? choice : '(' + choice + ')', why);
  }

  [[nodiscard]] std::optional<Edits> where_they_are_used() const {
    constexpr std::size_t kMostPlaces = 8;
    Edits edits = of_kernel_;
    std::optional<Span> earliest;
    for (const Knob* knob : of_host_) {
      const std::vector<Span> spans = places_of(*knob);
      if (spans.empty() || spans.size() > kMostPlaces) return std::nullopt;
      for (const Span& span : spans) {
        if (!can_vary(span) || (earliest && earliest->file != span.file)) return std::nullopt;
        if (!earliest || span.first < earliest->first) earliest = span;
        edits.push_back(guarded(*knob, span));
      }
    }
    add_guard(*earliest->file, *earliest->file->function_around(earliest->first), edits);
    return edits;
  }

  // Those that are registered, and first the one that has set the block count.
  [[nodiscard]] std::vector<std::pair<const SourceFile*, const Function*>> tiling_functions()
      const {
    constexpr std::size_t kMostTried = 3;
    std::set<std::string_view> registered;
    for (const SourceFile& file : knobs_.files()) {
      for (std::size_t i = 0; file.is_hosts && i < file.tokens.size(); ++i) {
        if (!file.tokens[i].is_any({"SetTiling", "Tiling"}) || !file.tokens.spell(i + 1, {"("}))
          continue;
        if (const auto arguments = file.tokens.list_at(i + 1); !arguments.empty())
          registered.insert(file.tokens[arguments[0].second - 1].text);
      }
    }
    std::vector<std::pair<const SourceFile*, const Function*>> found;
    for (const SourceFile& file : knobs_.files()) {
      for (const Function& function : file.functions) {
        if (!function.context.empty() && registered.contains(file.tokens[function.name].text))
          found.emplace_back(&file, &function);
      }
    }
    const std::filesystem::path setter = answer_of(candidate_).block_dim_place.file;
    std::stable_partition(found.begin(), found.end(), [&](const auto& one) {
      return one.first->path.filename() == setter.filename();
    });
    found.resize(std::min(found.size(), kMostTried));
    return found;
  }

  // Named fields first, and then any other words that differ.
  [[nodiscard]] std::string data_statements(std::string from, const std::string& to) const {
    std::string text;
    const auto put = [&](std::int64_t offset, DType type, const std::string& name) {
      const std::int64_t size = size_bytes(type);
      if (offset + size > std::ssize(to) || from.compare(offset, size, to, offset, size) == 0)
        return;
      from.replace(offset, size, to, offset, size);
      text += fmt::format("  *reinterpret_cast<{}*>(data + {}) = {:.0f};{}\n", user::cpp_type(type),
                          offset,
                          emu::load_number(type, reinterpret_cast<const std::byte*>(&to[offset])),
                          name.empty() ? "" : "  // " + name);
    };
    for (const user::Member& member : layout_of(candidate_)) {
      if (member.dtype && member.extents.empty() && !is_float(*member.dtype))
        put(member.offset_bytes, *member.dtype, member.path);
    }
    for (std::int64_t at = 0; at < std::ssize(to); at += 4) put(at, DType::kU32, "");
    for (std::int64_t at = 0; at < std::ssize(to); ++at) put(at, DType::kU8, "");
    if (text.empty()) return text;
    return "  char* data = static_cast<char*>(context->GetRawTilingData()->GetData());\n" + text;
  }

  [[nodiscard]] std::optional<Edits> after_the_answer(const SourceFile& file,
                                                      const Function& function) const {
    const Realized untuned = knobs_.realize(kernels_values_);
    if (std::holds_alternative<Rejection>(untuned)) return std::nullopt;
    const framework::Answer& from = answer_of(std::get<Candidate>(untuned));
    const framework::Answer& to = answer_of(candidate_);
    if (from.tiling_data.size() != to.tiling_data.size()) return std::nullopt;
    std::string body = data_statements(from.tiling_data, to.tiling_data);
    if (to.block_dim != from.block_dim)
      body += fmt::format("  context->SetBlockDim({});\n", to.block_dim);
    if (to.tiling_key != from.tiling_key)
      body += fmt::format("  context->SetTilingKey({}ULL);\n", to.tiling_key);
    for (std::size_t i = 0;
         to.workspace_bytes != from.workspace_bytes && i < to.workspace_bytes.size(); ++i)
      body += fmt::format("  context->GetWorkspaceSizes({})[{}] = {};\n", to.workspace_bytes.size(),
                          i, to.workspace_bytes[i]);

    const Span name{&file, function.name, function.name + 1};
    const std::string renamed = free_name(fmt::format("Untuned{}", name.text()), knobs_.files());
    std::vector<std::string> changes;
    for (const Knob* knob : of_host_) changes.push_back(change_text(*knob, value_of(*knob)));
    Edits edits = of_kernel_;
    add_guard(file, function, edits);
    edits.push_back(replacing(name, renamed, "the TilingFunc stays as it is, under another name"));
    edits.push_back(lines_after(
        file, function.close,
        fmt::format("\n// The answer of {0} with {1}.\n"
                    "{2}(gert::TilingContext* context) {{\n"
                    "  const ge::graphStatus status = {0}(context);\n"
                    "  if (status != ge::GRAPH_SUCCESS || !{3}(context)) return status;\n"
                    "  if (context->GetRawTilingData()->GetDataSize() != {4}) return status;\n"
                    "{5}  return status;\n}}\n",
                    renamed, fmt::join(changes, " and "),
                    Span{&file, function.first, name.end}.text(), guard_name_,
                    to.tiling_data.size(), body),
        fmt::to_string(fmt::join(changes, ", "))));
    return edits;
  }

  const Candidate& candidate_;
  const Knobs& knobs_;
  std::string guard_name_;
  std::optional<std::string> guard_;
  std::vector<const Knob*> of_host_;
  Fields kernels_values_;
  Edits of_kernel_;
};

}  // namespace

std::vector<std::vector<Edit>> ways_to_reach(const Candidate& candidate, const Knobs& knobs) {
  return Editor(candidate, knobs).ways();
}

}  // namespace tiletune::project::tuning
