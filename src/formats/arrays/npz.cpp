// The little of the zip format that NumPy's archives use. libzip, which reads folders of clips, is
// not there for the browser.

#include <array>
#include <cstring>

#include <fmt/format.h>

#include "formats/arrays/npy.hpp"
#include "formats/inflate.hpp"
#include "runtime/limits.hpp"

namespace sinew::npy {
namespace {

constexpr std::string_view local_mark = "PK\x03\x04";
constexpr std::string_view central_mark = "PK\x01\x02";
constexpr std::string_view end_mark = "PK\x05\x06";
constexpr size_t local_size = 30;
constexpr size_t central_size = 46;
constexpr size_t deflate_method = 8;
/// Deflate packs no more tightly than this.
constexpr size_t max_packing = 1040;

std::string_view part_of(std::string_view bytes, size_t at, size_t size) {
  if (at > bytes.size() || size > bytes.size() - at)
    throw Error("is a damaged .npz archive, or was cut short");
  return bytes.substr(at, size);
}

uint32_t number_at(std::string_view bytes, size_t at, size_t size) {
  uint32_t number = 0;
  std::memcpy(&number, part_of(bytes, at, size).data(), size);
  return number;
}

void put(std::string& bytes, size_t size, std::initializer_list<size_t> numbers) {
  for (const size_t number : numbers) {
    for (size_t i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i) & 0xFF);
  }
}

}  // namespace

bool is_npz(std::string_view bytes) {
  return bytes.starts_with(local_mark) && bytes.size() > local_size &&
         bytes.substr(local_size, number_at(bytes, 26, 2)).ends_with(".npy");
}

std::string Entry::unpack() const {
  if (size > max_file_size)
    throw Error(fmt::format("unpacks to over the limit of {} MB", max_file_size >> 20));
  const bool fits = deflated ? size / max_packing <= packed.size() : size == packed.size();
  std::string bytes = deflated && fits ? std::string(size, '\0') : std::string(packed);
  if (!fits || (deflated && !inflate_raw(packed, bytes)) || crc32_of(bytes) != checksum)
    throw Error("is damaged in its archive");
  return bytes;
}

std::map<std::string, Entry> list_npz(std::string_view bytes) {
  const std::string_view end = part_of(bytes, bytes.rfind(end_mark), 20);
  std::string_view list = part_of(bytes, number_at(end, 16, 4), number_at(end, 12, 4));
  std::map<std::string, Entry> entries;
  while (list.starts_with(central_mark)) {
    const std::string_view name = part_of(list, central_size, number_at(list, 28, 2));
    const size_t local = number_at(list, 42, 4);
    const std::string_view head = part_of(bytes, local, local_size);
    const size_t data = local + local_size + number_at(head, 26, 2) + number_at(head, 28, 2);
    entries[std::string(name.substr(0, name.rfind(".npy")))] = {
        part_of(bytes, data, number_at(list, 20, 4)), number_at(list, 10, 2) == deflate_method,
        number_at(list, 24, 4), number_at(list, 16, 4)};
    list.remove_prefix(
        part_of(list, 0,
                central_size + name.size() + number_at(list, 30, 2) + number_at(list, 32, 2))
            .size());
  }
  return entries;
}

std::string write_npz(std::span<const std::pair<std::string, std::string>> arrays) {
  constexpr size_t version = 20;
  constexpr size_t first_day_of_1980 = 33;
  std::string bytes;
  std::string list;
  for (const auto& [key, array] : arrays) {
    const std::string name = key + ".npy";
    std::string facts;
    put(facts, 2, {version, 0, 0, 0, first_day_of_1980});
    put(facts, 4, {crc32_of(array), array.size(), array.size()});
    put(facts, 2, {name.size(), 0});
    put(list += central_mark, 2, {version});
    put(list += facts, 2, {0, 0, 0, 0, 0});
    put(list, 4, {bytes.size()});
    list += name;
    bytes.append(local_mark).append(facts).append(name).append(array);
  }
  const size_t start = bytes.size();
  put(bytes.append(list).append(end_mark), 2, {0, 0, arrays.size(), arrays.size()});
  put(bytes, 4, {list.size(), start});
  put(bytes, 2, {0});
  return bytes;
}

}  // namespace sinew::npy
