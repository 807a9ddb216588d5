// The functions, structs and constants of a C++ text, found without a compiler. Host code needs a
// toolkit or PyTorch to compile, and a kernel's types may be what is still unknown.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "kernels/user/source/tokens.h"
#include "planner/problem/dtype.h"

namespace tiletune::draft {

// Each takes the entry's name first.
inline constexpr std::array<std::string_view, 3> kLaunchMacros{"ACLRT_LAUNCH_KERNEL", "ICPU_RUN_KF",
                                                               "EXEC_KERNEL_CMD"};

// Of tokens.
struct Span {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] bool empty() const { return first >= end; }
};

struct Parameter {
  std::string name;
  std::string type;  // as type_in() gives it; "typename" for a template's type
  bool is_indirect;  // a pointer or a reference
  Span usual;        // its default
};

struct Function {
  std::string name;
  std::string owner;  // its class
  std::vector<Parameter> parameters;
  std::vector<Parameter> template_parameters;
  std::vector<Parameter> owners_template_parameters;
  Span body;
  bool is_device;
};

struct Record {
  std::string qualified_name;
  std::vector<Parameter> fields{};
};

class Outline {
 public:
  explicit Outline(std::string text);
  Outline(const Outline&) = delete;

  [[nodiscard]] const user::Tokens& tokens() const { return tokens_; }
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  // Those outside functions, without their semicolons.
  [[nodiscard]] const std::vector<Span>& statements() const { return statements_; }
  // Null unless the text defines it. Namespaces do not count.
  [[nodiscard]] const Record* record(std::string_view type) const;
  [[nodiscard]] const Function* function_around(std::size_t token) const;

  // Of the > that ends template arguments at `open`; empty if the < there looks like a comparison.
  [[nodiscard]] std::optional<std::size_t> closing_angle(std::size_t open) const;
  // The parts between the commas that no brackets enclose.
  [[nodiscard]] std::vector<Span> list_in(Span span) const;
  [[nodiscard]] Span inside(std::size_t open) const { return {open + 1, tokens_.closing(open)}; }
  // Without qualifiers, stars and ampersands: "const __gm__ ops::Tiling*" is ops::Tiling.
  [[nodiscard]] std::string type_in(Span span) const;
  // What `using` or `typedef` makes it stand for: within `scope` if it does so there.
  [[nodiscard]] std::optional<Span> alias(std::string_view name, Span scope) const;

 private:
  struct Scope {
    std::string prefix;  // "outer::inner::"
    std::string owner{};
    std::vector<Parameter> template_parameters{};
    int depth = 0;
  };

  [[nodiscard]] std::vector<Parameter> parameters_in(Span list) const;
  void scan(Span span, const Scope& scope);
  void add_statement(Span span, const Scope& scope);
  // Returns false if the braces at head.end are a value, so that the statement goes on.
  bool add_definition(Span head, const Scope& scope);
  bool add_function(Span head, std::vector<Parameter> template_parameters, const Scope& scope);

  std::string text_;
  user::Tokens tokens_;
  std::vector<Function> functions_;
  std::vector<Span> statements_;
  std::map<std::string, Record, std::less<>> records_;
  std::multimap<std::string_view, Span> aliases_;
};

std::string_view unqualified(std::string_view name);
// Of a built-in type such as half, int or std::uint32_t.
std::optional<DType> number_type(std::string_view type);

}  // namespace tiletune::draft
