// The calls of op_def.h that handle lists.
#pragma once

#include "kernels/ascendc/framework/once/registrations.h"
#include "kernels/ascendc/framework/op_def.h"

namespace ops {

// Naming one again changes it.
template <class Def>
Def& named(std::list<Def>& all, const char* name) {
  for (Def& one : all) {
    if (one.declared.name == name) return one;
  }
  return all.emplace_back(name);
}

template <class Def>
auto declared_by(const std::list<Def>& all) {
  std::vector<decltype(Def::declared)> list;
  for (const Def& one : all) list.push_back(one.declared);
  return list;
}

OpAICoreConfig::OpAICoreConfig(const char* /*soc*/) {}
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig& other) = default;
OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig& other) = default;
OpAICoreConfig::~OpAICoreConfig() = default;
OpDef::~OpDef() = default;

OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& dtypes) {
  declared.dtypes.assign(dtypes.begin(), dtypes.end());
  return *this;
}

OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) {
  declared.formats.assign(formats.begin(), formats.end());
  return *this;
}

OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& values) {
  return ListInt(std::vector<int64_t>(values.begin(), values.end())).ListBool();
}

OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& values) {
  return usually(declared.wholes, values).ListInt();
}

OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& values) {
  return usually(declared.reals, values).ListFloat();
}

OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& values) {
  return usually(declared.lists, values).ListListInt();
}

OpParamDef& OpAICoreConfig::Input(const char* name) { return named(inputs_, name); }

OpParamDef& OpAICoreConfig::Output(const char* name) { return named(outputs_, name); }

void OpAICoreConfig::tiletune_register(const char* op, const char* soc) const {
  tiletune::framework::registry().functions[op].chips.push_back(tiletune_config(soc));
}

tiletune::framework::ChipConfig OpAICoreConfig::tiletune_config(const char* soc) const {
  return {soc, declared_by(inputs_), declared_by(outputs_), kernel_file_, entry_};
}

OpAICoreDef::OpAICoreDef(const char* op) : functions_(op) {}

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
  tiletune_chips.push_back(config.tiletune_config(soc));
  return *this;
}

OpDef::OpDef(const char* name) : name_(name), functions_(name), core_(name) {}

OpParamDef& OpDef::Input(const char* name) { return named(inputs_, name); }

OpParamDef& OpDef::Output(const char* name) { return named(outputs_, name); }

OpAttrDef& OpDef::Attr(const char* name) { return named(attributes_, name); }

void OpDef::tiletune_register(const char* file, int line) const {
  tiletune::framework::registry().description.ops.push_back({name_,
                                                             {file, line},
                                                             declared_by(inputs_),
                                                             declared_by(outputs_),
                                                             declared_by(attributes_),
                                                             core_.tiletune_chips});
}

}  // namespace ops
