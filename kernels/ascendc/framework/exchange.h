// What tiletune and a project's compiled host code tell each other. Both include it, so it is C++17
// and holds only data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/ascendc/host/platform.h"

namespace tiletune::framework {

inline constexpr const char* kExchangeSymbol = "tiletune_exchange";

// Host code that may not live to answer prints lines that start with these.
inline constexpr const char* kCauseMark = "\ntiletune's cause: ";  // why it is about to abort
inline constexpr const char* kHintMark = "\ntiletune's hint: ";    // what may explain a failure

struct Place {
  std::string file;
  int line = 0;
};

enum class Presence : std::uint8_t { kRequired, kOptional, kList };

// An input or an output of an OpDef. Types and formats are the graph engine's numbers.
struct Port {
  std::string name;
  Presence presence = Presence::kRequired;
  std::vector<int> dtypes{};  // position i of all ports is one combination
  std::vector<int> formats{};
  bool combines_freely = false;  // each of its dtypes goes with every combination of the others
  std::string dtype_follows{};   // another port
  std::string shape_follows{};
  bool is_cleared = false;  // the framework fills it with `initial_value` before the launch
  double initial_value = 0;
  bool host_reads_values = false;
  bool kernel_decides_shape = false;
};

enum class AttributeType : std::uint8_t {
  kBool,
  kFloat,
  kInt,
  kString,
  kBools,
  kFloats,
  kInts,
  kIntLists
};

// With its value. A number is a list of one.
struct Attribute {
  std::string name;
  AttributeType type = AttributeType::kInt;
  bool is_required = true;
  bool has_value = false;
  std::vector<std::int64_t> wholes{};
  std::vector<float> reals{};
  std::string text{};
  std::vector<std::vector<std::int64_t>> lists{};
};

// What an OpDef says for one chip. Its ports take the place of those of their names.
struct ChipConfig {
  std::string soc;
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  std::string kernel_file{};  // without its suffix
  std::string entry{};
};

struct Definition {
  std::string name;
  Place place{};
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  std::vector<Attribute> attributes{};
  std::vector<ChipConfig> chips{};
  bool infers_shapes = false;
  bool has_tiling = false;
};

// One of BEGIN_TILING_DATA_DEF. The vendor's build declares it for the kernel from such a list.
struct TilingStruct {
  struct Field {
    std::string name;
    std::string type;
    std::int64_t count = 0;  // 0: no array
    bool is_struct = false;
  };

  std::string name;
  std::vector<Field> fields{};
};

struct Registration {
  std::string op;  // with _KEY after it, if it is for one tiling key
  std::string tiling_struct;
};

struct Description {
  std::vector<Definition> ops;
  std::vector<TilingStruct> structs;  // each after those that it holds
  std::vector<Registration> registrations;
};

struct Tensor {
  std::size_t port = 0;
  std::vector<std::int64_t> shape{};
  int dtype = 0;
  int format = 0;
  const void* elements = nullptr;  // of an input whose values the host may read
};

struct Call {
  std::string op;
  std::size_t input_ports = 0;
  std::size_t output_ports = 0;
  std::vector<Tensor> inputs{};  // those that are present, in the order of their ports
  std::vector<Tensor> outputs{};
  std::vector<Attribute> attributes{};
  fe::PlatFormInfos platform{};
};

struct Remark {
  enum class Kind : std::uint8_t { kLoggedError, kValueCut, kFailureNamed };

  Kind kind = Kind::kLoggedError;
  Place place{};
  std::string text{};
};

struct Answer {
  bool succeeded = false;
  std::vector<Remark> remarks{};

  std::vector<Tensor> outputs{};  // as inferred

  std::int64_t block_dim = 0;
  Place block_dim_place{};
  std::uint64_t tiling_key = 0;
  Place tiling_key_place{};
  std::vector<std::uint64_t> workspace_bytes{};
  std::string tiling_data{};
  bool clears_outputs = false;
};

enum class Question : std::uint8_t { kDescribe, kInferDataTypes, kInferShapes, kTile };

struct Exchange {
  Question question = Question::kDescribe;
  Call call{};
  Description description{};
  Answer answer{};
};

using ExchangeFunction = void (*)(Exchange&);

}  // namespace tiletune::framework
