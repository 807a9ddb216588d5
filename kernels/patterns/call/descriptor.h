// The Call pattern makes an op out of one function of the vendor's library. It takes a Descriptor,
// and a struct that makes the call (see call.asc.h). docs/adding-an-op.md has an example.
#pragma once

#include <cmath>
#include <cstring>
#include <functional>

#include "kernels/ascendc/detail/interface.h"
#include "kernels/ascendc/host/sizes.h"
#include "kernels/ascendc/lib/helpers.h"
#include "kernels/npu/library_fields.h"
#include "kernels/op.h"
#include "kernels/patterns/call/call.asc.h"

namespace tiletune::call {

namespace host = ascendc::host;
namespace lib = ascendc::lib;

// The attributes of a problem.
struct Setting {
  const Problem& problem;

  [[nodiscard]] bool is_set(std::string_view name) const {
    return problem.attrs.integer(name) != 0;
  }
  // As the kernel gets it.
  [[nodiscard]] double number(std::string_view name) const {
    return static_cast<float>(problem.attrs.real(name));
  }
  [[nodiscard]] const std::string& word(std::string_view name) const {
    return problem.attrs.text(name);
  }
  [[nodiscard]] DType dtype() const { return problem.dtype(); }
};

// What one call works on. Its dims are always {rows, columns}, without padding.
struct Tile : host::Query, Setting {};

struct Interval {
  double least;
  double most;
};

// An element of test data, before it is rounded to its type.
struct Datum : Setting {
  DataKind kind;
  std::int64_t row;
  std::int64_t column;
  float drawn;  // what the pattern would give it
};

struct Tensor {
  std::string name;
  Extent extent = kMatrix;
  std::optional<DType> dtype{};  // if it is not the problem's

  // Of an input's test data.
  Interval usual{-4, 4};
  // Element by element, hard data has every magnitude within it, and NaN and both infinities. For
  // rows and columns it is usual data, with a constant unit, a NaN and an infinity in the first
  // input.
  Interval domain{-HUGE_VAL, HUGE_VAL};
  bool is_finite = false;  // the function is not defined for NaN and infinities
  std::function<float(const Datum&)> make{};
  std::optional<float> neutral{};  // what it is if --input gives only the others
};

struct Signature {
  Split split = kElements;
  std::vector<Tensor> inputs{{"x"}};
  std::vector<Tensor> outputs{{"y"}};
  bool only_first_axis_is_rows = false;  // otherwise only the last is columns
  std::int64_t grain = 1;                // a tile's units are a multiple of it
  std::int64_t most_units = INT32_MAX;   // that one call takes

  // All axes count as columns.
  [[nodiscard]] bool is_flat() const { return split == kElements || split == kWhole; }
};

struct Expected {
  Expected(double exact = 0, double largest_term = 0) : value(exact), term(largest_term) {}

  double value;
  double term;  // where rounded terms may cancel, the tolerance follows the largest of them
};

// One row or column, a run of elements, or for kWhole everything. Of each tensor it has the values
// that belong to it: all along it, or a single one. The outputs have their sizes already.
struct Line : Setting {
  std::vector<std::vector<double>> in;
  std::vector<std::vector<Expected>> out;
};

// The right answer in f64. It shares no code with the library.
using Definition = std::function<void(Line&)>;

// For a function of one or two elements, which returns a double or an Expected.
template <class Function>
Definition each(Function function) {
  return [function](Line& line) {
    for (std::size_t i = 0; i < line.out[0].size(); ++i) {
      if constexpr (std::is_invocable_v<Function, double>) {
        line.out[0][i] = function(line.in[0][i]);
      } else {
        line.out[0][i] = function(line.in[0][i], line.in[1][i]);
      }
    }
  };
}

// One of the library's tiling structs, with its type erased.
struct LibraryTiling {
  template <class Struct>
  LibraryTiling(const Struct& tiling)
      : fields([tiling] { return library_fields::fields_of(tiling); }) {
    static_assert(sizeof tiling <= sizeof words);
    std::memcpy(words.data(), &tiling, sizeof tiling);
  }

  std::array<std::uint32_t, kLibraryWords> words{};
  std::function<Fields()> fields;
};

struct Descriptor {
  std::string name;
  std::string summary;
  ascendc::Interface function;
  std::vector<Parameter> attributes{};  // they follow reuse_source, so the first has index 1
  std::size_t rank = 0;                 // any
  Signature signature{};
  std::function<void(const Setting&, Signature&)> adjust{};  // where it depends on the problem

  std::function<host::TempNeed(const Tile&)> need;
  bool is_sized_by_elements = false;     // max_tile_elements is a row's length, not whole rows
  bool has_rounds_in_registers = false;  // so that even there it gains from a larger temp buffer
  // Why the function cannot take a tile that its size query answers for; null if it can.
  std::function<const char*(const Tile&)> limit{};
  std::function<LibraryTiling(const Tile&, std::uint32_t temp_bytes)> tiling{};

  Definition define;
  double narrow_roundings = 1;  // what an f16 result goes through; the tolerance grows with them
  bool is_exact = false;
  std::vector<std::string> examples{};  // shapes for the tests, if the usual ones are refused
};

// An op with its types erased.
struct Parts {
  Descriptor descriptor;
  std::string header;    // that holds the struct
  std::string function;  // the struct's name
  std::vector<std::pair<DType, void (*)(const Operands&)>> calls;
};

Op make_op(Parts parts);

template <class Function, class... Types>
Op make_op(const char* header, const char* function, Descriptor descriptor) {
  return make_op({std::move(descriptor),
                  header,
                  function,
                  {{ascendc::dtype_of<Types>(),
                    [](const Operands& operands) { Typed<Function, Types>()(operands); }}...}});
}

// TILETUNE_CALL_OP(kHeader, Sin, half, float)({.name = "sin", ...}). An export finds the struct by
// its name, in the namespace tiletune::call.
#define TILETUNE_CALL_OP(header, Function, ...)                                      \
  [](Descriptor descriptor) {                                                        \
    return make_op<Function, __VA_ARGS__>(header, #Function, std::move(descriptor)); \
  }

}  // namespace tiletune::call
