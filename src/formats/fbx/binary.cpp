// The binary syntax: little-endian records, each of which starts with the offset of its end.

#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "formats/fbx/record.hpp"
#include "sinew/result.hpp"

namespace sinew::fbx {
namespace {

static_assert(std::endian::native == std::endian::little);

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

  Document parse() {
    constexpr size_t version_offset = 23;
    if (take(version_offset).back() != 0)
      throw Error("is big-endian FBX, which is not read: save it again");
    Document document{.version = read<int32_t>()};
    wide_ = document.version >= 7500;
    while (read_record(document.root, 0)) {
    }
    return document;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(fmt::format("byte {}: {}", at_, cause));
  }

  void expect_room(uint64_t end) const {
    if (end > bytes_.size()) {
      fail(
          fmt::format("the file is cut short: it ends at byte {}, inside a record", bytes_.size()));
    }
  }

  std::string_view take(uint32_t count) {
    expect_room(uint64_t{at_} + count);
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  template <class T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  uint64_t read_size() { return wide_ ? read<uint64_t>() : read<uint32_t>(); }

  Value read_value() {
    const auto type = read<char>();
    switch (type) {
      case 'B':
      case 'C':
      case 'Z': return int64_t{read<uint8_t>()};
      case 'Y': return int64_t{read<int16_t>()};
      case 'I': return int64_t{read<int32_t>()};
      case 'L': return read<int64_t>();
      case 'F': return double{read<float>()};
      case 'D': return read<double>();
      case 'S':
      case 'R': return take(read<uint32_t>());
      case 'b':
      case 'c':
      case 'i':
      case 'l':
      case 'f':
      case 'd': {
        Array array{.type = type, .count = read<uint32_t>()};
        array.deflated = read<uint32_t>() != 0;
        array.bytes = take(read<uint32_t>());
        return array;
      }
      default: fail("the file is damaged: a value is of no known type");
    }
  }

  /// False at the empty record that closes a list.
  bool read_record(Record& parent, int depth) {
    if (depth > deepest_nesting)
      fail(fmt::format("records are nested past the limit of {} levels", deepest_nesting));
    Record record{.place = at_};
    const uint64_t end = read_size();
    const uint64_t value_count = read_size();
    read_size();
    record.name = take(read<uint8_t>());
    if (end == 0) return false;
    expect_room(end);
    for (uint64_t i = 0; i < value_count && at_ < end; ++i) record.values.push_back(read_value());
    while (at_ < end && read_record(record, depth + 1)) {
    }
    if (at_ > end) fail("the file is damaged: a record runs past its own end");
    at_ = end;
    parent.children.push_back(std::move(record));
    return true;
  }

  std::string_view bytes_;
  size_t at_ = 0;
  bool wide_ = false;
};

}  // namespace

Document parse_binary(std::string_view bytes) { return BinaryParser(bytes).parse(); }

}  // namespace sinew::fbx
