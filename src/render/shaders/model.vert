// Morphs and skins a vertex. A rigid mesh is a skin with one matrix.

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_entries;
layout(location = 5) in vec4 a_weights;
// Where the vertex's further influences start in the mesh's table, then its morphs, then their end.
layout(location = 6) in ivec3 a_extras;
// For each instance: where its palette and its morph weights start in the frame's table.
layout(location = 7) in ivec2 a_instance;
layout(location = 8) in vec4 a_tint;
layout(location = 9) in vec4 a_tangent;
#if UV_SETS > 1
// Two sets in each column, from the second on.
layout(location = 10) in mat4 a_more_uvs;
#endif

uniform sampler2DArray u_frame_table;
uniform sampler2DArray u_mesh_table;
uniform mat4 u_view_projection;
// In metres, and in metres for each metre of depth.
uniform vec2 u_outline_width;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_tangent;
out vec2 v_uvs[UV_SETS];
out vec4 v_color;
// -1 under a mirror, and otherwise 1.
out float v_mirror;

vec4 fetch(sampler2DArray table, int index) {
  return texelFetch(table, ivec3(index & 2047, (index >> 11) & 511, index >> 20), 0);
}

// Matrices here have the rows of an affine matrix as their columns.
mat3x4 palette(float entry) {
  int at = a_instance.x + 3 * int(entry);
  return mat3x4(fetch(u_frame_table, at), fetch(u_frame_table, at + 1), fetch(u_frame_table, at + 2));
}

// The sums of a vertex's influences: its matrix or, for dual quaternions, its stretch and its screw.
mat3x4 rows = mat3x4(0.0);
vec4 real = vec4(0.0);
vec4 dual = vec4(0.0);

vec4 times(vec4 a, vec4 b) {
  return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

vec4 from_axes(vec3 x, vec3 y, vec3 z) {
  if (x.x + y.y + z.z > 0.0) return vec4(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z);
  if (x.x >= y.y && x.x >= z.z) return vec4(1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y);
  if (y.y >= z.z) return vec4(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
  return vec4(z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x);
}

// As runtime/dual_quaternion.hpp does it.
void add_dual(mat3x4 matrix, float weight) {
  mat4x3 m = transpose(matrix);
  vec3 x = normalize((determinant(mat3(m)) < 0.0 ? -m[0] : m[0]) + vec3(1e-15, 0.0, 0.0));
  vec3 y = normalize(cross(cross(x, m[1] + vec3(0.0, 1e-15, 0.0)), x));
  vec3 z = cross(x, y);
  vec4 turn = normalize(from_axes(x, y, z));
  rows += weight * mat3x4(transpose(mat3(m)) * mat3(x, y, z));
  if (dot(real, turn) < 0.0) weight = -weight;
  real += weight * turn;
  dual += 0.5 * weight * times(vec4(m[3], 0.0), turn);
}

void join_dual() {
  vec3 shift = times(dual, vec4(-real.xyz, real.w)).xyz * (2.0 / dot(real, real));
  vec4 q = normalize(real);
  mat4x3 m = transpose(rows);
  for (int c = 0; c < 3; ++c) m[c] += 2.0 * cross(q.xyz, cross(q.xyz, m[c]) + q.w * m[c]);
  m[3] = shift;
  rows = transpose(m);
}

void add_influences(vec4 entries, vec4 weights) {
  for (int i = 0; i < min(INFLUENCES, 4); ++i) {
    if (DUAL) add_dual(palette(entries[i]), weights[i]);
    if (!DUAL) rows += weights[i] * palette(entries[i]);
  }
}

void main() {
  vec3 position = a_position;
  vec3 normal = a_normal;
  for (int i = a_extras.y; MORPHED && i < a_extras.z; i += 2) {
    vec4 offset = fetch(u_mesh_table, i);
    float weight = fetch(u_frame_table, a_instance.y + int(offset.w)).x;
    position += weight * offset.xyz;
    normal += weight * fetch(u_mesh_table, i + 1).xyz;
  }
  add_influences(a_entries, a_weights);
  for (int i = a_extras.x; INFLUENCES > 4 && i < a_extras.y; i += 2) {
    add_influences(fetch(u_mesh_table, i), fetch(u_mesh_table, i + 1));
  }
  if (DUAL) join_dual();

  v_position = vec4(position, 1.0) * rows;
  // The cofactors turn a mirrored normal inward, just as a mirror turns the winding around.
  vec3 a = rows[0].xyz, b = rows[1].xyz, c = rows[2].xyz;
  v_normal = normalize(normal * mat3(cross(b, c), cross(c, a), cross(a, b)));
  v_mirror = dot(a, cross(b, c)) < 0.0 ? -1.0 : 1.0;
  v_tangent = TANGENTS ? vec4(vec4(a_tangent.xyz, 0.0) * rows, a_tangent.w * v_mirror) : vec4(0.0);
  v_uvs[0] = a_uv;
#if UV_SETS > 1
  for (int i = 0; i < UV_SETS - 1; ++i) v_uvs[i + 1] = (i & 1) == 0 ? a_more_uvs[i >> 1].xy : a_more_uvs[i >> 1].zw;
#endif
  // MToon ignores vertex colours.
  v_color = TOON ? a_tint : a_color * a_tint;
  if (OUTLINE) {
    float width = u_outline_width.x + u_outline_width.y * (u_view_projection * vec4(v_position, 1.0)).w;
#ifdef TOON_OUTLINE_WIDTH_MAP
    width *= MAP_NUMBER(TOON_OUTLINE_WIDTH_MAP);
#endif
    v_position += width * v_mirror * v_normal;
  }
  gl_Position = u_view_projection * vec4(v_position, 1.0);
  // Where an outline has no width, the surface stays in front of it.
  if (OUTLINE) gl_Position.z += 2e-6 * gl_Position.w;
}
