// With the shininess in w.
uniform vec4 u_specular;

vec3 sinew_shade(SinewPoint point) {
  vec3 n = point.normal;
  vec3 specular = u_specular.rgb;
#ifdef SPECULAR_MAP
  specular *= MAP_COLOR(SPECULAR_MAP).rgb;
#endif
  vec3 sum = point.color * sinew_ambient(n.y) * sinew_occlusion();
  for (int i = 0; i < LIGHTS; ++i) {
    vec3 l;
    vec3 light = sinew_light(i, l);
    if (dot(n, l) <= 0.0) light = vec3(0.0);
    if (i == SHADOW_LIGHT) light *= point.unshadowed;
    float highlight = pow(max(dot(n, normalize(l + point.to_eye)), 0.0), u_specular.w);
    sum += light * (point.color * dot(n, l) + specular * highlight);
  }
  return sum;
}
