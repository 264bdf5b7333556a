// The light that reaches a fragment, and the normal that it meets.

in vec3 v_position;
in vec3 v_normal;
in vec4 v_tangent;

uniform vec3 u_eye;
uniform vec3 u_ambient_above;
uniform vec3 u_ambient_below;
uniform vec3 u_horizon;
uniform vec3 u_zenith;
// A direction with w = 0, or a position with w = 1.
uniform vec4 u_light_vectors[8];
// With the range in w.
uniform vec4 u_light_colors[8];
uniform mat4 u_to_shadow;
// The side of a shadow texel in the map, and in the world.
uniform vec2 u_shadow_texel;
uniform sampler2DShadow u_shadow_map;
uniform float u_normal_scale;
uniform float u_occlusion_strength;

// What each kind of shading starts from.
struct SinewPoint {
  vec3 color;
  vec3 normal;
  vec3 to_eye;
  float unshadowed;
};

float sinew_unshadowed(vec3 normal) {
  // Stepping off the surface keeps it from shadowing itself.
  vec3 at = (u_to_shadow * vec4(v_position + 2.5 * u_shadow_texel.y * normal, 1.0)).xyz * 0.5 + 0.5;
  at.z = min(at.z - 0.5 * u_shadow_texel.x, 0.9999);
  float sum = 0.0;
  for (int i = 0; i < 4; ++i) {
    vec2 corner = vec2(i & 1, i >> 1) - 0.5;
    sum += textureLod(u_shadow_map, at + vec3(1.4 * corner * u_shadow_texel.x, 0.0), 0.0);
  }
  return max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.5 ? 1.0 : sum / 4.0;
}

// The colour of light i here, shadows aside, and the direction toward it.
vec3 sinew_light(int i, out vec3 l) {
  vec3 toward = u_light_vectors[i].xyz - u_light_vectors[i].w * v_position;
  l = normalize(toward);
  vec3 light = u_light_colors[i].rgb;
  if (u_light_colors[i].w > 0.0) light *= 1.0 - smoothstep(0.0, u_light_colors[i].w, length(toward));
  return light;
}

vec3 sinew_ambient(float up) { return mix(u_ambient_below, u_ambient_above, 0.5 + 0.5 * up); }

float sinew_occlusion() {
#ifdef OCCLUSION_MAP
  return mix(1.0, MAP_NUMBER(OCCLUSION_MAP), u_occlusion_strength);
#else
  return 1.0;
#endif
}

#ifdef NORMAL_MAP
// Where the mesh has no tangent, one is made from how the position changes with U.
vec3 sinew_bend(vec3 outward) {
  vec2 uv = MAP_UV(NORMAL_MAP);
  vec2 across = dFdx(uv), up = dFdy(uv);
  mat2x3 slopes = mat2x3(dFdx(v_position), dFdy(v_position)) * sign(across.x * up.y - across.y * up.x);
  bool stated = TANGENTS && abs(v_tangent.w) > 0.5;
  vec3 t = stated ? v_tangent.xyz : slopes * vec2(up.y, -across.y);
  t -= outward * dot(outward, t);
  t *= inversesqrt(max(dot(t, t), 1e-37));
  vec3 b = cross(outward, t);
  b *= sign(stated ? v_tangent.w : dot(b, slopes * vec2(up.x, -across.x)));
  vec3 stored = 2.0 * MAP_COLOR(NORMAL_MAP).xyz - 1.0;
  return normalize(u_normal_scale * (stored.x * t + stored.y * b) + max(stored.z, 1e-3) * outward);
}
#endif
