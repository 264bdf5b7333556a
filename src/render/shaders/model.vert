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

uniform sampler2D u_frame_table;
uniform sampler2D u_mesh_table;
uniform mat4 u_view_projection;

out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_color;

vec4 fetch(sampler2D table, int index) {
  return texelFetch(table, ivec2(index & 2047, index >> 11), 0);
}

// The columns of the result are the rows of the affine matrix.
mat3x4 blend(vec4 entries, vec4 weights) {
  mat3x4 sum = mat3x4(0.0);
  for (int i = 0; i < min(INFLUENCES, 4); ++i) {
    int at = a_instance.x + 3 * int(entries[i]);
    sum += weights[i] * mat3x4(fetch(u_frame_table, at), fetch(u_frame_table, at + 1),
                               fetch(u_frame_table, at + 2));
  }
  return sum;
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
  mat3x4 rows = blend(a_entries, a_weights);
  for (int i = a_extras.x; INFLUENCES > 4 && i < a_extras.y; i += 2) {
    rows += blend(fetch(u_mesh_table, i), fetch(u_mesh_table, i + 1));
  }

  v_position = vec4(position, 1.0) * rows;
  // The cofactors turn a mirrored normal inward, just as a mirror turns the winding around.
  vec3 a = rows[0].xyz, b = rows[1].xyz, c = rows[2].xyz;
  v_normal = normalize(normal * mat3(cross(b, c), cross(c, a), cross(a, b)));
  v_uv = a_uv;
  v_color = a_color * a_tint;
  gl_Position = u_view_projection * vec4(v_position, 1.0);
}
