// MToon 1.0, as VRM specifies it. Toon in runtime/material.hpp explains the numbers.

struct SinewToon {
  vec3 shade;
  float shift;
  float shift_map_scale;
  float sharpness;
  float ambient_evenness;
  vec3 matcap;
  vec3 rim;
  float rim_power;
  float rim_lift;
  float rim_lit;
};
uniform SinewToon u_toon;
uniform vec3 u_camera_up;

vec3 sinew_rim(SinewPoint point) {
  float edge = clamp(1.0 - dot(point.normal, point.to_eye) + u_toon.rim_lift, 1e-6, 1.0);
  vec3 rim = u_toon.rim * pow(edge, u_toon.rim_power);
#ifdef TOON_MATCAP_MAP
  vec3 right = normalize(cross(u_camera_up, point.to_eye));
  vec2 seen = vec2(dot(right, point.normal), -dot(cross(point.to_eye, right), point.normal));
  rim += u_toon.matcap * texture(u_maps[TOON_MATCAP_MAP], 0.5 + 0.495 * seen).rgb;
#endif
#ifdef TOON_RIM_MAP
  rim *= MAP_COLOR(TOON_RIM_MAP).rgb;
#endif
  return rim;
}

vec3 sinew_shade(SinewPoint point) {
  vec3 shade = u_toon.shade * v_color.rgb;
  float shift = u_toon.shift;
#ifdef TOON_SHADE_MAP
  shade *= MAP_COLOR(TOON_SHADE_MAP).rgb;
#endif
#ifdef TOON_SHIFT_MAP
  shift += u_toon.shift_map_scale * MAP_NUMBER(TOON_SHIFT_MAP);
#endif
  vec3 total = sinew_ambient(point.normal.y * (1.0 - u_toon.ambient_evenness));
  vec3 sum = point.color * total;
  float softness = max(1.0 - u_toon.sharpness, 1e-4);
  for (int i = 0; i < LIGHTS; ++i) {
    vec3 l;
    vec3 light = sinew_light(i, l);
    float lit = clamp(0.5 + 0.5 * (dot(point.normal, l) + shift) / softness, 0.0, 1.0);
    if (i == SHADOW_LIGHT) lit *= point.unshadowed;
    sum += light * mix(shade, point.color, lit);
    total += light;
  }
  // Every light reaches every side, so lights that suit other materials would bleach this one.
  float excess = max(max(total.r, total.g), max(total.b, 1.0));
  return sum / excess + sinew_rim(point) * mix(vec3(1.0), total / excess, u_toon.rim_lit);
}
