// The BRDF of the glTF specification's appendix B. A light's colour is what a white matt surface
// shows when it faces the light, so the factors of pi are gone.

// Head on in rgb, and at a grazing angle in w.
uniform vec4 u_reflectance;
uniform float u_metallic;
uniform float u_roughness;

float sinew_largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// The background above the horizon, and the ambient light of the ground below it, blurred. It is
// never darker than the ambient light, so that metal shows against a black background.
vec3 sinew_sky(float up, float alpha) {
  float rise = max(up, 0.0);
  vec3 above = mix(u_horizon, u_zenith, mix(rise * (2.0 - rise), 0.65 + 0.2 * up, alpha));
  float width = 0.02 + 1.5 * alpha;
  float share = clamp(0.5 + 0.5 * up / sqrt(width * width + up * up * (1.0 - 0.9 * alpha)) * (1.0 + 0.55 * alpha), 0.0, 1.0);
  return mix(u_ambient_below, max(above, u_ambient_above), share);
}

// The share of an even sky that is reflected, after any number of bounces between microfacets.
// `fit` is what the two reflectances count for in the first bounce.
vec3 sinew_albedo(vec3 head_on, float grazing, vec2 fit) {
  vec3 mean = mix(head_on, vec3(grazing), 1.0 / 21.0);
  return (head_on * fit.x + grazing * fit.y) / (1.0 - mean * (1.0 - fit.x - fit.y));
}

// Karis's fit to the integral of the lobe.
vec2 sinew_fit(float roughness, float nv) {
  float gloss = 1.0 - roughness;
  float edge = min(gloss * gloss, exp2(-9.28 * nv)) * gloss + 0.0425 - 0.0275 * roughness;
  return max(vec2(1.04 - 0.572 * roughness - 1.04 * edge, 0.022 * roughness - 0.04 + 1.04 * edge), 0.0);
}

vec3 sinew_shade(SinewPoint point) {
  float metallic = u_metallic;
  float roughness = u_roughness;
  vec3 reflectance = u_reflectance.rgb;
#ifdef METALLIC_MAP
  metallic *= MAP_NUMBER(METALLIC_MAP);
#endif
#ifdef ROUGHNESS_MAP
  roughness *= MAP_NUMBER(ROUGHNESS_MAP);
#endif
#ifdef GLOSS_MAP
  roughness = 1.0 - (1.0 - roughness) * MAP_NUMBER(GLOSS_MAP);
#endif
#ifdef SPECULAR_MAP
  reflectance *= MAP_COLOR(SPECULAR_MAP).rgb;
#endif
  // A light has no size, so a perfect mirror would not show it.
  roughness = clamp(roughness, 0.05, 1.0);
  float alpha = roughness * roughness;
  float alpha2 = alpha * alpha;
  vec3 n = point.normal;
  float nv = clamp(dot(n, point.to_eye), 1e-4, 1.0);

  vec2 fit = sinew_fit(roughness, nv);
  vec3 coat = sinew_albedo(reflectance, u_reflectance.w, fit);
  vec3 mirrored = normalize(mix(reflect(-point.to_eye, n), n, alpha2));
  vec3 sum = sinew_occlusion() *
      (sinew_sky(mirrored.y, alpha) * mix(coat, sinew_albedo(point.color, 1.0, fit), metallic) +
       sinew_ambient(n.y) * point.color * ((1.0 - metallic) * (1.0 - sinew_largest(coat))));

  for (int i = 0; i < LIGHTS; ++i) {
    vec3 l;
    vec3 light = sinew_light(i, l);
    if (i == SHADOW_LIGHT) light *= point.unshadowed;
    vec3 h = normalize(l + point.to_eye);
    float nl = max(dot(n, l), 0.0);
    float nh = max(dot(n, h), 0.0);
    float spread = nh * nh * (alpha2 - 1.0) + 1.0;
    float lobe = alpha2 / (spread * spread * (nl + sqrt(mix(nl * nl, 1.0, alpha2))) *
                           (nv + sqrt(mix(nv * nv, 1.0, alpha2))));
    float grazing = pow(clamp(1.0 - dot(point.to_eye, h), 1e-6, 1.0), 5.0);
    vec3 fresnel = mix(reflectance, u_reflectance.www, grazing);
    vec3 dielectric = point.color * (1.0 - sinew_largest(fresnel)) + fresnel * lobe;
    sum += light * nl * mix(dielectric, mix(point.color, vec3(1.0), grazing) * lobe, metallic);
  }
  return sum;
}
