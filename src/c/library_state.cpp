// A library as bytes and back, with nothing lost, to hand it to another process.

#include <cstring>
#include <variant>

#include "asset/source_file.hpp"
#include "c/library.hpp"
#include "runtime/archive.hpp"
#include "runtime/utf8.hpp"
#include "sinew/cooked/cooked.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

/// What the cooked file, which holds the rest of the character, leaves out.
struct LibraryState {
  std::string cooked;
  std::string name;
  std::string format;
  std::vector<Binding> bindings;
  std::vector<std::string> warnings;
  std::vector<LibraryClip> clips;
  std::optional<detail::SourceFile> source;
  std::vector<std::string> files_read;
  std::optional<size_t> gaze_joint;
};

template <class T, template <class...> class Of>
constexpr bool is_a = false;
template <class... Parts, template <class...> class Of>
constexpr bool is_a<Of<Parts...>, Of> = true;

/// Walks a value field by field, as this build lays it out. `move` writes or reads raw bytes.
template <class Move>
struct StateWalker {
  Move move;

  template <class T>
  void operator()(T& value) {
    if constexpr (is_a<T, std::optional>) {
      bool present = value.has_value();
      (*this)(present);
      if (present) (*this)(value ? *value : value.emplace());
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      move(&value, sizeof value);
    } else if constexpr (is_a<T, std::pair>) {
      (*this)(value.first);
      (*this)(value.second);
    } else if constexpr (is_a<T, std::variant>) {
      size_t index = value.index();
      (*this)(index);
      alternative(value, index);
    } else if constexpr (is_a<T, std::map>) {
      std::vector<std::pair<typename T::key_type, typename T::mapped_type>> entries(value.begin(),
                                                                                    value.end());
      (*this)(entries);
      value = T(entries.begin(), entries.end());
    } else if constexpr (requires { value.resize(0); }) {
      size_t size = value.size();
      (*this)(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        if (size > 0) move(value.data(), size * sizeof(typename T::value_type));
      } else {
        for (auto& item : value) (*this)(item);
      }
    } else {
      detail::visit_fields(value, [this](auto&... fields) { ((*this)(fields), ...); });
    }
  }

  template <size_t I = 0, class Variant>
  void alternative(Variant& value, size_t index) {
    if constexpr (I < std::variant_size_v<Variant>) {
      if (index != I) return alternative<I + 1>(value, index);
      (*this)(value.index() == I ? std::get<I>(value) : value.template emplace<I>());
    }
  }
};

template <class Move>
void walk_state(LibraryState& state, Move move) {
  StateWalker<Move>{move}(state);
}

/// Bytes that have this after them were written whole, and by this version.
std::string signature_of(std::string_view bytes) {
  const uint64_t version =
      detail::digest_of(std::string_view(sinew_version()), sizeof(LibraryClip));
  const uint64_t sum = detail::digest_of(bytes, version);
  return {reinterpret_cast<const char*>(&sum), sizeof sum};
}

}  // namespace

SinewStatus sinew_library_pack(const SinewLibrary* library, SinewWriteFile write, void* user) {
  return guard([&] {
    const auto& [character, clips, source, files_read, gaze_joint] = given(library)->library;
    LibraryState state{to_cooked(character), character.name,     character.format,
                       character.bindings,   character.warnings, clips};
    if (source) state.source = *source;
    for (const std::filesystem::path& file : files_read) state.files_read.push_back(utf8(file));
    state.gaze_joint = gaze_joint;
    std::string bytes;
    walk_state(state, [&](const void* from, size_t size) {
      bytes.append(static_cast<const char*>(from), size);
    });
    bytes += signature_of(bytes);
    answer(given(write)(user, "", bytes.data(), bytes.size()));
  });
}

SinewStatus sinew_library_unpack(const void* bytes, size_t size, SinewLibrary** library) {
  return guard([&] {
    SinewLibrary*& result = *given(library);
    const std::string_view all(items(static_cast<const char*>(bytes), size).data(), size);
    std::string_view rest = all.substr(0, size - std::min(size, sizeof(uint64_t)));
    if (!all.ends_with(signature_of(rest)))
      throw Error("the packed library is damaged, or is from another version of Sinew");
    LibraryState state;
    walk_state(state, [&](void* to, size_t count) {
      require(count <= rest.size(), "the packed library is cut short");
      std::memcpy(to, rest.data(), count);
      rest.remove_prefix(count);
    });
    Library whole{read_cooked(state.cooked, state.name).value(), std::move(state.clips)};
    whole.character.format = state.format;
    whole.character.bindings = std::move(state.bindings);
    whole.character.warnings = std::move(state.warnings);
    if (state.source) whole.source = std::make_shared<detail::SourceFile>(std::move(*state.source));
    for (const std::string& file : state.files_read) whole.files_read.push_back(to_path(file));
    whole.gaze_joint = state.gaze_joint;
    result = new SinewLibrary{std::move(whole)};
  });
}

SinewStatus sinew_character_pack_clip(const SinewCharacter* character, size_t clip,
                                      SinewWriteFile write, void* user) {
  return guard([&] {
    require(clip < sinew_character_clip_count(character), "the character has no such clip");
    Character part = *character->character;
    part.clips = {part.clips[clip]};
    part.clip_info = {part.clip_info[clip]};
    Model plain = *part.model;
    plain.materials.assign(plain.materials.size(), {});
    part.model = std::make_shared<Model>(std::move(plain));
    const std::string bytes = to_cooked(part);
    answer(given(write)(user, "clip.sinew", bytes.data(), bytes.size()));
  });
}
