#include "c/world.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/suggest.hpp"
#include "runtime/utf8.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

size_t index_of(std::string_view name, const std::vector<std::string_view>& names,
                std::string_view what, const Scene& scene) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end())
    throw Error(
        fmt::format("{}: no {} \"{}\"{}", scene.name(), what, name, detail::suggest(name, names)));
  return static_cast<size_t>(found - names.begin());
}

/// The names in events are whole strings of the scene.
const char* c_text(std::string_view name) { return name.empty() ? "" : name.data(); }

}  // namespace

SinewStatus sinew_world_load(const char* scene, uint32_t seed, SinewWorld** world) {
  return sinew_world_load_with(scene, seed, nullptr, 0, world);
}

SinewStatus sinew_world_load_with(const char* scene, uint32_t seed, const char* const* overrides,
                                  size_t override_count, SinewWorld** world) {
  return guard([&] {
    SinewWorld*& result = *given(world);
    result = new SinewWorld{
        World(load_scene(to_path(given(scene)), {texts(overrides, override_count)}).value(), seed)};
  });
}

void sinew_world_free(SinewWorld* world) { delete world; }

const char* sinew_world_warning(const SinewWorld* world, size_t index) {
  if (world == nullptr) return nullptr;
  const std::span<const std::string> loading = world->world.scene().warnings();
  if (index < loading.size()) return loading[index].c_str();
  return index - loading.size() < world->warnings.size()
             ? world->warnings[index - loading.size()].c_str()
             : nullptr;
}

SinewStatus sinew_world_key(SinewWorld* world, const char* key, int down) {
  return guard([&] {
    const Scene& scene = given(world)->world.scene();
    std::vector<std::string_view> names;
    for (const KeyBinding& binding : scene.keys()) names.push_back(binding.key);
    world->keys.push_back({index_of(given(key), names, "key", scene), down != 0});
  });
}

SinewStatus sinew_world_axis(SinewWorld* world, const char* axis, float value) {
  return guard([&] {
    const Scene& scene = given(world)->world.scene();
    world->world.move_axis(
        {index_of(given(axis), {scene.axes().begin(), scene.axes().end()}, "axis", scene), value});
  });
}

SinewStatus sinew_world_step(SinewWorld* world) {
  return guard([&] {
    given(world)->world.step(world->keys);
    world->keys.clear();
    for (std::string& warning : world->world.take_warnings())
      world->warnings.push_back(std::move(warning));
  });
}

uint64_t sinew_world_tick(const SinewWorld* world) {
  return world != nullptr ? world->world.tick() : 0;
}

double sinew_world_tick_rate(const SinewWorld* world) {
  return world != nullptr ? world->world.scene().tick_rate() : 0;
}

uint64_t sinew_world_checksum(const SinewWorld* world) {
  return world != nullptr ? world->world.checksum() : 0;
}

SinewStatus sinew_world_find_place(SinewWorld* world, const char* name, size_t* place) {
  return guard([&] {
    size_t& result = *given(place);
    const std::vector<Place> found = given(world)->world.scene().find(given(name)).value();
    require(found.size() == 1, "the name must be of one node or joint");
    std::vector<Place>& places = world->places;
    const auto known = std::find_if(places.begin(), places.end(), [&](const Place& other) {
      return other.name == found[0].name;
    });
    const auto index = static_cast<size_t>(known - places.begin());
    if (known == places.end()) places.push_back(found[0]);
    result = index;
  });
}

SinewStatus sinew_world_matrix(const SinewWorld* world, size_t place, SinewMatrix* matrix) {
  return guard([&] {
    require(place < given(world)->places.size(), "no such place has been found");
    *given(matrix) = to_c(world->world.matrix(world->places[place]));
  });
}

const char* sinew_world_value_name(const SinewWorld* world, size_t value) {
  return world != nullptr ? text_at(world->world.scene().value_names(), value) : nullptr;
}

SinewStatus sinew_world_find_value(const SinewWorld* world, const char* name, size_t* value) {
  return guard([&] {
    const Scene& scene = given(world)->world.scene();
    *given(value) = index_of(given(name), {scene.value_names().begin(), scene.value_names().end()},
                             "value", scene);
  });
}

double sinew_world_value(const SinewWorld* world, size_t value) {
  return world != nullptr && value < world->world.scene().value_names().size()
             ? world->world.value(value)
             : 0;
}

SinewStatus sinew_world_set_value(SinewWorld* world, size_t value, double number) {
  return guard([&] { given(world)->world.set_value(value, number); });
}

size_t sinew_world_event_count(const SinewWorld* world) {
  return world != nullptr ? world->world.events().size() : 0;
}

SinewStatus sinew_world_event(const SinewWorld* world, size_t index, SinewEvent* event) {
  return guard([&] {
    require(index < sinew_world_event_count(world), "the last step had no such event");
    const Event& own = world->world.events()[index];
    *given(event) = {c_text(own.name), c_text(own.node), c_text(own.other)};
  });
}

SinewStatus sinew_world_event_ground(const SinewWorld* world, size_t index,
                                     SinewGroundContact* ground) {
  return guard([&] {
    require(index < sinew_world_event_count(world), "the last step had no such event");
    const std::optional<GroundContact>& own = world->world.events()[index].ground;
    *given(ground) = own ? SinewGroundContact{c_text(own->surface),
                                              own->foot ? static_cast<int>(*own->foot) : -1,
                                              to_c(own->point), to_c(own->normal), own->speed}
                         : SinewGroundContact{};
  });
}

SinewStatus sinew_world_save(SinewWorld* world, const void** bytes, size_t* size) {
  return guard([&] {
    require(bytes != nullptr && size != nullptr, "a pointer is null");
    given(world)->world.save(world->snapshot);
    *bytes = world->snapshot.data();
    *size = world->snapshot.size();
  });
}

SinewStatus sinew_world_restore(SinewWorld* world, const void* bytes, size_t size) {
  return guard([&] {
    given(world)->world.restore(bytes_of(bytes, size)).value();
    world->keys.clear();
  });
}
