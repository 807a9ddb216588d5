#include "kernels/project/knobs/planner.h"

#include "kernels/project/launch/launch.h"
#include "planner/search/bounds.h"
#include "planner/user/planner.h"

namespace tiletune::project {
namespace {

class OwnTiling final : public Space {
 public:
  explicit OwnTiling(Candidate own) : own_(std::move(own)) { families.emplace_back(); }

  [[nodiscard]] std::optional<Listing> whole(const Fields& /*pinned*/) const override {
    return Listing{{own_}, {}};
  }

 private:
  [[nodiscard]] Realized build(const Fields& /*knobs*/) const override { return own_; }

  Candidate own_;
};

double bytes_of(const std::vector<Operand>& operands) {
  double bytes = 0;
  for (const Operand& one : operands)
    bytes += static_cast<double>(TensorType{one.shape, one.type->stored_as}.bytes());
  return bytes;
}

}  // namespace

Planner::Planner(const Project& project, Call call)
    : OpPlanner({.name = project.op().name, .summary = project.kernel()->spec->entry}),
      call_(std::move(call)),
      own_answer_(project.ask(framework::Question::kTile, call_)),
      own_(candidate_of(project, call_, own_answer_)) {}

Baseline Planner::baseline(const Problem& /*problem*/, const Device& /*device*/,
                           Budget /*budget*/) const {
  return {"the project's own tiling", own_, true, {}};
}

std::unique_ptr<Space> Planner::space(const Problem& /*problem*/, const Device& /*device*/) const {
  return std::make_unique<OwnTiling>(own_);
}

double Planner::floor_us(const Problem& problem, const Device& device) const {
  Work work;
  work.loaded_bytes = bytes_of(call_.inputs);
  work.stored_bytes = bytes_of(call_.outputs);
  return floor_of(problem, device, work);
}

Fields Planner::tiling_fields(const Candidate& candidate) const {
  return user::instance_of(candidate).numbers;
}

std::vector<UbRegion> Planner::ub_map(const Candidate& candidate) const {
  return user::instance_of(candidate).ub_map;
}

}  // namespace tiletune::project
