#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <tiny_gltf.h>

#include "sinew/math/vector.hpp"

namespace sinew::gltf {

/// A value within an extension, or the absence of one. What is absent or of another type gives the
/// fallback. It points into the parsed file.
class Member {
 public:
  Member() = default;
  Member(const tinygltf::ExtensionMap& extensions, const std::string& name) {
    if (const auto found = extensions.find(name); found != extensions.end())
      value_ = &found->second;
  }

  explicit operator bool() const { return value_ != nullptr; }
  Member operator[](const std::string& key) const {
    return value_ != nullptr && value_->Has(key) ? Member(value_->Get(key)) : Member();
  }
  std::vector<std::string> keys() const {
    return value_ != nullptr ? value_->Keys() : std::vector<std::string>{};
  }
  std::vector<Member> items() const {
    std::vector<Member> list;
    for (size_t i = 0; value_ != nullptr && i < value_->ArrayLen(); ++i)
      list.push_back(Member(value_->Get(static_cast<int>(i))));
    return list;
  }

  float number(float fallback, float low = -1e9F, float high = 1e9F) const {
    return is_number()
               ? static_cast<float>(std::clamp<double>(value_->GetNumberAsDouble(), low, high))
               : fallback;
  }
  float fraction(float fallback) const { return number(fallback, 0, 1); }
  /// -1 if it is none.
  int index() const {
    return is_number() ? static_cast<int>(std::clamp(value_->GetNumberAsDouble(), -1.0, 2e9)) : -1;
  }
  bool flag(bool fallback = false) const {
    return value_ != nullptr && value_->IsBool() ? value_->Get<bool>() : fallback;
  }
  std::string text() const {
    return value_ != nullptr && value_->IsString() ? value_->Get<std::string>() : "";
  }

  /// From a list of numbers or, as VRM 0.x has it, from an object with x, y and z.
  template <class Vector>
  Vector vector(Vector fallback) const {
    const std::vector<Member> list = items();
    for (int c = 0; c < Vector::length(); ++c) {
      const auto at = static_cast<size_t>(c);
      fallback[c] =
          (at < list.size() ? list[at] : (*this)[std::string(1, "xyzw"[c])]).number(fallback[c]);
    }
    return fallback;
  }
  template <class Vector>
  Vector color(Vector fallback) const {
    return glm::clamp(vector(fallback), 0.0F, 1.0F);
  }

 private:
  explicit Member(const tinygltf::Value& value) : value_(&value) {}
  bool is_number() const { return value_ != nullptr && value_->IsNumber(); }

  const tinygltf::Value* value_ = nullptr;
};

}  // namespace sinew::gltf
