// What decides whether a fragment is drawn at all, in the picture and in the shadow map alike.

in vec2 v_uvs[UV_SETS];
in vec4 v_color;
in float v_mirror;

uniform vec4 u_color;
// Only what has an alpha from x up to y is drawn.
uniform vec2 u_alpha_range;

vec4 sinew_base_color() {
  vec4 color = u_color * v_color;
#ifdef COLOR_MAP
  color *= MAP_COLOR(COLOR_MAP);
#endif
#ifdef OPACITY_MAP
  color.a *= MAP_NUMBER(OPACITY_MAP);
#endif
  return color;
}

// 1 on the outside of a surface and -1 on the inside. A mirror swaps them for OpenGL.
float sinew_side() { return gl_FrontFacing == (v_mirror > 0.0) ? 1.0 : -1.0; }

bool sinew_is_cut(float alpha) {
  return (CUT_OUT && (alpha < u_alpha_range.x || alpha >= u_alpha_range.y)) ||
         (ONLY_SIDE != 0 && sinew_side() != float(ONLY_SIDE));
}
