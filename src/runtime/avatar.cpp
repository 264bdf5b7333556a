#include "sinew/runtime/avatar.hpp"

#include "runtime/expression_names.hpp"
#include "runtime/require.hpp"

namespace sinew {
namespace {

using Group = Expression::Override Expression::*;

/// Null for an expression that nothing overrides.
Group group_of(std::string_view name) {
  if (name == "blink" || name == "blinkLeft" || name == "blinkRight") return &Expression::blink;
  if (name == "lookUp" || name == "lookDown" || name == "lookLeft" || name == "lookRight")
    return &Expression::look;
  const bool vowel = name == "aa" || name == "ih" || name == "ou" || name == "ee" || name == "oh";
  return vowel ? &Expression::mouth : nullptr;
}

float output_of(const Expression& expression, float weight) {
  if (expression.binary) return weight > 0.5F ? 1 : 0;
  return weight > 0 ? std::min(weight, 1.0F) : 0;
}

float allowed(const Avatar& avatar, std::span<const ExpressionWeight> weights, Group group) {
  float left = 1;
  for (const auto [index, weight] : weights) {
    const Expression& expression = avatar.expressions.at(index);
    if (expression.*group == Expression::Override::none || group_of(expression.name) == group)
      continue;
    const float output = output_of(expression, weight);
    left -= expression.*group == Expression::Override::block && output > 0 ? 1 : output;
  }
  return std::max(left, 0.0F);
}

}  // namespace

std::optional<size_t> Avatar::find_expression(std::string_view name) const {
  for (const std::string_view spelling : {name, detail::modern_expression_name(name)}) {
    for (size_t e = 0; e < expressions.size(); ++e) {
      if (detail::same_letters(expressions[e].name, spelling)) return e;
    }
  }
  return std::nullopt;
}

void add_expressions(const Avatar& avatar, std::span<const ExpressionWeight> weights,
                     std::span<float> morph_weights) {
  for (const auto [index, weight] : weights) {
    require(index < avatar.expressions.size(), "the avatar has no such expression");
    const Expression& expression = avatar.expressions[index];
    const Group group = group_of(expression.name);
    float share = group != nullptr ? allowed(avatar, weights, group) : 1;
    if (expression.binary && share < 1) share = 0;
    for (const auto [morph, amount] : expression.binds) {
      require(morph < morph_weights.size(), "the morph weights are of another skeleton");
      morph_weights[morph] += amount * share * output_of(expression, weight);
    }
  }
}

float look_allowed(const Avatar& avatar, std::span<const ExpressionWeight> weights) {
  return allowed(avatar, weights, &Expression::look);
}

}  // namespace sinew
