// Blinn-Phong in linear light, with one shadow map and fog. A software renderer runs both sides of
// every branch, so what a material does not need is compiled out: see Variant in variants.hpp.

in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;
in vec4 v_color;

uniform float iTime;
uniform vec3 u_eye;
uniform vec3 u_ambient_above;
uniform vec3 u_ambient_below;
uniform vec3 u_horizon;
uniform vec2 u_fog;
// A direction with w = 0, or a position with w = 1.
uniform vec4 u_light_vectors[8];
// With the range in w.
uniform vec4 u_light_colors[8];
uniform mat4 u_to_shadow;
// The side of a shadow texel in the map, and in the world.
uniform vec2 u_shadow_texel;
uniform sampler2DShadow u_shadow_map;

uniform vec4 u_color;
uniform sampler2D u_texture;
// With the shininess in w.
uniform vec4 u_specular;
uniform vec3 u_emissive;
// Only what has an alpha from x up to y is drawn.
uniform vec2 u_alpha_range;

out vec4 o_color;

#ifdef HOOKED
vec4 surface(vec4 color, vec2 uv, vec3 position);
#endif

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

vec3 sinew_shade(vec3 diffuse) {
  vec3 n = normalize(gl_FrontFacing ? v_normal : -v_normal);
  vec3 v = normalize(u_eye - v_position);
  vec3 sum = u_emissive + diffuse * mix(u_ambient_below, u_ambient_above, 0.5 + 0.5 * n.y);
  float unshadowed = SHADOW_LIGHT >= 0 ? sinew_unshadowed(n) : 1.0;
  for (int i = 0; i < LIGHTS; ++i) {
    vec3 toward = u_light_vectors[i].xyz - u_light_vectors[i].w * v_position;
    vec3 l = normalize(toward);
    vec3 light = dot(n, l) > 0.0 ? u_light_colors[i].rgb : vec3(0.0);
    if (u_light_colors[i].w > 0.0) light *= 1.0 - smoothstep(0.0, u_light_colors[i].w, length(toward));
    if (i == SHADOW_LIGHT) light *= unshadowed;
    float highlight = pow(max(dot(n, normalize(l + v)), 0.0), u_specular.w);
    sum += light * (diffuse * dot(n, l) + u_specular.rgb * highlight);
  }
  if (u_fog.y > 0.0) sum = mix(sum, u_horizon, smoothstep(u_fog.x, u_fog.y, distance(u_eye, v_position)));
  return sum;
}

void main() {
  vec4 color = u_color * v_color;
  if (TEXTURED) color *= texture(u_texture, v_uv);
#ifdef HOOKED
  color = surface(color, v_uv, v_position);
#endif
  if (CUT_OUT && (color.a < u_alpha_range.x || color.a >= u_alpha_range.y)) discard;
  o_color = vec4(to_srgb(UNLIT ? color.rgb : sinew_shade(color.rgb)), color.a);
}
