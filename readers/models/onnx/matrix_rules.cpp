// Matrix products, and the layers that are built on them. ONNX Runtime's follow its
// docs/ContribOperators.md.
#include <algorithm>

#include "base/text.h"
#include "readers/models/onnx/rules.h"

namespace tiletune::net {
namespace {

// FusedMatMul may transpose the last two axes, and move the first behind the batch.
Shape as_multiplied(const Step& step, std::size_t index, const std::string& letter) {
  Shape shape = step.shape(index);
  if (shape.size() < 2) return shape;
  if (step.integer("transBatch" + letter, 0) != 0)
    std::rotate(shape.begin(), shape.begin() + 1, shape.end() - 1);
  if (step.integer("trans" + letter, 0) != 0) std::swap(shape.back(), shape[shape.size() - 2]);
  return shape;
}

void matrix_product(Step& step) {
  const bool is_linear = step.type == "QLinearMatMul" || step.type == "QGemm";
  const Shape a = as_multiplied(step, 0, "A");
  const Shape b = as_multiplied(step, is_linear ? 3 : 1, "B");
  require(!a.empty() && !b.empty() && a.back() == b[b.size() < 2 ? 0 : b.size() - 2],
          "its inner extents differ");
  const auto batch = [](const Shape& one) {
    return Shape(one.begin(), one.size() < 2 ? one.begin() : one.end() - 2);
  };
  Shape shape = broadcast(batch(a), batch(b));
  if (a.size() > 1) shape.push_back(a[a.size() - 2]);
  if (b.size() > 1) shape.push_back(b.back());
  std::size_t typed_like = step.type == "QLinearMatMul" ? 7 : 0;
  if (step.type == "MatMulIntegerToFloat") typed_like = 2;
  if (step.type == "QGemm") typed_like = step.has_input(8) ? 8 : 1;
  step.give(0, shape,
            step.type == "MatMulInteger" ? Element::kI32 : step.input(typed_like).element);
}

void packed_product(Step& step) {
  Shape shape = step.shape();
  shape.at(shape.size() - 1) = step.integer("N", -1);
  step.give(0, shape);
}

void einsum(Step& step) {
  std::string equation = step.text("equation");
  std::erase(equation, ' ');
  for (std::size_t at; (at = equation.find("...")) != std::string::npos;) equation.erase(at, 2);
  const std::size_t arrow = equation.find("->");
  const std::string operands = equation.substr(0, arrow);
  std::map<char, Shape> extents{{'.', {}}};  // the dot stands for any number of axes
  for (std::size_t index = 0; const std::string_view letters : split(operands, ",")) {
    const Shape& shape = step.shape(index++);
    auto next = shape.begin();
    for (const char letter : letters) {
      const std::int64_t axes = letter == '.' ? std::ssize(shape) + 1 - std::ssize(letters) : 1;
      require(axes >= 0 && axes <= shape.end() - next);
      extents[letter] = broadcast(extents[letter], {next, next + axes});
      next += axes;
    }
  }
  std::string result = arrow == std::string::npos ? "" : equation.substr(arrow + 2);
  for (const auto& [letter, its] : extents) {
    if (arrow == std::string::npos && (letter == '.' || std::ranges::count(operands, letter) == 1))
      result += letter;
  }
  Shape shape;
  for (const char letter : result)
    shape.insert(shape.end(), extents.at(letter).begin(), extents.at(letter).end());
  step.give(0, shape);
}

void recurrent_layer(Step& step) {
  const bool has_batch_first = step.integer("layout", 0) != 0;
  const std::int64_t length = step.shape().at(has_batch_first ? 1 : 0);
  const std::int64_t batch = step.shape().at(has_batch_first ? 0 : 1);
  const std::int64_t ways = step.text("direction") == "bidirectional" ? 2 : 1;
  const std::int64_t hidden = step.integer("hidden_size", step.shape(2).at(2));
  step.give(
      0, has_batch_first ? Shape{batch, length, ways, hidden} : Shape{length, ways, batch, hidden});
  for (const std::size_t state : {1, 2})
    step.give(state, has_batch_first ? Shape{batch, ways, hidden} : Shape{ways, batch, hidden});
}

std::int64_t heads_in(const Step& step, const std::string& attribute) {
  require(step.integer(attribute, 0) > 0);
  return step.integer(attribute, 0);
}

// Batch, heads, sequence, head size; also of an input that has its heads side by side.
Shape by_heads(const Step& step, std::size_t index, const std::string& attribute) {
  const Shape& shape = step.shape(index);
  if (shape.size() == 4) return shape;
  const std::int64_t heads = heads_in(step, attribute);
  return {shape.at(0), heads, shape.at(1), shape.at(2) / heads};
}

// The keys and the values with their past before them, and the scores.
void give_caches(Step& step, Shape key, Shape value, std::size_t past_key, const Shape& query) {
  if (step.has_input(past_key)) key[2] = value[2] = key[2] + step.shape(past_key).at(2);
  step.give(1, key);
  step.give(2, value);
  step.give(3, {query[0], query[1], query[2], key[2]});
}

// ONNX Runtime's has the projections in it, and one cache for keys and values.
void projecting_attention(Step& step) {
  const Shape& x = step.shape();
  const std::int64_t heads = heads_in(step, "num_heads");
  const std::int64_t hidden =
      step.integers("qkv_hidden_sizes", Shape(3, step.shape(1).at(1) / 3)).at(2);
  const bool is_quantized = step.type == "QAttention";
  const Element element = step.input(is_quantized ? 2 : 0).element;
  const std::size_t past = is_quantized ? 8 : 4;
  const std::int64_t earlier = step.has_input(past) ? step.shape(past).at(3) : 0;
  const bool shares = step.integer("past_present_share_buffer", 0) != 0;
  step.give(0, {x.at(0), x.at(1), hidden}, element);
  step.give(1, {2, x[0], heads, earlier + (shares ? 0 : x[1]), hidden / heads}, element);
}

void attention(Step& step) {
  if (step.is_contrib) return projecting_attention(step);
  const Shape q = by_heads(step, 0, "q_num_heads");
  const Shape v = by_heads(step, 2, "kv_num_heads");
  step.give(
      0, step.rank() == 4 ? Shape{q[0], q[1], q[2], v[3]} : Shape{q[0], q[2], times(q[1], v[3])});
  give_caches(step, by_heads(step, 1, "kv_num_heads"), v, 4, q);
}

void multi_head_attention(Step& step) {
  const Shape& x = step.shape();
  if (x.size() == 5) return step.give(0, {x[0], x[1], x[2] * x[4]});  // Q, K and V are packed
  if (!step.has_input(2)) return step.give(0, x);                     // K and V are
  const Shape q = by_heads(step, 0, "num_heads");
  const Shape v = by_heads(step, 2, "num_heads");
  step.give(0, {q[0], q[2], times(q[1], v[3])});
  give_caches(step, by_heads(step, 1, "num_heads"), v, 6, q);
}

void group_query_attention(Step& step) {
  const Shape& x = step.shape();
  const std::int64_t heads = heads_in(step, "num_heads");
  const std::int64_t kv_heads = heads_in(step, "kv_num_heads");
  const std::int64_t size = x.at(2) / (step.has_input(1) ? heads : heads + 2 * kv_heads);
  const Shape cache{x[0], kv_heads, x[1], size};
  step.give(0, {x[0], x[1], heads * size});
  give_caches(step, cache, cache, 3, {x[0], heads, x[1], size});
}

}  // namespace

std::vector<Rule> matrix_rules() {
  return {{"DynamicQuantizeMatMul FusedGemm FusedMatMul Gemm GemmFastGelu MatMul MatMulInteger "
           "MatMulIntegerToFloat QGemm QLinearMatMul",
           matrix_product},
          {"MatMulBnb4 MatMulNBits", packed_product},
          {"Einsum", einsum},
          {"DynamicQuantizeLSTM GRU LSTM RNN", recurrent_layer},
          {"Attention QAttention", attention},
          {"MultiHeadAttention", multi_head_attention},
          {"GroupQueryAttention", group_query_attention}};
}

}  // namespace tiletune::net
