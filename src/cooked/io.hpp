#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sinew/result.hpp"

/// The writer and the reader have the same calls, so that one description of a layout serves both.
/// A record that is not plain has that description in a function `fields` of this namespace.
namespace sinew::cooked {

template <class T>
concept List = requires(T list) { list.resize(0); };
/// Numbers and records of numbers, which are stored as they lie in memory.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>;

class Writer {
 public:
  template <class... Ts>
  void operator()(Ts&... values) {
    (put(values), ...);
  }
  void count(size_t number) {
    if (number > UINT32_MAX) throw Error("a list is too long for a cooked file");
    auto narrow = static_cast<uint32_t>(number);
    put(narrow);
  }
  /// A list whose items `transfer` lays out.
  template <class T, class Transfer>
  void each(std::vector<T>& list, Transfer transfer) {
    count(list.size());
    for (T& item : list) transfer(item);
  }
  std::string bytes;

 private:
  template <class T>
  void put(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      bytes += value ? '\1' : '\0';
    } else if constexpr (Plain<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (List<T>) {
      count(value.size());
      for (auto& item : value) put(item);
    } else {
      fields(*this, value);
    }
  }
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}
  template <class... Ts>
  void operator()(Ts&... values) {
    (get(values), ...);
  }
  void count(size_t& number) {
    uint32_t narrow = 0;
    get(narrow);
    number = narrow;
  }
  template <class T, class Transfer>
  void each(std::vector<T>& list, Transfer transfer) {
    size_t size = 0;
    count(size);
    for (size_t i = 0; i < size; ++i) transfer(i < list.size() ? list[i] : list.emplace_back());
  }

 private:
  const char* take(uint64_t size) {
    if (size > rest_.size()) throw Error("is damaged: a list runs past its end");
    return std::exchange(rest_, rest_.substr(size)).data();
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = *take(1) != 0;
    } else if constexpr (Plain<T>) {
      std::memcpy(&value, take(sizeof value), sizeof value);
    } else if constexpr (List<T>) {
      using Item = typename T::value_type;
      size_t size = 0;
      count(size);
      if constexpr (Plain<Item>) {
        const char* const items = take(uint64_t{size} * sizeof(Item));
        value.resize(size);
        if (size > 0) std::memcpy(value.data(), items, size * sizeof(Item));
      } else {
        for (; size > 0; --size) get(value.emplace_back());
      }
    } else {
      fields(*this, value);
    }
  }

  std::string_view rest_;
};

}  // namespace sinew::cooked
