// The host side of z = x + y: its tiling, the shape of its output, and its definition.
#include "add_custom_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {

constexpr uint32_t BLOCK_DIM = 8;
constexpr uint32_t TILE_LENGTH = 128;

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  AddTilingData tiling;
  tiling.set_totalLength(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  tiling.set_tileLength(TILE_LENGTH);

  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(BLOCK_DIM);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class AddCustom : public OpDef {
 public:
  explicit AddCustom(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types{ge::DT_FLOAT16, ge::DT_FLOAT};
    const std::vector<ge::Format> formats{ge::FORMAT_ND, ge::FORMAT_ND};
    Input("x").ParamType(REQUIRED).DataType(types).Format(formats);
    Input("y").ParamType(REQUIRED).DataType(types).Format(formats);
    Output("z").ParamType(REQUIRED).DataType(types).Format(formats);
    SetInferShape(InferShape);
    AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");
  }
};

OP_ADD(AddCustom);

}  // namespace ops
