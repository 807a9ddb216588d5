#include "readers/draft/project/usual_call.h"

#include <fmt/format.h>

#include "base/arithmetic.h"
#include "base/errors.h"
#include "base/text.h"
#include "planner/op_planner.h"
#include "readers/draft/guesses.h"

namespace tiletune::draft {
namespace {

using Texts = std::vector<std::string>;

// What the inputs after the first are to it.
enum class Others { kAsNamed, kAlike, kLastAxis, kFirstAxis, kOuterAxes, kSingle };

Shape shape_beside(const Shape& first, const std::string& name, Others others) {
  if (others == Others::kAsNamed) {
    others = has_word(name, "gamma beta bias weight")       ? Others::kLastAxis
             : has_word(name, "scalar value alpha lr axis") ? Others::kSingle
                                                            : Others::kAlike;
  }
  if (others == Others::kAlike) return first;
  if (others == Others::kOuterAxes && first.size() > 1) return {first.begin(), first.end() - 1};
  return {others == Others::kLastAxis ? first.back() : others == Others::kFirstAxis ? first[0] : 1};
}

// Small, since a project that fits only one shape is most often written for the first.
std::vector<Texts> usual_shapes(const framework::Definition& op) {
  const std::vector<Shape> firsts{{8, 2048},       {16384},          {64, 64}, {8, 16, 128},
                                  {2, 16, 32, 32}, {2, 8, 8, 8, 16}, {8, 16},  {256},
                                  {2, 64, 3},      {2, 64, 4}};
  std::vector<Texts> all;
  for (const bool has_optional : {false, true}) {
    for (const Others others : {Others::kAsNamed, Others::kAlike, Others::kLastAxis,
                                Others::kFirstAxis, Others::kOuterAxes, Others::kSingle}) {
      for (const Shape& first : firsts) {
        Texts texts;
        for (const framework::Port& port : op.inputs.empty() ? op.outputs : op.inputs) {
          if (port.presence == framework::Presence::kOptional && !has_optional) continue;
          texts.push_back(fmt::format(
              "{}={}", port.name,
              to_string(texts.empty() ? first : shape_beside(first, port.name, others))));
        }
        if (std::ranges::count(all, texts) == 0) all.push_back(texts);
      }
    }
  }
  return all;
}

std::string usual_value(const framework::Attribute& attribute, std::size_t turn) {
  using enum framework::AttributeType;
  const std::string& name = attribute.name;
  if (attribute.type == kString) {
    if (!attribute.text.empty()) return attribute.text;
    return has_word(name, "reduction reduce") ? "sum" : has_word(name, "format") ? "NCHW" : "";
  }
  if (attribute.type == kFloat || attribute.type == kFloats)
    return has_word(name, "eps epsilon") ? "1e-5" : "1";
  if (attribute.type == kBool || attribute.type == kBools) return "false";
  if (attribute.type == kInt) return std::array{"1", "0", "2"}[turn];
  return std::array{"1", "1,1", "1,1,1"}[turn];
}

std::vector<Texts> usual_attributes(const framework::Definition& op, const Texts& given) {
  std::set<std::string> named;
  for (const std::string& assignment : assignments_in(given))
    named.insert(canonical(assignment.substr(0, assignment.find('='))));
  std::vector<Texts> all;
  for (std::size_t turn = 0; turn < 3; ++turn) {
    Texts texts;
    for (const framework::Attribute& attribute : op.attributes) {
      if (attribute.is_required && !named.contains(canonical(attribute.name)))
        texts.push_back(attribute.name + '=' + usual_value(attribute, turn));
    }
    if (std::ranges::count(all, texts) == 0) all.push_back(texts);
  }
  return all;
}

// The first few of the OpDef's combinations.
std::vector<Texts> usual_types(const framework::Definition& op) {
  constexpr std::size_t kMostTried = 3;
  std::vector<Texts> all;
  for (const project::Combination& types : project::combinations_of(op)) {
    if (std::ranges::count(types, nullptr) != 0) continue;
    Texts texts;
    for (std::size_t i = 0; i < op.inputs.size(); ++i)
      texts.push_back(fmt::format("{}={}", op.inputs[i].name, types[i]->name));
    if (all.size() < kMostTried && std::ranges::count(all, texts) == 0) all.push_back(texts);
  }
  if (all.empty()) all.emplace_back();
  return all;
}

class CallSearch {
 public:
  CallSearch(const std::shared_ptr<const project::Project>& project, const project::CallText& given)
      : project_(project), given_(given) {}

