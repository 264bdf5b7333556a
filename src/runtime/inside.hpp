#pragma once

#include <utility>

namespace sinew {
namespace detail {

/// The friend through which Sinew's own code reaches into a class of the API.
struct Inside {
  template <class Public>
  static const auto& data(const Public& object) {
    return *object.data_;
  }
  template <class Public>
  static auto& state(Public& object) {
    return *object.state_;
  }
  template <class Public, class... Parts>
  static Public make(Parts&&... parts) {
    return Public(std::forward<Parts>(parts)...);
  }
  template <class World, class Scene>
  static void restyle(World& world, Scene scene) {
    world.restyle(std::move(scene));
  }
};

}  // namespace detail

/// Returns the immutable data that the copies of a clip, a repertoire, a description or a scene
/// share.
template <class Public>
const auto& data_of(const Public& object) {
  return detail::Inside::data(object);
}

/// Returns all that changes in an actor, a walker or a world.
template <class Public>
auto& state_of(Public& object) {
  return detail::Inside::state(object);
}
template <class Public>
const auto& state_of(const Public& object) {
  return detail::Inside::state(object);
}

}  // namespace sinew
