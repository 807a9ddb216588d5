// Reads an input's values as whole numbers: util/const_util.h of the vendor's library for
// operators.
#pragma once

#include "kernels/ascendc/framework/optional/operator_log.h"

namespace tiletune::framework {

// Returns false unless the values are at hand, and whole numbers of 32 or 64 bits.
inline bool read_wholes(const gert::Tensor* tensor, std::vector<int64_t>& values) {
  if (tensor == nullptr || tensor->GetAddr() == nullptr) return false;
  const auto read_as = [&](ge::DataType type, auto sample) {
    const auto* first = tensor->GetData<decltype(sample)>();
    if (tensor->GetDataType() == type) values.assign(first, first + tensor->GetShapeSize());
    return tensor->GetDataType() == type;
  };
  return read_as(ge::DT_INT32, int32_t{}) || read_as(ge::DT_UINT32, uint32_t{}) ||
         read_as(ge::DT_INT64, int64_t{}) || read_as(ge::DT_UINT64, uint64_t{});
}

}  // namespace tiletune::framework

namespace Ops::Base {

using namespace ge;

template <class Stored, class Value>
bool GetValueToInteger(const gert::Tensor* tensor, Value& value) {
  if (tensor->GetAddr() == nullptr || tensor->GetSize() == 0) return false;
  value = static_cast<Value>(*tensor->GetData<Stored>());
  return true;
}

template <class Stored>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  if (tensor->GetAddr() == nullptr) return false;
  shape.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i)
    shape.AppendDim(tensor->GetData<Stored>()[i]);
  return true;
}

template <class Context, class Value>
bool GetConstInt(const Context* context, int64_t input, Value& value) {
  std::vector<int64_t> values;
  tiletune::framework::read_wholes(context->GetInputTensor(input), values);
  if (!values.empty()) value = static_cast<Value>(values[0]);
  return !values.empty();
}

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
  std::vector<int64_t> values;
  if (!tiletune::framework::read_wholes(context->GetInputTensor(input), values)) return false;
  shape.SetScalar();
  for (const int64_t value : values) shape.AppendDim(value);
  return true;
}

}  // namespace Ops::Base
