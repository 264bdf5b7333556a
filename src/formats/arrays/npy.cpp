#include "formats/arrays/npy.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/packing.hpp>

#include "formats/writers.hpp"

namespace sinew::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t max_dimensions = 32;

/// Returns the text after a key of the header's dictionary.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const size_t colon = dictionary.find(':', dictionary.find(key));
  const size_t start = dictionary.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) throw Error(fmt::format("its header has no {}", key));
  return dictionary.substr(start);
}

std::vector<size_t> read_shape(std::string_view text) {
  text = text.substr(0, text.find(')'));
  std::vector<size_t> shape;
  double numbers = 1;
  for (size_t at = 0; (at = text.find_first_not_of("(, L", at)) != std::string_view::npos;) {
    uint64_t size = 0;
    const auto [end, fault] = std::from_chars(text.data() + at, text.data() + text.size(), size);
    if (fault != std::errc{} || shape.size() == max_dimensions)
      throw Error("its header has a damaged shape");
    numbers *= static_cast<double>(std::max<uint64_t>(size, 1));
    if (numbers > max_numbers)
      throw Error(fmt::format("is over the limit of {} numbers in an array", max_numbers));
    shape.push_back(static_cast<size_t>(size));
    at = static_cast<size_t>(end - text.data());
  }
  return shape;
}

template <class T>
float load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  // A double that no float holds is still not a number that could be used.
  return static_cast<float>(std::clamp(static_cast<double>(value), -3e38, 3e38));
}

float load_half(const char* bytes) {
  return glm::unpackHalf1x16(static_cast<uint16_t>(load<uint16_t>(bytes)));
}

/// Returns the function that reads one number of a type, which has its size for its last character.
auto loader_for(const Header& header) {
  using Loader = float (*)(const char*);
  constexpr std::array<std::pair<std::string_view, Loader>, 11> loaders{{{"f2", load_half},
                                                                         {"f4", load<float>},
                                                                         {"f8", load<double>},
                                                                         {"i1", load<int8_t>},
                                                                         {"i2", load<int16_t>},
                                                                         {"i4", load<int32_t>},
                                                                         {"i8", load<int64_t>},
                                                                         {"u1", load<uint8_t>},
                                                                         {"u2", load<uint16_t>},
                                                                         {"u4", load<uint32_t>},
                                                                         {"u8", load<uint64_t>}}};
  if (header.holds_objects())
    throw Error(
        "holds pickled Python objects, which are never read: save the numbers alone, with "
        "numpy.save(file, numpy.asarray(motion, dtype=\"float32\")) or numpy.savez(file, "
        "**arrays)");
  for (const auto& [type, loader] : loaders) {
    if (header.type.size() == 3 && header.type.ends_with(type)) return loader;
  }
  throw Error(fmt::format("holds the type {:.20}, and not floats or integers", header.type));
}

std::string with_header(std::string_view type, std::span<const size_t> shape,
                        std::string_view data) {
  std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // The data starts at a multiple of 64 bytes.
  dictionary.append(63 - (magic.size() + 4 + dictionary.size()) % 64, ' ') += '\n';
  std::string file(magic);
  file += {1, 0, static_cast<char>(dictionary.size() & 0xFF),
           static_cast<char>(dictionary.size() >> 8)};
  return file.append(dictionary).append(data);
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.starts_with(magic); }

Header read_header(std::string_view bytes) {
  if (!is_npy(bytes) || bytes.size() < 12) throw Error("is no NumPy array, or was cut short");
  const bool wide = bytes[6] != 1;
  const size_t start = wide ? 12 : 10;
  uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 8, start - 8);
  if (length > bytes.size() - start) throw Error("was cut short in its header");
  const std::string_view dictionary = bytes.substr(start, length);
  const std::string_view type = value_of(dictionary, "descr");
  return {std::string(type.substr(1, type.find(type[0] == '[' ? ']' : type[0], 1) - 1)),
          value_of(dictionary, "fortran_order").starts_with("True"),
          read_shape(value_of(dictionary, "shape")), start + length};
}

Array read(std::string_view bytes) {
  const Header header = read_header(bytes);
  const auto load_number = loader_for(header);
  const auto width = static_cast<size_t>(header.type[2] - '0');
  size_t count = 1;
  for (const size_t size : header.shape) count *= size;
  bytes.remove_prefix(header.size);
  if (bytes.size() / width < count)
    throw Error(
        fmt::format("was cut short: it has {} of its {} numbers", bytes.size() / width, count));

  Array array{header.shape, std::vector<float>(count)};
  for (size_t v = 0; v < count; ++v) {
    // In Fortran's order the first index runs fastest.
    size_t place = header.fortran_order ? 0 : v;
    for (size_t d = 0, rest = v; header.fortran_order && d < header.shape.size();
         rest /= header.shape[d++])
      place = place * header.shape[d] + rest % header.shape[d];
    std::array<char, 8> number{};
    std::copy_n(bytes.data() + v * width, width, number.data());
    if (header.type[0] == '>') std::reverse(number.data(), number.data() + width);
    array.values[place] = load_number(number.data());
  }
  return array;
}

std::string write(std::span<const size_t> shape, std::span<const float> values) {
  return with_header("<f4", shape, bytes_of(values));
}

std::string write(std::string_view text) {
  const std::u32string wide(text.begin(), text.end());
  return with_header(fmt::format("<U{}", text.size()), {}, bytes_of<char32_t>(wide));
}

}  // namespace sinew::npy
