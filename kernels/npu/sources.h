// What an export holds of an op on one chip: its files, its interface as an operator, and the few
// lines that join them. Paths start at the root of the tree, and whatever these files include goes
// with them.
#pragma once

#include "planner/device/feature_set.h"
#include "planner/op_planner.h"

namespace tiletune {

struct OperatorAttribute : Parameter {
  enum class Type { kInt, kBool, kFloat, kString, kListInt };

  explicit OperatorAttribute(const Parameter& parameter);

  [[nodiscard]] bool is_required() const { return !fallback && !optional; }

  Type type;
  // Tuned tilings may differ in it, although their Dims do not.
  bool is_option = false;
};

// As its OpDef declares it. The entry takes the inputs and then the outputs.
struct OperatorInterface {
  struct Input {
    std::string name;
    bool is_optional = false;
  };

  // Takes the attributes.
  explicit OperatorInterface(const OpInfo& info);

  // Once the tensors are known: a combination for each of the op's types that the chip has.
  void allow_uniform_types(const OpInfo& info, const Features& chip);
  OperatorAttribute& attribute(std::string_view name);
  [[nodiscard]] std::vector<std::string> input_names() const;
  [[nodiscard]] bool is_list(std::string_view name) const;

  std::vector<Input> inputs;
  std::vector<std::string> outputs;
  std::vector<std::vector<DType>> combinations;  // each has a type for each input and output
  std::vector<OperatorAttribute> attributes;
  // The inputs and outputs that are lists of tensors of one type. The entry gets a table for
  // ListTensorDesc, and `describe` takes and gives each member. Lists of outputs are equally long.
  std::vector<std::string> lists{};
};

struct KernelSources {
  struct Key {
    std::uint32_t number;
    std::string name;
    bool may_sync_cores = false;
  };
  struct Kernel {
    std::string header;
    std::string family;  // the namespace of its Tiling and its keys, which the entry calls op
    std::string setup;   // statements of the entry, which has the tiling in `data`
    std::string run;     // its last statement; {} stands for the name of the key
    std::vector<Key> keys{};
    std::string definitions{};  // to stand before the entry
  };
  // C++11.
  struct Lookup {
    std::string header;  // has make_dims and the fallback
    std::string family;  // their namespace
    // Of a library call: see call_lookup.h.
    std::string variants{};
    std::string rules{};
    std::string rules_header{};  // if they need the vendor's host library
  };
  // C++11.
  struct Host {
    std::string header;
    // An expression of `inputs` and the attributes, which gives an operators::Described.
    std::string describe;
    std::string checks{};  // statements before it
  };

  OperatorInterface interface;
  Kernel kernel;
  Lookup lookup;
  Host host;
  // Problems of one op may need different operators. Those whose sources differ are exported apart,
  // and this, such as "f32_bf16", then tells their names apart.
  std::string variant{};
};

// As short as C++ can write it: 1e-05F.
std::string float_literal(float value);

}  // namespace tiletune
