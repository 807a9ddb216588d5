// A user's own kernel, as its spec describes it. docs/own-kernels.md lists the keys.
#pragma once

#include <filesystem>
#include <optional>

#include "base/expression.h"
#include "planner/problem/problem.h"

namespace tiletune::user {

// A number that may depend on the knobs: `dividend`, or a real quotient.
struct Formula {
  using Term = std::variant<Expression, double>;

  Term dividend;
  std::optional<Term> divisor{};
  bool is_real = false;
  bool rounds_down = false;  // it is a quotient, which would be real for a float
};

struct StructField {
  std::string name;  // as C++ would write it after the dot: "tile", "deal.cores", "offsets[3]"
  Formula value;
  bool may_be_absent = false;  // the defines decide whether a build has it
};

struct Argument {
  enum class Role { kInput, kOutput, kInout, kWorkspace, kTiling, kScalar, kStruct, kList, kAlias };

  std::string name;
  Role role = Role::kInput;

  // Of a tensor.
  DType dtype = DType::kU8;
  Shape shape{};
  std::vector<std::byte> initial{};   // empty: seeded data, or garbage for an output
  std::vector<std::byte> expected{};  // empty: the baseline's output
  std::optional<std::pair<double, double>> range{};
  std::optional<double> tolerance{};
  std::int64_t padding = 0;  // elements at the end of each row of a result that mean nothing

  bool zeroed = false;  // an output or workspace that the host clears before each launch
  std::optional<Expression> workspace_bytes{};
  std::vector<StructField> fields{};  // of a struct; a scalar is one field
  std::string struct_name{};

  // A list is a table that points to its tensors. Those are arguments too, after all the entry's.
  // An alias is the address of its one member, or null if it has none.
  std::vector<std::size_t> members{};
  bool is_member = false;

  bool holds_bools = false;
  bool is_guessed = false;  // integers that were made up, and that the kernel may not be meant for
  std::string overrun_remedy{};
  std::string clearing_remedy = "say zeroed: true if the host clears it";

  [[nodiscard]] bool is_tensor() const { return role <= Role::kInout; }
  [[nodiscard]] bool is_read() const { return role == Role::kInput || role == Role::kInout; }
  [[nodiscard]] bool is_result() const { return role == Role::kOutput || role == Role::kInout; }
  [[nodiscard]] bool lacks_expected() const { return is_result() && expected.empty(); }
  [[nodiscard]] bool is_workspace() const { return role == Role::kWorkspace; }
  [[nodiscard]] bool starts_undefined() const {
    return (role == Role::kOutput || is_workspace()) && initial.empty() && !zeroed;
  }
  [[nodiscard]] bool is_list() const { return role == Role::kList; }
  [[nodiscard]] bool is_struct() const { return role == Role::kTiling || role == Role::kStruct; }
  [[nodiscard]] std::int64_t bytes() const { return element_count(shape) * size_bytes(dtype); }
};

struct Knob {
  std::string name;
  std::vector<std::int64_t> values;
};

struct Define {
  std::string name;
  std::variant<Expression, std::string> value;
};

struct Restriction {
  std::string text;
  Expression holds;
};

// How messages end, since a project has no spec to change.
struct Remedies {
  const char* for_slowness = "; if it is no endless loop, raise the spec's time_limit";
  const char* for_missing_header = "; name its folder in include_dirs";
  const char* for_near_miss =
      "; if your arithmetic is that coarse by design, raise the spec's tolerance";
  const char* for_inputs = "by a range or a file";
  const char* generated_code = "in the code made from the spec";
  const char* for_written_input = "; make its role inout";
};

// How thoroughly a single launch is looked at.
struct Effort {
  bool has_values = true;  // without, tensors may be huge: they are all zeros and take no memory
  std::int64_t most_instructions = 0;  // then it is cut off; 0: never
  bool shows_prints = true;
};

// Every expression takes `constants` followed by a value for each knob.
struct Spec {
  std::filesystem::path path;
  std::filesystem::path kernel;
  std::string entry;
  std::string arguments_from_key;  // C++: those of a template entry that is given without any
  std::vector<std::filesystem::path> include_dirs;
  std::vector<std::filesystem::path> data_files;  // of inputs and expected arrays
  std::vector<std::int64_t> constants;
  std::vector<Knob> knobs;
  std::vector<Restriction> restrictions;
  std::vector<Define> defines;
  std::vector<Argument> arguments;
  std::string declarations;    // C++: the structs that the spec itself describes, and their aliases
  std::string default_struct;  // of GET_TILING_DATA
  std::optional<Expression> block_dim, tiling_key, stack_bytes;
  std::optional<Fields> baseline;
  bool auto_sync = true;
  // As the vendor's framework launches a project: tensors are padded to whole blocks, inputs can be
  // written, and the workspace argument always points to the user's part.
  bool is_project = false;
  bool compares_with_baseline = true;  // where a result has no expected array
  Remedies remedies;
  Effort effort;
  double time_limit_s = 0;  // of one run
  std::uint64_t hash = 0;   // of the spec's text
};

// Without its namespace and template arguments.
inline std::string entry_name(const Spec& spec) {
  const std::string qualified = spec.entry.substr(0, spec.entry.find_first_of("< "));
  return qualified.substr(qualified.rfind(':') + 1);
}

// "outer::inner", or empty.
inline std::string entry_namespace(const Spec& spec) {
  const std::size_t end = spec.entry.rfind("::", spec.entry.find('<'));
  return spec.entry.substr(0, end == std::string::npos ? 0 : end);
}

}  // namespace tiletune::user
