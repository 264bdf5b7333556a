// Shades in linear light, with one shadow map and fog. Before this come maps.glsl, coverage.glsl,
// lights.glsl and the file of one kind of shading. A software renderer runs both sides of every
// branch, so what a material does not need is compiled out: see Variant in variants.hpp.

uniform float iTime;
uniform vec2 u_fog;
uniform vec3 u_emissive;
// With how far the lit surface multiplies it in w.
uniform vec4 u_outline_color;

out vec4 o_color;

#ifdef HOOKED
vec4 surface(vec4 color, vec2 uv, vec3 position);
#endif

vec3 sinew_lit(vec3 color) {
  // An outline is lit as the surface that it comes from.
  vec3 flat_normal = normalize(gl_FrontFacing != OUTLINE ? v_normal : -v_normal);
  vec3 normal = flat_normal;
#ifdef NORMAL_MAP
  float side = OUTLINE ? 1.0 : sinew_side();
  normal = side * sinew_bend(side * flat_normal);
#endif
  vec3 sum = u_emissive;
#ifdef EMISSIVE_MAP
  sum *= MAP_COLOR(EMISSIVE_MAP).rgb;
#endif
  sum += sinew_shade(SinewPoint(color, normal, normalize(u_eye - v_position),
                                SHADOW_LIGHT >= 0 ? sinew_unshadowed(flat_normal) : 1.0));
  if (OUTLINE) sum = u_outline_color.rgb * mix(vec3(1.0), sum, u_outline_color.w);
  if (u_fog.y > 0.0) sum = mix(sum, u_horizon, smoothstep(u_fog.x, u_fog.y, distance(u_eye, v_position)));
  return sum;
}

void main() {
  vec4 color = sinew_base_color();
#ifdef HOOKED
  color = surface(color, v_uvs[0], v_position);
#endif
  // A texture cannot be filtered once a neighbouring fragment is gone.
  if (MAPS == 0 && sinew_is_cut(color.a)) discard;
  o_color = vec4(to_srgb(UNLIT ? color.rgb : sinew_lit(color.rgb)), u_alpha_range.y < 1.0 ? color.a : 1.0);
  if (MAPS > 0 && sinew_is_cut(color.a)) discard;
}
