// Finds the ways in which exporters spell an op, as trees of steps.
#pragma once

#include "readers/models/onnx/chains.h"

namespace tiletune::net {

struct Match {
  std::map<std::string, Tensor*> tensors;  // by the names in spellings.cpp
  Chain chain;

  // Null if the spelling has none.
  [[nodiscard]] Tensor* operator[](const std::string& name) const {
    return tensors.contains(name) ? tensors.at(name) : nullptr;
  }
};

// Every way in which the tensor is made as `op` is spelt, in the order of the spellings. Only
// types and wiring are compared; shapes and attributes are for the caller to check.
std::vector<Match> matches_of(const std::string& op, Tensor* result);

}  // namespace tiletune::net
