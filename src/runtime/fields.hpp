#pragma once

#include <type_traits>
#include <utility>

namespace sinew::detail {

/// Converts to anything, to find how many initializers a struct takes.
template <size_t>
struct AnyField {
  template <class T>
  operator T() const;
};

template <class T, size_t... Each>
constexpr bool takes_fields(std::index_sequence<Each...> /*count*/) {
  return requires { T{AnyField<Each>{}...}; };
}

/// Calls `visit` with all the fields of an aggregate, in order. So a struct's declaration is the
/// only list of its fields, and none can be forgotten. One of more than 17 does not compile.
template <class T, class Visit>
void visit_fields(T& record, Visit visit) {
  static_assert(std::is_aggregate_v<T>, "a class needs a `transfer` function");
  if constexpr (std::is_empty_v<T>) {
    visit();
  } else if constexpr (takes_fields<T>(std::make_index_sequence<17>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<16>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<15>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<14>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<13>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k, l, m);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<12>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k, l);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<11>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j, k] = record;
    visit(a, b, c, d, e, f, g, h, i, j, k);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<10>{})) {
    auto& [a, b, c, d, e, f, g, h, i, j] = record;
    visit(a, b, c, d, e, f, g, h, i, j);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<9>{})) {
    auto& [a, b, c, d, e, f, g, h, i] = record;
    visit(a, b, c, d, e, f, g, h, i);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<8>{})) {
    auto& [a, b, c, d, e, f, g, h] = record;
    visit(a, b, c, d, e, f, g, h);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<7>{})) {
    auto& [a, b, c, d, e, f, g] = record;
    visit(a, b, c, d, e, f, g);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<6>{})) {
    auto& [a, b, c, d, e, f] = record;
    visit(a, b, c, d, e, f);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<5>{})) {
    auto& [a, b, c, d, e] = record;
    visit(a, b, c, d, e);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<4>{})) {
    auto& [a, b, c, d] = record;
    visit(a, b, c, d);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<3>{})) {
    auto& [a, b, c] = record;
    visit(a, b, c);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<2>{})) {
    auto& [a, b] = record;
    visit(a, b);
  } else if constexpr (takes_fields<T>(std::make_index_sequence<1>{})) {
    auto& [a] = record;
    visit(a);
  } else {
    static_assert(sizeof(T) == 0, "its fields cannot be counted");
  }
}

}  // namespace sinew::detail
