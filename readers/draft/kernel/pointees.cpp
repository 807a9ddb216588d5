#include "readers/draft/kernel/pointees.h"

#include <algorithm>
#include <set>

namespace tiletune::draft {
namespace {

class PointerTrail {
 public:
  PointerTrail(const Outline& outline, const Function& entry,
               const std::vector<std::string>& template_arguments)
      : outline_(outline),
        tokens_(outline.tokens()),
        entry_(entry),
        arguments_(template_arguments) {}

  Pointee from(std::size_t parameter) {
    follow_parameter(entry_, parameter);
    // Bytes are what every address is at first.
    if (found_.types.size() > 1) std::erase(found_.types, "uint8_t");
    return found_;
  }

 private:
  static constexpr std::size_t kMostSteps = 500;

  // False if it has been here, or has gone on for too long.
  bool is_new(const Function* function, const std::string& name) {
    return visited_.size() < kMostSteps && visited_.emplace(function, name).second;
  }

  void follow_parameter(const Function& function, std::size_t index) {
    const Parameter& parameter = function.parameters[index];
    if (parameter.name.empty() || !is_new(&function, parameter.name)) return;
    if (!is_plain_address(parameter.type)) return add_type(parameter.type, &function);
    follow(function, parameter.name);
  }

  static bool is_plain_address(std::string_view type) {
    return type == "GM_ADDR" || type == "uint8_t" || type == "void";
  }

  void follow(const Function& function, std::string_view name) {
    for (std::size_t i = function.body.first; i < function.body.end; ++i) {
      if (tokens_[i].text != name || tokens_.spell(i + 1, {"="})) continue;
      const std::size_t start = tokens_.spell(i - 3, {"this", "-", ">"}) ? i - 3 : i;
      const std::string cast = cast_before(start);
      if (!cast.empty() && cast != "void" && cast != "GM_ADDR") {
        add_type(copied_struct(function, cast), &function);
      } else if (tokens_.spell(start - 1, {"="}) && tokens_.spell(i + 1, {";"})) {
        follow_copy(function, std::string(tokens_[start - 2].text));
      } else if (tokens_[start - 1].is_any({"(", ","})) {
        follow_argument(function, start);
      }
    }
  }

  // Into a local variable or a member.
  void follow_copy(const Function& function, const std::string& name) {
    for (const Function& other : outline_.functions()) {
      if ((&other == &function || (!other.owner.empty() && other.owner == function.owner)) &&
          is_new(&other, name))
        follow(other, name);
    }
  }

  // The T of `(T*)name` or `reinterpret_cast<T*>(name)`.
  [[nodiscard]] std::string cast_before(std::size_t name) const {
    constexpr std::size_t kLongestType = 24;
    std::size_t close = name - 1;
    while (tokens_.spell(close, {"("})) --close;
    if (!tokens_[close].is_any({")", ">"}) || !tokens_.spell(close - 1, {"*"})) return "";
    for (std::size_t open = close - 1; open + kLongestType > close && open > 0; --open) {
      if (tokens_.closing(open) == close || outline_.closing_angle(open) == close)
        return outline_.type_in({open + 1, close});
    }
    return "";
  }

  // A helper such as CopyTiling(Tiling* to, GM_ADDR from) reads a struct word by word.
  [[nodiscard]] std::string copied_struct(const Function& function, const std::string& cast) const {
    if (function.parameters.size() != 2 || !number_type(cast)) return cast;
    for (const Parameter& parameter : function.parameters) {
      if (parameter.is_indirect && outline_.record(parameter.type) != nullptr)
        return parameter.type;
    }
    return cast;
  }

