#include "formats/fbx/record.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "formats/inflate.hpp"
#include "runtime/limits.hpp"
#include "runtime/polyfills.hpp"
#include "sinew/result.hpp"

namespace sinew::fbx {
namespace {

template <class T>
const T* value_as(const Record& record, size_t index) {
  return index < record.values.size() ? std::get_if<T>(&record.values[index]) : nullptr;
}

bool fits_float(double number) { return std::abs(number) < 1e38; }

int64_t to_integer(double number) {
  return std::abs(number) < 9e18 ? static_cast<int64_t>(number) : 0;
}

template <class Visit>
void visit_text(const Record& record, const Array& array, Visit visit) {
  constexpr std::string_view separators = ", \t\r\n";
  uint64_t count = 0;
  size_t start = array.bytes.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    if (array.bytes[start] == ';') {
      start = array.bytes.find_first_not_of(separators, array.bytes.find('\n', start));
      continue;
    }
    const size_t end = array.bytes.find_first_of(", \t\r\n;", start);
    const std::string_view word = array.bytes.substr(start, end - start);
    Value value;
    if (!parse_number(word, value)) record.fail(fmt::format("\"{:.20}\" is not a number", word));
    std::holds_alternative<double>(value) ? visit(std::get<double>(value))
                                          : visit(std::get<int64_t>(value));
    ++count;
    start = array.bytes.find_first_not_of(separators, end);
  }
  if (count != array.count) {
    record.fail(fmt::format("has {} numbers, but says that it has {}{}", count, array.count,
                            count > array.count ? ": is one written with a decimal comma?" : ""));
  }
}

template <class T, class Element, class Convert>
std::vector<T> decode_packed(const Record& record, const Array& array, Convert convert) {
  const uint64_t size = array.count * sizeof(Element);
  std::string_view bytes = array.bytes;
  std::string inflated;
  if (array.deflated && size > 0) {
    if (size > max_file_size)
      record.fail(fmt::format("inflates past the limit of {} MB", max_file_size >> 20));
    // Deflate cannot shrink anything by more than this.
    if (size / 1032 > bytes.size()) record.fail("its length is impossible");
    inflated.resize(size);
    if (!inflate(bytes, inflated)) record.fail("its compressed data is damaged");
    bytes = inflated;
  }
  if (bytes.size() < size) record.fail("is shorter than it says");
  std::vector<T> out(array.count);
  for (size_t i = 0; i < out.size(); ++i) {
    Element element;
    std::memcpy(&element, bytes.data() + i * sizeof element, sizeof element);
    out[i] = convert(element);
  }
  return out;
}

/// The record's array, with each element put through `convert`.
template <class T, class Convert>
std::vector<T> decode(const Record& record, Convert convert) {
  std::vector<T> out;
  const auto* array = value_as<Array>(record, 0);
  const auto add = [&](auto element) { out.push_back(convert(element)); };
  if (array == nullptr) {
    // FBX 6 has no arrays, only long lists of values.
    for (const Value& value : record.values) {
      if (const auto* whole = std::get_if<int64_t>(&value)) add(*whole);
      if (const auto* number = std::get_if<double>(&value)) add(*number);
      if (const auto* word = std::get_if<std::string_view>(&value); word != nullptr && record.ascii)
        record.fail(fmt::format("\"{:.20}\" is not a number", *word));
    }
    return out;
  }
  switch (array->type) {
    case 't': visit_text(record, *array, add); return out;
    case 'f': return decode_packed<T, float>(record, *array, convert);
    case 'd': return decode_packed<T, double>(record, *array, convert);
    case 'i': return decode_packed<T, int32_t>(record, *array, convert);
    case 'l': return decode_packed<T, int64_t>(record, *array, convert);
    default: return decode_packed<T, uint8_t>(record, *array, convert);
  }
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record none;
  for (const Record& record : children) {
    if (record.name == child) return record;
  }
  return none;
}

int64_t Record::integer(size_t index, int64_t fallback) const {
  if (const auto* value = value_as<int64_t>(*this, index)) return *value;
  const auto* value = value_as<double>(*this, index);
  return value != nullptr ? to_integer(*value) : fallback;
}

double Record::number(size_t index, double fallback) const {
  if (const auto* value = value_as<int64_t>(*this, index)) return static_cast<double>(*value);
  const auto* value = value_as<double>(*this, index);
  if (value == nullptr) return fallback;
  if (!fits_float(*value)) fail(fmt::format("{} is not a usable number", *value));
  return *value;
}

size_t Record::length() const {
  const auto* array = value_as<Array>(*this, 0);
  return array != nullptr ? static_cast<size_t>(array->count) : values.size();
}

std::string_view Record::text(size_t index) const {
  const auto* value = value_as<std::string_view>(*this, index);
  return value != nullptr ? *value : std::string_view{};
}

std::vector<double> Record::numbers() const {
  return decode<double>(*this, [&](auto element) {
    const auto number = static_cast<double>(element);
    // Exporters write NaN for the normals and UVs of faces that have no area.
    if (fits_float(number)) return number;
    if (name != "Normals" && name != "UV") fail(fmt::format("{} is not a usable number", number));
    return 0.0;
  });
}

std::vector<int64_t> Record::integers() const {
  return decode<int64_t>(*this, []<class Element>(Element element) -> int64_t {
    if constexpr (std::is_floating_point_v<Element>) {
      return to_integer(element);
    } else {
      return element;
    }
  });
}

std::vector<uint32_t> Record::float_bits() const {
  return decode<uint32_t>(*this, []<class Element>(Element element) {
    if constexpr (std::is_same_v<Element, float>) {
      return bit_cast<uint32_t>(element);
    } else if constexpr (std::is_same_v<Element, double>) {
      return bit_cast<uint32_t>(fits_float(element) ? static_cast<float>(element) : 0.0F);
    } else {
      return static_cast<uint32_t>(element);
    }
  });
}

void Record::fail(const std::string& cause) const {
  throw Error(fmt::format("{} {}: {}: {}", ascii ? "line" : "byte", place, name, cause));
}

}  // namespace sinew::fbx
