#include "scene/component.hpp"

namespace sinew::detail {
namespace {

template <class... Each>
Components make_each(ComponentList<Each...> /*table*/) {
  Components components;
  (components.push_back(make_component<Each>()), ...);
  return components;
}

}  // namespace

Components make_components() { return make_each(ComponentTable{}); }

}  // namespace sinew::detail