  void follow_argument(const Function& caller, std::size_t argument) {
    std::size_t open = argument - 1;
    while (open > caller.body.first &&
           !(tokens_.spell(open, {"("}) && tokens_.closing(open) > argument))
      --open;
    const std::vector<Span> all = outline_.list_in(outline_.inside(open));
    const std::size_t index = std::ranges::find(all, argument, &Span::first) - all.begin();
    if (index == all.size()) return;
    const std::string_view callee = name_before(open);
    if (callee == "GET_TILING_DATA") found_.tiling_variable = tokens_[open + 1].text;
    if (callee.starts_with("GET_TILING_DATA_")) add_type(outline_.type_in(all[0]), &caller);
    if (callee == "SetGlobalBuffer") add_type("uint8_t", &caller);
    // `Kernel op(x)` calls a constructor.
    const std::string_view declared = name_before(open - 1);
    std::vector<const Function*> callees;
    for (const Function& function : outline_.functions()) {
      if ((function.name == callee || (function.name == declared && function.owner == declared)) &&
          function.is_device && function.parameters.size() >= all.size())
        callees.push_back(&function);
    }
    const auto is_in_sight = [&](const Function* one) { return mentions(caller.body, one->owner); };
    if (std::ranges::any_of(callees, is_in_sight)) std::erase_if(callees, std::not_fn(is_in_sight));
    for (const Function* function : callees) follow_parameter(*function, index);
  }

  // Past any template arguments.
  [[nodiscard]] std::string_view name_before(std::size_t token) const {
    constexpr std::size_t kLongestArguments = 64;
    for (std::size_t back = 2; back < kLongestArguments && tokens_.spell(token - 1, {">"});
         ++back) {
      if (outline_.closing_angle(token - back) == token - 1) return tokens_[token - back - 1].text;
    }
    return tokens_[token - 1].text;
  }

  [[nodiscard]] bool mentions(Span span, std::string_view word) const {
    for (std::size_t i = span.first; i < span.end; ++i) {
      if (tokens_[i].text == word) return true;
    }
    return false;
  }

  // `scope` is null outside functions.
  void add_type(const std::string& type, const Function* scope) {
    if (!is_new(scope, "type " + type)) return;
    if (scope != nullptr) {
      if (add_template_argument(type, scope->name, scope->template_parameters) ||
          add_template_argument(type, scope->owner, scope->owners_template_parameters))
        return;
    }
    const auto alias = outline_.alias(unqualified(type), scope != nullptr ? scope->body : Span{});
    if (alias && !number_type(type) && outline_.record(type) == nullptr)
      return add_type(outline_.type_in(*alias), scope);
    if (std::ranges::count(found_.types, type) == 0) found_.types.push_back(type);
  }

  // Returns whether the type is a parameter of the template `name`.
  bool add_template_argument(const std::string& type, const std::string& name,
                             const std::vector<Parameter>& parameters) {
    const std::size_t index =
        std::ranges::find(parameters, type, &Parameter::name) - parameters.begin();
    if (index == parameters.size()) return false;
    const std::string usual = outline_.type_in(parameters[index].usual);
    if (name == entry_.name) {
      add_type(index < arguments_.size() ? arguments_[index] : usual, nullptr);
      return true;
    }
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const auto close = tokens_[i].text == name ? outline_.closing_angle(i + 1) : std::nullopt;
      const Function* user = outline_.function_around(i);
      if (!close || (user != nullptr ? !user->is_device : !tokens_.spell(*close + 1, {";"})))
        continue;
      // The entry's own use hides those of other entries in the file.
      if ((user == nullptr || user->body.first != entry_.body.first) && mentions(entry_.body, name))
        continue;
      const std::vector<Span> given = outline_.list_in({i + 2, *close});
      add_type(index < given.size() ? outline_.type_in(given[index]) : usual, user);
    }
    return true;
  }

  const Outline& outline_;
  const user::Tokens& tokens_;
  const Function& entry_;
  const std::vector<std::string>& arguments_;
  std::set<std::pair<const Function*, std::string>> visited_;
  Pointee found_;
};

}  // namespace

Pointee pointee_of(const Outline& outline, const Function& entry, std::size_t parameter,
                   const std::vector<std::string>& template_arguments) {
  return PointerTrail(outline, entry, template_arguments).from(parameter);
}

}  // namespace tiletune::draft
