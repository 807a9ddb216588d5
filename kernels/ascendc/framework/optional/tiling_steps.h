// The base class of a tiling that is written in steps, and two helpers that go with it. The
// vendor's library for operators has them, and each repository has them again in a namespace of its
// own.
#pragma once

#include "kernels/ascendc/framework/optional/operator_log.h"

#define ASCENDC_EXTERN_C

namespace tiletune::framework::helpers {

inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext* /*context*/) {
  return ascendc::host::platform.has_registers();
}

// A project's own is preferred to a template.
template <class... None>
const gert::Shape& EnsureNotScalar(const gert::Shape& shape, None... /*none*/) {
  static const gert::Shape kOneElement{1};
  return shape.IsScalar() ? kOneElement : shape;
}

}  // namespace tiletune::framework::helpers

namespace tiletune::framework::steps {

struct AiCoreParams {
  uint64_t ubSize{}, blockDim{}, numBlocks{}, aicNum{}, l1Size{}, l0aSize{}, l0bSize{}, l0cSize{};
};

struct CompileInfoCommon {
  uint32_t aivNum, aicNum;
  uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
  int64_t coreNum;
  int32_t socVersion;
  uint32_t rsvd;
};

class TilingBaseClass {
  using Self = TilingBaseClass;

 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;
  virtual void Reset(gert::TilingContext* context) { context_ = context; }

  // GRAPH_PARAM_INVALID passes the call on to the op's next class.
  ge::graphStatus DoTiling() {
    for (const auto step :
         {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::take_on, &Self::DoOpTiling,
          &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
      if (const ge::graphStatus status = (this->*step)()) return status;
    }
    return context_->SetTilingKey(GetTilingKey(), "", 0);
  }

 protected:
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  virtual uint64_t GetTilingKey() const = 0;

  static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube, uint32_t vector) {
    const uint32_t per_block = cube == 0 || cube > vector ? 1 : vector / cube;
    return (slices + per_block - 1) / per_block;
  }

  // These serve the debugging log, which is off.
  virtual void DumpTilingInfo() {}
  int64_t DefaultTilingInfoDump() { return 0; }
  template <class Shape>
  std::string GetShapeDebugStr(const Shape& shape) const {
    return shape_text(shape);
  }
  std::string GetTensorDebugStr(const void* /*shape*/, const void* /*desc*/) const { return ""; }
  std::string GetTilingContextDebugStr() const { return ""; }
  std::string GetTilingDataDebugStr() const { return ""; }

  gert::TilingContext* context_;
  std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
  uint32_t blockDim_ = 0;
  uint64_t workspaceSize_ = 0;
  uint64_t tilingKey_ = 0;
  AiCoreParams aicoreParams_;

 private:
  ge::graphStatus take_on() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

}  // namespace tiletune::framework::steps

#define TILETUNE_ALSO_IN(where, part)          \
  namespace where {                            \
  using namespace ::tiletune::framework::part; \
  }

TILETUNE_ALSO_IN(Ops::Base, helpers)
TILETUNE_ALSO_IN(Ops::Base, steps)
