#include "scene/formulas.hpp"

#include <bit>

#include "runtime/polyfills.hpp"
#include "sinew/math/random.hpp"

namespace sinew::detail {
namespace {

namespace math = repeatable;

double truth(bool holds) { return holds ? 1 : 0; }
double unit(double x) { return std::max(0.0, std::min(x, 1.0)); }
double ease(double u) { return u * u * (3 - 2 * u); }

double power(double base, double exponent) {
  if (exponent != std::floor(exponent) || std::abs(exponent) > 64) {
    return base == 0 ? 0 : math::exp(exponent * math::log(base));
  }
  double product = 1;
  for (int i = 0; i < static_cast<int>(std::abs(exponent)); ++i) product *= base;
  return exponent < 0 ? 1 / product : product;
}

double random(double x, double seed) {
  const auto start = static_cast<uint64_t>(Random{static_cast<uint64_t>(seed)}.next() * 0x1p53);
  return Random{bit_cast<uint64_t>(x + 0.0) + start}.next();
}

double noise(double x, double seed) {
  const double whole = std::floor(x);
  const double from = random(whole, seed);
  return 2 * (from + (random(whole + 1, seed) - from) * ease(x - whole)) - 1;
}

// clang-format off
constexpr std::array table{
    Function{"+",          2, [](double a, double b, double) { return a + b; }},
    Function{"-",          2, [](double a, double b, double) { return a - b; }},
    Function{"*",          2, [](double a, double b, double) { return a * b; }},
    Function{"/",          2, [](double a, double b, double) { return a / b; }},
    Function{"%",          2, [](double a, double b, double) { return a - b * std::floor(a / b); }},
    Function{"^",          2, [](double a, double b, double) { return power(a, b); }},
    Function{"<",          2, [](double a, double b, double) { return truth(a < b); }},
    Function{"<=",         2, [](double a, double b, double) { return truth(a <= b); }},
    Function{">",          2, [](double a, double b, double) { return truth(a > b); }},
    Function{">=",         2, [](double a, double b, double) { return truth(a >= b); }},
    Function{"==",         2, [](double a, double b, double) { return truth(a == b); }},
    Function{"!=",         2, [](double a, double b, double) { return truth(a != b); }},
    Function{"sin",        1, [](double x, double, double) { return math::sin(x); }},
    Function{"cos",        1, [](double x, double, double) { return math::cos(x); }},
    Function{"tan",        1, [](double x, double, double) { return math::sin(x) / math::cos(x); }},
    Function{"atan2",      2, [](double y, double x, double) { return math::atan2(y, x); }},
    Function{"radians",    1, [](double x, double, double) { return x * (std::numbers::pi / 180); }},
    Function{"degrees",    1, [](double x, double, double) { return x * (180 / std::numbers::pi); }},
    Function{"sqrt",       1, [](double x, double, double) { return std::sqrt(x); }},
    Function{"exp",        1, [](double x, double, double) { return math::exp(x); }},
    Function{"log",        1, [](double x, double, double) { return math::log(x); }},
    Function{"pow",        2, [](double a, double b, double) { return power(a, b); }},
    Function{"abs",        1, [](double x, double, double) { return std::abs(x); }},
    Function{"sign",       1, [](double x, double, double) { return truth(x > 0) - truth(x < 0); }},
    Function{"floor",      1, [](double x, double, double) { return std::floor(x); }},
    Function{"fract",      1, [](double x, double, double) { return x - std::floor(x); }},
    Function{"min",        2, [](double a, double b, double) { return std::min(a, b); }},
    Function{"max",        2, [](double a, double b, double) { return std::max(a, b); }},
    Function{"clamp",      3, [](double x, double low, double high) { return std::max(low, std::min(x, high)); }},
    Function{"mix",        3, [](double a, double b, double u) { return a + (b - a) * u; }},
    Function{"step",       2, [](double edge, double x, double) { return truth(x >= edge); }},
    Function{"smoothstep", 3, [](double from, double to, double x) { return ease(unit((x - from) / (to - from))); }},
    Function{"if",         3, [](double test, double yes, double no) { return test != 0 ? yes : no; }},
    Function{"random",     1, [](double x, double seed, double) { return random(x, seed); }, true},
    Function{"noise",      1, [](double x, double seed, double) { return noise(x, seed); }, true},
};
// clang-format on

}  // namespace

std::span<const Function> functions() { return table; }

const Function* find_function(std::string_view name) {
  const auto* const found =
      std::find_if(table.begin(), table.end(), [&](const Function& f) { return f.name == name; });
  return found == table.end() ? nullptr : found;
}

Number Formulas::add(const Term& term) {
  terms_.push_back(term);
  return {static_cast<uint32_t>(terms_.size() - 1)};
}

Number Formulas::constant(double value) {
  return value == 0 ? zero : value == 1 ? one : add({.value = value});
}

Number Formulas::time() { return add({.kind = Kind::time}); }

Number Formulas::slot(uint32_t index) { return add({.kind = Kind::slot, .index = index}); }

Number Formulas::own(uint32_t index) { return add({.kind = Kind::own, .index = index}); }

Number Formulas::call(const Function& function, Number3 arguments) {
  if (function.seeded) arguments[1] = slot(seed_slot);
  const Number number = add({.kind = Kind::call, .function = &function, .arguments = arguments});
  if (is_constant(arguments)) terms_[number.term] = {.value = compute(number, {})};
  return number;
}

Number Formulas::keyframes(Keys<Number> keys) {
  number_keys_.push_back(std::move(keys));
  return add({.kind = Kind::keys, .index = static_cast<uint32_t>(number_keys_.size() - 1)});
}

Rotation Formulas::keyframes(Keys<Number3> keys) {
  rotation_keys_.push_back(std::move(keys));
  return {.keys = rotation_keys_.size() - 1};
}

bool Formulas::varies(Number number) const {
  const Term& term = terms_[number.term];
  if (term.kind != Kind::call) return term.kind != Kind::constant && term.kind != Kind::slot;
  return varies(term.arguments[0]) || varies(term.arguments[1]) || varies(term.arguments[2]);
}

void Formulas::find_slots(Number number, std::vector<uint32_t>& slots) const {
  const Term& term = terms_[number.term];
  if (term.kind == Kind::slot) slots.push_back(term.index);
  if (term.kind == Kind::call) {
    for (const Number argument : term.arguments) find_slots(argument, slots);
  }
  if (term.kind == Kind::keys) {
    for (const auto& key : number_keys_[term.index].keys) find_slots(key.value, slots);
  }
}

double Formulas::compute(Number number, const Moment& moment) const {
  const Term& term = terms_[number.term];
  const auto part = [&](Number argument) { return compute(argument, moment); };
  switch (term.kind) {
    case Kind::constant: return term.value;
    case Kind::time: return moment.time;
    case Kind::slot: return moment.slots[term.index];
    case Kind::own: return moment.own[term.index];
    case Kind::keys: return number_keys_[term.index].at(moment.time, part);
    case Kind::call: break;
  }
  return term.function->apply(part(term.arguments[0]), part(term.arguments[1]),
                              part(term.arguments[2]));
}

uint32_t Formulas::add_source(std::string place_and_text) {
  sources_.push_back(std::move(place_and_text));
  return static_cast<uint32_t>(sources_.size() - 1);
}

/// Logs the expressions that make a number NaN.
void Formulas::blame(Number number, const Moment& moment) const {
  if (!std::isnan(compute(number, moment))) return;
  const Term& term = terms_[number.term];
  if (term.source != 0) return moment.nans->note(term.source - 1, moment.time);
  if (term.kind == Kind::call) {
    for (const Number argument : term.arguments) blame(argument, moment);
  }
  if (term.kind == Kind::keys) {
    for (const auto& key : number_keys_[term.index].keys) blame(key.value, moment);
  }
}

double Formulas::evaluate(Number number, const Moment& moment) const {
  const double value = compute(number, moment);
  if (!std::isnan(value)) return std::clamp(value, -1e15, 1e15);
  if (moment.nans != nullptr) blame(number, moment);
  return 0;
}

Vec3 Formulas::evaluate(const Number3& vector, const Moment& moment) const {
  return {evaluate(vector[0], moment), evaluate(vector[1], moment), evaluate(vector[2], moment)};
}

Quat Formulas::evaluate(const Rotation& rotation, const Moment& moment) const {
  const auto from_degrees = [&](const Number3& degrees) {
    // Whole turns go first, while it is a double: a wheel must be as smooth after an hour.
    const auto angle = [&](Number number) { return std::remainder(evaluate(number, moment), 360); };
    return from_euler(Vec3(angle(degrees[0]), angle(degrees[1]), angle(degrees[2])) * radians(1),
                      EulerOrder::zxy);
  };
  return rotation.keys ? rotation_keys_[*rotation.keys].at(moment.time, from_degrees)
                       : from_degrees(rotation.degrees);
}

}  // namespace sinew::detail
