#include "kernels/project/knobs/knobs.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "kernels/emulator/values/numbers.h"
#include "kernels/project/launch/launch.h"
#include "planner/user/planner.h"

namespace tiletune::project::tuning {
namespace {

using Kind = Knob::Kind;

Knob knob_for(Kind kind, const Number& number) {
  const Meaning meaning = number.form >= Number::Form::kBuffers
                              ? Meaning::kTiling
                              : meaning_of(number.name, number.value);
  return {kind, number.name, number.value, meaning, {number}, number.span};
}

void note_buffer_uses(const std::vector<Span>& uses, Knob& knob) {
  for (const Span& use : uses) {
    const user::Tokens& tokens = use.file->tokens;
    if (!use.file->follows(use.first, {"InitBuffer"})) continue;
    const bool stands_alone = tokens.spell(use.first - 1, {","}) && tokens.spell(use.end, {","});
    (stands_alone ? knob.counts_buffers : knob.sizes_buffers) = true;
  }
}

// Each value costs a build, so these are few: a second buffer, and one length of a tile.
std::vector<const Knob*> usual_in_kernel(const std::vector<Knob>& knobs) {
  constexpr std::int64_t kShortestTile = 16;
  const Knob* buffers = nullptr;
  const Knob* tile = nullptr;
  const auto promise = [](const Knob* knob) {
    return knob == nullptr ? 0 : 2 * int{names_a_tile(knob->name)} + int{knob->sizes_buffers};
  };
  for (const Knob& knob : knobs) {
    if (knob.kind != Kind::kKernel || knob.meaning != Meaning::kTiling) continue;
    if (knob.counts_buffers && knob.own_value == 1 && buffers == nullptr) buffers = &knob;
    if (knob.own_value >= kShortestTile && promise(&knob) > promise(tile)) tile = &knob;
  }
  return {buffers, tile};
}

// Returns false if it does not fit.
bool store_field(const user::Member& field, std::int64_t value, std::string& data) {
  if (field.offset_bytes + size_bytes(*field.dtype) > std::ssize(data)) return false;
  auto* place = reinterpret_cast<std::byte*>(&data[field.offset_bytes]);
  emu::store_number(*field.dtype, static_cast<emu::Number>(value), {}, place);
  return emu::load_number(*field.dtype, place) == static_cast<emu::Number>(value);
}

}  // namespace

Knobs::Knobs(std::shared_ptr<const Project> project, Call call,
             const std::optional<std::vector<std::string>>& asked)
    : project_(std::move(project)),
      call_(std::move(call)),
      files_(own_sources(*project_)),
      own_(candidate_of(*project_, call_, project_->ask(framework::Question::kTile, call_))) {
  std::vector<Number> numbers;
  for (const SourceFile& file : files_)
    std::ranges::move(numbers_in(file, project_->device()), std::back_inserter(numbers));
  add_answer_knobs();
  add_kernel_knobs(numbers);
  add_host_knobs(numbers);
  give_slots(asked);
  copy_ = adjustable_copy(*project_, files_, knobs_);
  if (copy_ && !is_same_launch(candidate_of(*project_, call_, answer_with({})), own_)) {
    copy_.reset();
    answers_.clear();
  }
  for (Knob& knob : knobs_) knob.slot = copy_ ? knob.slot : -1;
  own_ = std::get<Candidate>(realize({}));
  keep_those_that_matter();
  settle_names();
}

const std::shared_ptr<const Project>& Knobs::adjustable() const {
  return copy_ ? copy_->project() : project_;
}

std::filesystem::path Knobs::original_of(const std::filesystem::path& path) const {
  return copy_ ? copy_->original_of(path) : path;
}

void Knobs::add_answer_knobs() {
  const auto add = [&](std::string_view name, std::int64_t value,
                       const std::optional<user::Member>& field) {
    const std::vector<Span> settings = settings_of(name, files_);
    knobs_.push_back({Kind::kAnswer,
                      std::string(name),
                      value,
                      meaning_of(name, value),
                      {},
                      settings.empty() ? std::nullopt : std::optional(settings.back()),
                      field});
  };
  add(kBlockDim, own_.block_dim, std::nullopt);
  const user::Instance& instance = user::instance_of(own_);
  for (const user::Member& member : layout_of(own_)) {
    const Value* value = instance.numbers.find(member.path);
    if (value != nullptr && std::holds_alternative<std::int64_t>(*value) &&
        member.path != kBlockDim)
      add(member.path, std::get<std::int64_t>(*value), member);
  }
}

void Knobs::add_kernel_knobs(const std::vector<Number>& numbers) {
  const std::size_t first = knobs_.size();
  const auto knob_of = [&](const Number& number) {
    return std::find_if(knobs_.begin() + i64(first), knobs_.end(), [&](const Knob& knob) {
      return knob.name == number.name && knob.own_value == number.value;
    });
  };
  for (const Number& number : numbers) {
    if (!number.span.file->is_kernels || knob_of(number) != knobs_.end()) continue;
    Knob knob = knob_for(Kind::kKernel, number);
    knob.counts_buffers = number.form == Number::Form::kBuffers;
    const std::vector<Span> uses =
        number.is_named() ? uses_of(number, files_, &SourceFile::is_kernels) : std::vector<Span>();
    note_buffer_uses(uses, knob);
    if (knob.counts_buffers) knob.meaning = Meaning::kTiling;
    knob.numbers.clear();
    if (knob.counts_buffers || !uses.empty()) knobs_.push_back(std::move(knob));
  }
  for (const Number& number : numbers) {
    const auto knob = knob_of(number);
    if (knob != knobs_.end() && (number.is_named() || number.form == Number::Form::kBuffers ||
                                 (!number.span.file->is_kernels && number.name != "buffers")))
      knob->numbers.push_back(number);
  }
}

// A name that the kernel has too stands for the same thing there, and must not change alone.
void Knobs::add_host_knobs(const std::vector<Number>& numbers) {
  constexpr std::size_t kMostKnobs = 400;
  for (const Number& number : numbers) {
    const SourceFile& file = *number.span.file;
    const auto is_kernels = [&](const Knob& knob) {
      return knob.kind == Kind::kKernel && knob.name == number.name;
    };
    if (!file.is_hosts || (file.is_kernels && !number.is_named()) ||
        std::ranges::any_of(knobs_, is_kernels))
      continue;
    const auto twin = std::ranges::find_if(knobs_, [&](const Knob& knob) {
      return knob.kind == Kind::kHost && knob.numbers[0].form == number.form &&
             number.form >= Number::Form::kCores;
    });
    if (twin != knobs_.end()) {
      twin->numbers.push_back(number);
    } else if (meaning_of(number.name, number.value) != Meaning::kLabel &&
               knobs_.size() < kMostKnobs) {
      knobs_.push_back(knob_for(Kind::kHost, number));
    }
  }
}

void Knobs::give_slots(const std::optional<std::vector<std::string>>& asked) {
  const std::vector<const Knob*> usual = usual_in_kernel(knobs_);
  for (int slot = 0; Knob & knob : knobs_) {
    const auto is_it = [&](const std::string& name) {
      return letters_of(name.substr(0, name.find('@'))) == letters_of(knob.name);
    };
    const bool is_wanted =
        asked ? std::ranges::any_of(*asked, is_it) : std::ranges::count(usual, &knob) != 0;
    if (knob.kind == Kind::kHost || (knob.kind == Kind::kKernel && is_wanted)) knob.slot = slot++;
  }
}

void Knobs::note_effects(Knob& knob) const {
  const Fields& own_fields = user::instance_of(own_).numbers;
  const std::int64_t own = knob.own_value;
  for (const std::int64_t value : std::set{std::max<std::int64_t>(own / 8, 1), (own + 1) / 2,
                                           std::min<std::int64_t>(4 * own, INT32_MAX)}) {
    if (value == own) continue;
    try {
      const Candidate other = candidate_of(*project_, call_, answer_with({{knob.slot, value}}));
      knob.moves_blocks |= other.block_dim != own_.block_dim;
      for (const Field& field : user::instance_of(other).numbers) {
        if (std::ranges::count(own_fields, field) == 0) knob.moved_fields.insert(field.name);
      }
      if (own_fields.empty() && answer_of(other).tiling_data != answer_of(own_).tiling_data)
        knob.moved_fields.insert("");
    } catch (const HostFailed& failure) {
      if (failure.fault.code == emu::FaultCode::kTimeout) return;
    }
  }
}

void Knobs::keep_those_that_matter() {
  for_each_in_parallel(knobs_.size(), [&](std::size_t i) {
    if (knobs_[i].kind == Kind::kHost && knobs_[i].slot >= 0) note_effects(knobs_[i]);
  });
  std::erase_if(knobs_, [](const Knob& knob) {
    return knob.kind == Kind::kHost && !knob.moves_blocks && knob.moved_fields.empty();
  });
}

// A field keeps its name, and gives way only to the literal that is stored in it. Other numbers of
// a name that is taken get their line after it.
void Knobs::settle_names() {
  for (std::size_t i = 0; i < knobs_.size(); ++i) {
    Knob& knob = knobs_[i];
    const auto before = std::span(knobs_).first(i);
    const auto namesake = std::ranges::find(before, knob.name, &Knob::name);
    if (namesake == before.end()) continue;
    if (namesake->kind == Kind::kAnswer && knob.kind == Kind::kHost &&
        knob.numbers[0].form == Number::Form::kSetting && namesake->own_value == knob.own_value) {
      namesake->name.clear();
      continue;
    }
    knob.name += fmt::format("@{}", knob.place->line());
    while (std::ranges::count(before, knob.name, &Knob::name) != 0) knob.name += '_';
  }
  std::erase_if(knobs_, [](const Knob& knob) { return knob.name.empty(); });
}

const Knob& Knobs::named(std::string_view name) const {
  constexpr std::size_t kMostListed = 24;
  auto found = std::ranges::find(knobs_, trim(name), &Knob::name);
  if (found == knobs_.end()) {
    found = std::ranges::find(knobs_, canonical(name),
                              [](const Knob& knob) { return canonical(knob.name); });
  }
  const std::string field = fmt::format("knob '{}'", name);
  if (found == knobs_.end()) {
    std::vector<std::string> names;
    for (const Knob& knob : knobs_) names.push_back(knob.name);
    throw InputError(
        field, "the project has no such number, or none that matters for this call",
        suggest(name, names,
                names.size() > kMostListed ? "Leave out --knob to see those that it has" : ""));
  }
  if (found->kind == Kind::kKernel && found->slot < 0)
    throw InputError(field, "the host code needs its value at compile time",
                     "Change it by hand on both sides, and run `tiletune check`");
  return *found;
}

std::vector<const Knob*> Knobs::changed_in(const Fields& values) const {
  std::vector<const Knob*> changed;
  for (const Field& value : values) {
    const Knob& knob = named(value.name);
    if (value.value != Value(knob.own_value)) changed.push_back(&knob);
  }
  return changed;
}

framework::Answer Knobs::answer_with(const SlotValues& values) const {
  std::unique_lock lock(mutex_);
  if (answers_.contains(values)) return answers_[values];
  lock.unlock();
  framework::Answer answer = tile_with(values, *adjustable(), call_);
  lock.lock();
  return answers_[values] = std::move(answer);
}

Realized Knobs::realize(const Fields& values) const {
  const std::vector<const Knob*> changed = changed_in(values);
  SlotValues of_host;
  std::string of_kernel;
  for (const Knob* knob : changed) {
    const std::int64_t value = values.integer(knob->name);
    if (knob->meaning == Meaning::kMathematics)
      return Rejection{"changes the mathematics", values,
                       knob->name + " is no number of the tiling"};
    if (knob->kind != Kind::kAnswer) of_host[knob->slot] = value;
    if (knob->kind == Kind::kKernel) of_kernel += kernel_setting(*knob, value);
  }
  framework::Answer answer;
  try {
    answer = answer_with(of_host);
  } catch (const HostFailed& failure) {
    if (changed.empty()) throw;
    return Rejection{"the TilingFunc fails", values, failure.fault.message};
  }
  for (const Knob* knob : changed) {
    if (knob->kind != Kind::kAnswer) continue;
    const std::int64_t value = values.integer(knob->name);
    if (!knob->field) {
      answer.block_dim = value;
    } else if (answer.tiling_key != own_.tiling_key ||
               !store_field(*knob->field, value, answer.tiling_data)) {
      return Rejection{"does not fit its field", values,
                       fmt::format("{} cannot hold {}", knob->name, value)};
    }
  }
  // The outputs were prepared as the project's own tiling asks.
  if (answer.clears_outputs != answer_of(own_).clears_outputs)
    return Rejection{"needs other outputs", values, "SetNeedAtomic differs"};
  Candidate candidate = candidate_of(*adjustable(), call_, answer);
  std::any_cast<user::Instance&>(candidate.tiling).defines += of_kernel;
  candidate.knobs = values;
  return candidate;
}

// The padding of a struct holds whatever the host's stack did.
bool is_same_launch(const Candidate& one, const Candidate& other) {
  const user::Instance& ours = user::instance_of(one);
  const user::Instance& theirs = user::instance_of(other);
  return one.block_dim == other.block_dim && one.tiling_key == other.tiling_key &&
         one.workspace_bytes == other.workspace_bytes &&
         (ours.tiling_bytes == theirs.tiling_bytes ||
          (!ours.numbers.empty() && ours.numbers == theirs.numbers));
}

}  // namespace tiletune::project::tuning
