// Reads a material's textures. Each that it has is a number, such as NORMAL_MAP: its slot here.

#if MAPS > 0
uniform sampler2D u_maps[MAPS];
// Three for each slot: the rows of its UV transform, and which channel holds a single number.
uniform vec4 u_map_rows[3 * MAPS];
const int sinew_uv_sets[MAPS] = int[](MAP_UV_SETS);

vec2 sinew_place(int slot, vec2 uv) {
  vec4 point = vec4(uv, 1.0, 0.0);
  return PLACED ? vec2(dot(u_map_rows[3 * slot], point), dot(u_map_rows[3 * slot + 1], point)) : uv;
}
#endif

#define MAP_UV(slot) sinew_place(slot, v_uvs[sinew_uv_sets[slot]])
#define MAP_COLOR(slot) texture(u_maps[slot], MAP_UV(slot))
#define MAP_NUMBER(slot) dot(MAP_COLOR(slot), u_map_rows[3 * slot + 2])
