// What repositories share among their tilings, for an operator that was copied out of its own: the
// registry of an op's tiling classes, and tiling_steps.h under each repository's names.
#pragma once

#include "kernels/ascendc/framework/optional/tiling_steps.h"

namespace tiletune::framework::classes {

// The class with the lowest priority number is asked first.
class TilingRegistry {
 public:
  static TilingRegistry& GetInstance() {
    static TilingRegistry only;
    return only;
  }

  ge::graphStatus DoTilingImpl(gert::TilingContext* context) {
    std::set<int32_t> all;
    for (const Entry& entry : entries_) all.insert(entry.priority);
    return DoTilingImpl(context, std::vector<int32_t>(all.begin(), all.end()));
  }

  ge::graphStatus DoTilingImpl(gert::TilingContext* context, const std::vector<int32_t>& order) {
    for (const int32_t priority : order) {
      const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& one) {
        return one.priority == priority && one.op == context->GetNodeType() && one.suits_chip();
      });
      if (entry == entries_.end()) continue;
      const ge::graphStatus status = entry->run(context);
      if (status != ge::GRAPH_PARAM_INVALID) return status;
    }
    OP_LOGE(context, "none of its tiling classes takes the call");
    return ge::GRAPH_FAILED;
  }

  // A chip is the number of a SocVersion or of an NpuArch. A class with none is for all.
  template <class Tiling>
  bool add(std::string op, int32_t priority, std::vector<int32_t> chips) {
    entries_.push_back({op, priority, chips, [](gert::TilingContext* context) {
                          const std::unique_ptr<steps::TilingBaseClass> tiling(new Tiling(context));
                          return tiling->DoTiling();
                        }});
    return true;
  }
  template <class Tiling>
  bool add(std::string op, int32_t priority, int32_t chip) {
    return add<Tiling>(op, priority, std::vector{chip});
  }

 private:
  struct Entry {
    bool suits_chip() const {
      const auto& ours = *platform_ascendc::PlatformAscendCManager::GetInstance();
      return chips.empty() || std::any_of(chips.begin(), chips.end(), [&](int32_t chip) {
               return chip == int32_t(ours.GetSocVersion()) ||
                      chip == int32_t(ours.GetCurNpuArch());
             });
    }

    std::string op;
    int32_t priority;
    std::vector<int32_t> chips;
    ge::graphStatus (*run)(gert::TilingContext*);
  };

  std::vector<Entry> entries_;
};

// Each registry holds its own classes.
struct TilingRegistryNew {
  static TilingRegistry& GetInstance() {
    static TilingRegistry only;
    return only;
  }
};
struct TilingRegistryArch {
  static TilingRegistry& GetInstance() {
    static TilingRegistry only;
    return only;
  }
};

}  // namespace tiletune::framework::classes

#define TILETUNE_ADD_TILING(Registry, op, Tiling, priority, ...)                        \
  static const bool TILETUNE_FRESH_NAME =                                               \
      ::tiletune::framework::classes::Registry::GetInstance().add<Tiling>(op, priority, \
                                                                          __VA_ARGS__)
#define REGISTER_TILING_TEMPLATE(op, Tiling, priority) \
  TILETUNE_ADD_TILING(TilingRegistry, op, Tiling, priority, std::vector<int32_t>())
#define REGISTER_OPS_TILING_TEMPLATE(Op, Tiling, priority) \
  REGISTER_TILING_TEMPLATE(#Op, Tiling, priority)
#define REGISTER_TILING_TEMPLATE_WITH_SOCVERSION(Op, Tiling, chips, priority) \
  TILETUNE_ADD_TILING(TilingRegistryNew, #Op, Tiling, priority, chips)
#define REGISTER_TILING_TEMPLATE_NEW REGISTER_TILING_TEMPLATE_WITH_SOCVERSION
#define REGISTER_TILING_TEMPLATE_WITH_ARCH(Op, Tiling, chips, priority) \
  TILETUNE_ADD_TILING(TilingRegistryArch, #Op, Tiling, priority, chips)

#define TILETUNE_REPOSITORY(where) \
  TILETUNE_ALSO_IN(where, helpers) \
  TILETUNE_ALSO_IN(where, steps)   \
  TILETUNE_ALSO_IN(where, classes)

TILETUNE_REPOSITORY(Ops::NN::Optiling)
TILETUNE_REPOSITORY(Ops::NN::OpTiling)
TILETUNE_REPOSITORY(Ops::Math::OpTiling)
TILETUNE_REPOSITORY(Ops::Cv::OpTiling)
TILETUNE_REPOSITORY(Ops::Transformer::OpTiling)
TILETUNE_REPOSITORY(optiling)
