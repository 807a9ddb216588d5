// The shapes of each op's results, and their values where other shapes may depend on them.
//
// The ONNX library has such rules too, but Debian's knows neither opsets past 17 nor ONNX Runtime's
// ops, and it folds too little of the arithmetic that exporters do on shapes.
#pragma once

#include "readers/models/onnx/step.h"

namespace tiletune::net {

struct Rule {
  const char* types;  // with spaces between
  void (*apply)(Step&);
};

std::vector<Rule> arithmetic_rules();
std::vector<Rule> view_rules();
std::vector<Rule> movement_rules();
std::vector<Rule> row_rules();
std::vector<Rule> image_rules();
std::vector<Rule> matrix_rules();

// Gives the step's outputs their shapes, or throws an Obstacle.
void apply_rule(Step& step);

// Whether the type is among the names, which have spaces between them.
bool is_among(const std::string& type, std::string_view types);

// Whether it is a view whatever its shapes are.
bool is_reshape(const std::string& type);
// Null unless it is work for the cube unit.
const char* why_not_vector_work(const std::string& type);

// One element of an element-wise step's result. An absent operand is NaN. Empty for other steps.
std::optional<Number> evaluate(const Step& step, const Numbers& operands);

}  // namespace tiletune::net
