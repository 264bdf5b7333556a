#include "scene/file/expression.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include "runtime/suggest.hpp"
#include "sinew/result.hpp"

namespace sinew::detail {
namespace {

/// Parsing and evaluating both recurse, at most once for each character.
constexpr size_t max_expression = 2000;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         static_cast<uint8_t>(c) > 127;
}

class Parser {
 public:
  Parser(std::string_view text, Formulas& formulas, const NameLookup& look_up)
      : rest_(text), formulas_(formulas), look_up_(look_up) {}

  Number parse() {
    const Number number = binary(0);
    if (!skip_blanks().empty()) fail("an operator");
    return number;
  }

 private:
  [[noreturn]] void fail(std::string_view wanted) {
    throw Error(skip_blanks().empty()
                    ? fmt::format("expected {} at the end", wanted)
                    : fmt::format("expected {} before \"{:.20}\"", wanted, rest_));
  }

  std::string_view skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }

  bool accept(std::string_view mark) {
    if (!skip_blanks().starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  Number apply(std::string_view name, Number a, Number b) {
    return formulas_.call(*find_function(name), {a, b});
  }

  /// Operators that group to the left, from those that bind least.
  Number binary(size_t level) {
    static const std::array<std::vector<std::string_view>, 3> levels{
        {{"<=", ">=", "==", "!=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}};
    if (level == levels.size()) return signed_power();
    Number number = binary(level + 1);
    while (true) {
      const auto mark = std::find_if(levels[level].begin(), levels[level].end(),
                                     [&](std::string_view m) { return accept(m); });
      if (mark == levels[level].end()) return number;
      number = apply(*mark, number, binary(level + 1));
    }
  }

  /// -2^2 is -4, and 2^3^2 is 2^9.
  Number signed_power() {
    if (accept("-")) return apply("-", zero, signed_power());
    if (accept("+")) return signed_power();
    const Number base = operand();
    return accept("^") ? apply("^", base, signed_power()) : base;
  }

  Number operand() {
    if (accept("(")) {
      const Number inner = binary(0);
      if (!accept(")")) fail("\")\"");
      return inner;
    }
    if (!rest_.empty() && is_letter(rest_[0])) {
      const auto* const end = std::find_if(rest_.begin(), rest_.end(), [](char c) {
        return !is_letter(c) && !is_digit(c) && c != '.';
      });
      const std::string_view name = rest_.substr(0, static_cast<size_t>(end - rest_.begin()));
      rest_.remove_prefix(name.size());
      return accept("(") ? call(name) : look_up_(name);
    }
    double value = 0;
    const auto [end, fault] =
        fast_float::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (fault != std::errc{} || !std::isfinite(value)) fail("a number, a name or \"(\"");
    rest_.remove_prefix(static_cast<size_t>(end - rest_.data()));
    return formulas_.constant(value);
  }

  Number call(std::string_view name) {
    const Function* const function = find_function(name);
    if (function == nullptr) {
      std::vector<std::string_view> names;
      for (const Function& known : functions()) {
        if (is_letter(known.name[0])) names.push_back(known.name);
      }
      throw Error(fmt::format("no function \"{}\"{}", name, suggest(name, names)));
    }
    Number3 arguments{};
    size_t count = 0;
    do {
      arguments[std::min<size_t>(count++, 2)] = binary(0);
    } while (accept(","));
    if (!accept(")")) fail("\")\"");
    if (count != function->arity)
      throw Error(fmt::format("{} takes {} argument{}, not {}", name, function->arity,
                              function->arity == 1 ? "" : "s", count));
    return formulas_.call(*function, arguments);
  }

  std::string_view rest_;
  Formulas& formulas_;
  const NameLookup& look_up_;
};

}  // namespace

Number parse_expression(std::string_view text, Formulas& formulas, const NameLookup& look_up) {
  if (text.size() > max_expression)
    throw Error(fmt::format("it is over the limit of {} characters", max_expression));
  return Parser(text, formulas, look_up).parse();
}

bool is_identifier(std::string_view name) {
  return !name.empty() && is_letter(name[0]) &&
         std::all_of(name.begin(), name.end(), [](char c) { return is_letter(c) || is_digit(c); });
}

}  // namespace sinew::detail
