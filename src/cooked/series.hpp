#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Numbers that change smoothly from key to key, in few bits and with no loss. docs/cooked.md has
/// the code.
namespace sinew::cooked {

class SeriesWriter {
 public:
  /// Each must fit in 40 bits.
  void add(const std::vector<int64_t>& values);
  void add(const std::vector<float>& values);
  const std::string& bytes() const { return bytes_; }

 private:
  void put(uint64_t value, unsigned count);

  std::string bytes_;
  uint64_t bits_ = 0;
};

/// How many `SeriesWriter::add` would write.
int64_t series_bits(const std::vector<int64_t>& values);

/// Throws `Error` at the end of its bytes.
class SeriesReader {
 public:
  explicit SeriesReader(std::string_view bytes) : bytes_(bytes) {}
  std::vector<int64_t> integers(size_t length);
  std::vector<float> floats(size_t length);

 private:
  /// At least the next 56 bits.
  uint64_t peek() const;
  uint64_t take(unsigned count);

  std::string_view bytes_;
  uint64_t at_ = 0;
};

}  // namespace sinew::cooked
