// Dear ImGui's triangles: a place in pixels from the top left, and then one in the font.
layout(location = 0) in vec4 a_places;
layout(location = 1) in vec4 a_color;
uniform vec2 u_size;
out vec2 v_uv;
out vec4 v_color;

void main() {
  v_uv = a_places.zw;
  v_color = a_color;
  gl_Position = vec4((2.0 * a_places.xy / u_size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
