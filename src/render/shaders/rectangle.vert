// A strip of four vertices, with no buffer, that covers a rectangle at the far plane.

// Two opposite corners, in clip space.
uniform vec4 u_rectangle;

out vec2 v_uv;

void main() {
  v_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(mix(u_rectangle.xy, u_rectangle.zw, v_uv), 1.0, 1.0);
}
