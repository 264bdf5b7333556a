// Writes only depth, where a surface is solid enough to cast a shadow.

in vec2 v_uv;
in vec4 v_color;

uniform vec4 u_color;
uniform sampler2D u_texture;
uniform vec2 u_alpha_range;

void main() {
  float alpha = u_color.a * v_color.a;
  if (TEXTURED) alpha *= texture(u_texture, v_uv).a;
  if (CUT_OUT && alpha < u_alpha_range.x) discard;
}
