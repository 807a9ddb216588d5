// The whole numbers that a project's author has chosen, as its source text shows them.
#pragma once

#include "kernels/project/knobs/source_file.h"

namespace tiletune::project::tuning {

inline constexpr std::string_view kBlockDim = "block_dim";

struct Number {
  enum class Form {
    kMacro,     // #define TILE 128
    kConstant,  // constexpr int TILE = 128;
    kVariable,  // int tile = 128;   tile = 128;   tile = min(rest, 128);
    kSetting,   // tiling.set_tile(128);   tiling->tile = 128;   context->SetBlockDim(8);
    kBuffers,   // pipe.InitBuffer(queue, 1, bytes);
    kCores,     // platform.GetCoreNumAiv()
    kUb,        // platform.GetCoreMemSize(UB, bytes); the span is the variable
  };

  Form form;
  std::string name;
  std::int64_t value;
  Span span;

  [[nodiscard]] bool is_named() const { return form <= Form::kConstant; }
};

// In the order of the file. The device gives the values that a platform would.
std::vector<Number> numbers_in(const SourceFile& file, const Device& device);

// With the suffix that a literal such as 8U has.
std::string spelt_like(std::string_view literal, std::int64_t value);

// Where a named number is used, on one side.
std::vector<Span> uses_of(const Number& number, const SourceFiles& files, bool SourceFile::*side);

// Where host code gives a field its value, or sets the block count. Each span is the value.
std::vector<Span> settings_of(std::string_view field, const SourceFiles& files);

}  // namespace tiletune::project::tuning
