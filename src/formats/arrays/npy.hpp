#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// NumPy's files: one array in a .npy, and several in a .npz, which is a zip archive of those. The
/// readers throw `Error` with the cause alone.
namespace sinew::npy {

/// An array may have this many numbers.
inline constexpr size_t max_numbers = 200'000'000;

struct Header {
  /// As NumPy writes it, such as "<f4". It is "|O" for pickled objects.
  std::string type;
  bool fortran_order = false;
  std::vector<size_t> shape;
  /// The bytes before the data.
  size_t size = 0;

  bool holds_objects() const { return type.find('O') != std::string::npos; }
};

struct Array {
  std::vector<size_t> shape;
  /// In row-major order.
  std::vector<float> values;
};

bool is_npy(std::string_view bytes);
/// It needs only the start of the file.
Header read_header(std::string_view bytes);
/// Reads floats and integers of any size and byte order. Objects are never unpickled.
Array read(std::string_view bytes);

/// Returns the file of an array of 32-bit floats, or of one string.
std::string write(std::span<const size_t> shape, std::span<const float> values);
std::string write(std::string_view text);

/// Whether these bytes start an archive whose first file is a .npy.
bool is_npz(std::string_view bytes);

/// An array of an archive, which is unpacked only if it is wanted.
struct Entry {
  std::string_view packed;
  bool deflated = false;
  size_t size = 0;
  uint32_t checksum = 0;

  std::string unpack() const;
};
/// Returns the arrays by their names. They point into `bytes`.
std::map<std::string, Entry> list_npz(std::string_view bytes);

/// Returns the archive of these names and .npy files.
std::string write_npz(std::span<const std::pair<std::string, std::string>> arrays);

}  // namespace sinew::npy
