#pragma once

#include <memory>
#include <type_traits>
#include <vector>

namespace sinew::detail {

template <class... Components>
struct ComponentList {
  static constexpr size_t size = sizeof...(Components);

  template <class Wanted>
  static constexpr size_t index_of() {
    static_assert((std::is_same_v<Wanted, Components> || ...), "the table lacks this component");
    size_t index = 0;
    static_cast<void>(((std::is_same_v<Wanted, Components> || (++index, false)) || ...));
    return index;
  }
};

/// Every component of a scene. Each hook of `Component` is called in this order.
// clang-format off
using ComponentTable = ComponentList<
    class Shapes,
    class Orbits,
    class Details,
    class Models,
    class Solids,
    class Walkers,
    class Ragdolls,
    class Constraints,
    class Parents,
    class Props,
    class Lives,
    class Follows,
    class Rods,
    class Springs,
    class Bodies,
    class ThirdPersons,
    class LookAts,
    class Ropes,
    class Cameras,
    class Lights,
    class Crowds,
    class Volumes,
    class Texts,
    class Panels,
    class Strips>;
// clang-format on

class Component;
using Components = std::vector<std::unique_ptr<Component>>;

/// Each component's module instantiates this for its own class.
template <class Self>
std::unique_ptr<Component> make_component();

/// Returns one of each, with no parts yet.
Components make_components();

}  // namespace sinew::detail
