// The programs of the reference's instruction cases. cmake/case_programs.cmake generates them.
#pragma once

#include <map>
#include <string>

#include "kernel_operator.h"

namespace tiletune::test {

struct NamedTensors {
  template <class T>
  [[nodiscard]] AscendC::LocalTensor<T> ub(const std::string& name) const {
    return local.at(name).ReinterpretCast<T>();
  }
  template <class T>
  [[nodiscard]] AscendC::GlobalTensor<T> gm(const std::string& name) const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(global.at(name).GetPhyAddr(0)));
    return tensor;
  }

  std::map<std::string, AscendC::LocalTensor<std::uint8_t>> local;
  std::map<std::string, AscendC::GlobalTensor<std::uint8_t>> global;
};

using CasePrograms = std::map<std::string, void (*)(const NamedTensors&)>;
CasePrograms case_programs();

}  // namespace tiletune::test