  TriedCall run() {
    const framework::Definition& op = project_->op();
    const auto shapes =
        given_.shapes.empty() ? usual_shapes(op) : std::vector<Texts>{given_.shapes};
    const auto attributes = usual_attributes(op, given_.attrs);
    for (const Texts& types :
         given_.dtypes.empty() ? usual_types(op) : std::vector<Texts>{given_.dtypes}) {
      try_types(types, shapes, attributes);
      if (best_ && best_->trial.is_clean()) break;
    }
    if (best_ && !best_->trial.is_clean() && !best_->trial.is_hopeless() && hangs_ == 0)
      try_outputs_as_written();
    if (best_ && !best_->trial.is_clean() && given_.shapes.empty())
      best_->guesses.emplace_back(
          "no usual call ran without a fault, so the operator may not be meant for this one");
    if (best_) return *std::move(best_);
    if (!given_.shapes.empty() && attributes[0].empty()) std::rethrow_exception(first_error_);
    Texts wanted;
    for (const framework::Port& port : op.inputs) {
      if (given_.shapes.empty()) wanted.push_back(fmt::format("--shape {}=DIMS", port.name));
    }
    for (const std::string& text : attributes[0])
      wanted.push_back(fmt::format("--attr {}=VALUE", text.substr(0, text.find('='))));
    throw InputError(op.name, "none of the usual calls was accepted; " + first_refusal_,
                     fmt::format("Describe one with {}", fmt::join(wanted, " ")));
  }

 private:
  static constexpr int kMostRunsOfAType = 16;
  static constexpr int kMostHangs = 2;

  void try_types(const Texts& types, const std::vector<Texts>& all_shapes,
                 const std::vector<Texts>& all_attributes) {
    int runs = 0;
    for (const Texts& shapes : all_shapes) {
      for (const Texts& attributes : all_attributes) {
        if (hangs_ >= kMostHangs || runs >= kMostRunsOfAType) return;
        project::CallText text = given_;
        text.dtypes = types;
        text.shapes = shapes;
        text.attrs.insert(text.attrs.end(), attributes.begin(), attributes.end());
        std::optional<TriedCall> tried = try_call(text, trial_of);
        if (!tried) continue;
        tried->guesses = guesses_with(attributes);
        ++runs;
        hangs_ += tried->trial.hung() ? 1 : 0;
        const bool is_last = tried->trial.is_clean() || tried->trial.is_hopeless();
        if (!best_ || tried->trial.progress() > best_->trial.progress()) best_ = std::move(tried);
        if (is_last) return;
      }
    }
  }

  // Small projects often keep the generated InferShape, which copies the first input's shape. A
  // size that is nearly right is left alone, since that is what a dropped tail looks like.
  void try_outputs_as_written() {
    constexpr std::int64_t kLargeElements = 1 << 24;
    std::vector<project::Operand> outputs = best_->call.outputs;
    std::erase_if(outputs, [&](const project::Operand& one) {
      return best_->call.request.shapes.contains(one.name) ||
             project_->op().outputs[one.port].name != one.name;
    });
    project::CallText large = best_->text;
    for (const project::Operand& output : outputs)
      large.shapes.push_back(fmt::format("{}={}", output.name, kLargeElements));
    const std::optional<TriedCall> probed = try_call(large, probe_of);
    if (!probed || !probed->trial.is_finished) return;
    project::CallText sized = best_->text;
    Texts guesses = best_->guesses;
    for (const project::Operand& output : outputs) {
      const std::int64_t inferred = element_count(output.shape);
      const std::int64_t written = ceil_div(
          probed->trial.footprints.at(project_->op().inputs.size() + output.port).written_end_bytes,
          size_bytes(output.type->stored_as));
      if (written == 0 || (2 * written > inferred && written < 2 * inferred)) continue;
      sized.shapes.push_back(fmt::format("{}={}", output.name, written));
      guesses.push_back(fmt::format(
          "{} has the {} elements that the kernel writes, but the host code makes it {}, so one of "
          "the two is wrong",
          output.name, written, to_string(output.shape)));
    }
    std::optional<TriedCall> tried = try_call(sized, trial_of);
    if (!tried || !tried->trial.is_clean()) return;
    best_ = std::move(tried);
    best_->guesses = guesses;
  }

  [[nodiscard]] Texts guesses_with(const Texts& attributes) const {
    Texts guesses;
    if (given_.shapes.empty())
      guesses.emplace_back("the inputs' shapes are a guess; give yours with --shape");
    for (const std::string& attribute : attributes)
      guesses.push_back(
          fmt::format("the required {} is a guess; give yours with --attr", attribute));
    return guesses;
  }

  std::optional<TriedCall> try_call(const project::CallText& text, Trial (*use)(const Subject&)) {
    try {
      const project::Call call = project::read_call(*project_, text);
      return TriedCall{text, call,
                       use(*project::make_subject(project_, call, project::Aim::kCheck))};
    } catch (const project::HostFailed& failure) {
      hangs_ += failure.fault.code == emu::FaultCode::kTimeout ? 1 : 0;
      note_refusal(text.shapes, failure.what());
    } catch (const InputError& error) {
      note_refusal(text.shapes, error.what());
    }
    return std::nullopt;
  }

  void note_refusal(const Texts& shapes, std::string_view why) {
    if (first_error_) return;
    first_error_ = std::current_exception();
    if (why.ends_with('.')) why.remove_suffix(1);
    first_refusal_ = fmt::format("{} gave {}", fmt::join(shapes, " "), why);
  }

  const std::shared_ptr<const project::Project>& project_;
  const project::CallText& given_;
  std::optional<TriedCall> best_;
  std::exception_ptr first_error_;
  std::string first_refusal_;
  int hangs_ = 0;
};

}  // namespace

TriedCall usual_call(const std::shared_ptr<const project::Project>& project,
                     const project::CallText& given) {
  return CallSearch(project, given).run();
}

}  // namespace tiletune::draft
