// The norms of each image's groups of channels, or of its single channels.
#include <numeric>

#include "base/text.h"
#include "kernels/ops/normalization/norms.h"

namespace tiletune::rowwise {
namespace {

Parameter groups_attribute() {
  return {.name = "groups",
          .meaning = "number of groups, a divisor of C",
          .fallback = 32,
          .alias = "num_groups"};
}

Meaning group_norm_meaning(const Fields& attrs) {
  Meaning meaning = standardized(attrs, kPerChannel, UsualAxes::kAllButFirstTwo);
  if (attrs.text("activation") == "none") return meaning;
  meaning.recipe.formula += "; y = silu(y)";
  Term& y = meaning.definition.results[0];
  y = {[normed = y](const Real* values) {
         const Real z = normed(values);
         return z / (1 + exp(-z));
       },
       y.values_taken()};
  return meaning;
}

std::vector<Parameter> image_norm_attributes(std::vector<Parameter> own) {
  own.insert(own.end(), {epsilon(1e-5), presence_of("gamma", true), presence_of("beta", true),
                         choice_of("activation", "function of the result", {"none", "silu"}),
                         saves_choice(), saved_type_choice()});
  return own;
}

// Returns the number of images.
std::int64_t require_channels_second(const Task& task, const Reading& reading) {
  require_plain(reading);
  const Task::Operand& x = task.input(0);
  if (x.shape.size() < 2 || x.shape[0] == 0 || x.format.ends_with('C'))
    throw inexact("Input Shapes", "its channels are not the second axis");
  return x.shape[0];
}

void read_image_norm(const Task& task, Reading& reading, const char* spread) {
  require_channels_second(task, reading);
  read_presence(task, reading, "gamma", 1);
  read_presence(task, reading, "beta", 2);
  read_saved(task, reading, spread);
}

// PyTorch's plain GroupNorm runs as GroupNormSilu with the activation off; only its name tells.
ProfilerType group_norm_type(std::string name, const char* spread, bool may_activate) {
  const auto read = [=](const Task& task, Reading& reading) {
    read_image_norm(task, reading, spread);
    const Shape& x = task.input(0).shape;
    if (has_output(task, 1)) {
      reading.set("groups", task.output(1).elements() / x[0]);
    } else {
      reading.assume("groups", std::gcd(32, x[1]));
    }
    if (may_activate && !canonical(task.name).starts_with("aclnngroupnorm_"))
      reading.assume("activation", "silu");
  };
  return {std::move(name), "too", {"eps=1e-5"}, read};
}

Op group_norm() {
  return make_op(
      {.name = "group_norm",
       .summary = "GroupNorm in any types, with its saved statistics and SiLU",
       .attributes = image_norm_attributes({groups_attribute()}),
       .profiler_types = {group_norm_type("GroupNorm", "variance", false),
                          group_norm_type("GroupNormV2", "rstd", false),
                          group_norm_type("GroupNormSilu", "rstd", true),
                          group_norm_type("GroupNormSwish", "rstd", true)},
       .aliases = {"native_group_norm", "GroupNormalization"},
       .examples = {{"2x6x7x7", "f16", "groups=3;activation=silu"}, {"5x12", "f32", "groups=2"}}},
      group_norm_meaning);
}

Op instance_norm() {
  const auto meaning = [](const Fields& attrs) {
    Meaning made = group_norm_meaning(attrs);
    made.recipe.groups = operators::kGroupForEachChannel;
    return made;
  };
  const auto read = [](const Task& task, Reading& reading) {
    read_image_norm(task, reading, "variance");
  };
  return make_op({.name = "instance_norm",
                  .summary = "Normalises each channel of each image",
                  .attributes = image_norm_attributes({}),
                  .profiler_types = {{"InstanceNorm", "too", {"eps=1e-5"}, read},
                                     {"InstanceNormV3", "too", {"eps=1e-5"}, read}},
                  .aliases = {"InstanceNormalization"},
                  .examples = {{"2x5x9x9"}}},
                 meaning);
}

Op group_norm_grad() {
  struct At {
    Real dy, mean, rstd, x, gamma, n, sum, dot;
  };
  const auto dx = [](const At& e) {
    return e.rstd * e.dy * e.gamma - e.rstd * e.sum / e.n -
           e.rstd * e.rstd * e.rstd * (e.x - e.mean) * e.dot / e.n;
  };
  const auto read = [](const Task& task, Reading& reading) {
    if (has_output(task, 1) || has_output(task, 2))
      throw inexact("Output Shapes", "it also gives dgamma and dbeta, and ours gives only dx");
    reading.outputs = {task.output()};
    reading.set("groups", task.input(1).elements() / require_channels_second(task, reading));
  };
  return make_op(
      {.name = "group_norm_grad",
       .summary = "The gradient of GroupNorm by x alone",
       .attributes = {groups_attribute()},
       .profiler_types = {{"GroupNormGrad", "ttttt", {}, read}},
       .aliases = {"aclnnGroupNormBackward", "native_group_norm_backward"},
       .examples = {{"2x6x7x7", "f16", "groups=3"}}},
      Meaning{{.inputs = {{"dy", kWhole},
                          saved("mean"),
                          saved("rstd", kPositive),
                          {"x", kWhole},
                          {"gamma", kPerChannel}},
               .outputs = {{"dx"}},
               .formula = "normed = (x - mean) * rstd; scaled = dy * gamma;"
                          "dx = (scaled - mean(scaled) - normed * mean(scaled * normed)) * rstd",
               .axes = UsualAxes::kAllButFirstTwo,
               .keepdims = false},
              {{dx}, {sum_of([](const At& e) { return e.dy * e.gamma; }), sum_of([](const At& e) {
                        return e.dy * e.gamma * (e.x - e.mean);
                      })}}});
}

}  // namespace

std::vector<Op> group_norm_ops() { return {group_norm(), instance_norm(), group_norm_grad()}; }

}  // namespace tiletune::rowwise
