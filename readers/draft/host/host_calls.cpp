// The calls of host code: casts, the runtime's, the platform's, and the user's own functions.
#include <cmath>

#include "readers/draft/host/host_reader.h"

namespace tiletune::draft {

Quantity HostReader::value_of_call(Span callee, Span list) {
  const std::vector<Span> given = outline_.list_in(list);
  std::vector<Span> template_arguments;
  for (std::size_t open = callee.first; open < callee.end; ++open) {
    if (outline_.closing_angle(open) != callee.end - 1) continue;
    template_arguments = outline_.list_in({open + 1, callee.end - 1});
    callee.end = open;
  }
  const std::string name(tokens_[callee.end - 1].text);
  if (name.ends_with("_cast") && template_arguments.size() == 1) {
    const Span type = template_arguments[0];
    return tokens_.spell(type.end - 1, {"*"})
               ? value_of(list)
               : converted(value_of(list), number_type(resolved_type(outline_.type_in(type))));
  }
  if (const auto type = number_type(resolved_type(name))) return converted(value_of(list), type);
  if (const Record* record = outline_.record(name)) {
    fill_record(*record, list);
    return {};
  }
  if (const auto value = value_of_known_call(name, given)) return *value;

  // Several programs may have been read together, each with a function of this name.
  const Function* nearest = nullptr;
  for (const Function& function : outline_.functions()) {
    const std::size_t count = function.parameters.size();
    const bool fits = count == given.size() ||
                      (count > given.size() && !function.parameters[given.size()].usual.empty());
    if (function.name == name && fits && !function.is_device &&
        (nearest == nullptr || function.body.first < callee.first))
      nearest = &function;
  }
  if (nearest != nullptr) return run_function(*nearest, template_arguments, given);

  // It may set a variable whose address it gets, or one that holds nothing yet.
  for (const Span argument : given) {
    const Quantity value = value_of(argument);
    const auto place = place_of(argument);
    const bool may_be_set = tokens_.spell(argument.first, {"&"}) ||
                            (name.starts_with("Get") && value.is_certain() && *value.number == 0);
    if (place && !place->is_field && may_be_set) store(*place, {});
  }
  return {};
}

std::optional<Quantity> HostReader::value_of_known_call(std::string_view name,
                                                        const std::vector<Span>& given) {
  const auto set_argument = [&](std::size_t index, const Quantity& value) {
    if (const auto place = place_of(given[index])) store(*place, value);
    return Quantity{};
  };
  const auto buffer = [&](Span size) {
    Quantity bytes = value_of(size);
    bytes.is_buffer = true;
    return bytes;
  };
  if (name == "GetCoreNum" || name == "GetCoreNumAiv") return whole(device_.cores);
  const std::int64_t cube_cores = device_.cores / device_.features().most_cores_per_block;
  if (name == "GetCoreNumAic") return whole(cube_cores);
  if (name == "GetLibApiWorkSpaceSize") return whole(device_.features().system_workspace_bytes);
  if (given.empty()) return std::nullopt;
  if (name == "sizeof") {
    const auto type = number_type(resolved_type(outline_.type_in(given[0])));
    return type ? whole(size_bytes(*type)) : Quantity{};
  }
  if (name.starts_with("set_")) {
    store({std::string(name.substr(4)), true}, value_of(given[0]));
    return Quantity{};
  }
  if (name == "GmAlloc") return buffer(given[0]);
  if (name == "ceil" || name == "floor" || name == "sqrt") {
    Quantity value = converted(value_of(given[0]), DType::kF64);
    if (!value.is_number() || *value.number < 0) return Quantity{};
    const long double x = *value.number;
    value.number = name == "ceil" ? std::ceil(x) : name == "floor" ? std::floor(x) : std::sqrt(x);
    return value;
  }
  if (given.size() < 2) return std::nullopt;
  if (name == "min" || name == "max") return combined(name, value_of(given[0]), value_of(given[1]));
  if (name == "aclrtMalloc") return set_argument(0, buffer(given[1]));
  if (name == "GetCoreMemSize" && tokens_.spell(given[0].end - 1, {"UB"}))
    return set_argument(1, whole(device_.usable_ub_bytes()));
  if (name == "aclrtGetDeviceInfo" && tokens_[given[1].end - 1].text.ends_with("VECTOR_CORE_NUM"))
    return set_argument(given.size() - 1, whole(device_.cores));
  return std::nullopt;
}

Quantity HostReader::run_function(const Function& function,
                                  const std::vector<Span>& template_arguments,
                                  const std::vector<Span>& given) {
  Frame frame{&function};
  for (std::size_t i = 0;
       i < std::min(template_arguments.size(), function.template_parameters.size()); ++i) {
    const Parameter& parameter = function.template_parameters[i];
    if (parameter.type == "typename") {
      frame.types[parameter.name] = resolved_type(outline_.type_in(template_arguments[i]));
    } else {
      frame.variables[parameter.name] = {value_of(template_arguments[i]), parameter.type};
    }
  }
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    const Quantity value = function.name == "main" && i == 0
                               ? whole(1)
                               : value_of(i < given.size() ? given[i] : parameter.usual);
    const bool is_address =
        parameter.is_indirect && (!value.is_number() && parameter.type == "uint8_t");
    frame.variables[parameter.name] = {converted(value, number_type(parameter.type)),
                                       is_address ? "*" : parameter.type};
  }
  frames_.push_back(std::move(frame));
  run_block(function.body);
  frame = std::move(frames_.back());
  frames_.pop_back();
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    const auto place = parameter.is_indirect ? place_of(given[i]) : std::nullopt;
    const Quantity& value = frame.variables[parameter.name].value;
    const bool is_plain = given[i].end - given[i].first == 1 ||
                          place_of(given[i]).value_or(Place{}).is_field ||
                          tokens_.spell(given[i].first, {"&"});
    if (place && is_plain && value.number) store(*place, value);
  }
  return frame.result;
}

}  // namespace tiletune::draft
