// A grid that fades into the background, and slides under a character who stays in the middle.
shader_type spatial;
render_mode unshaded;

uniform vec4 ink : source_color;
uniform vec2 place;
uniform float yaw;
uniform float reach = 1.0;
varying vec2 local;

void vertex() {
	local = VERTEX.xz * reach;
}

void fragment() {
	vec2 world = place + mat2(vec2(cos(yaw), -sin(yaw)), vec2(sin(yaw), cos(yaw))) * local;
	vec2 cells = world * 2.0;
	vec2 lines = abs(fract(cells - 0.5) - 0.5) / fwidth(cells);
	float line = 1.0 - min(min(lines.x, lines.y), 1.0);
	ALBEDO = ink.rgb;
	ALPHA = (0.06 + 0.4 * line) * (1.0 - smoothstep(reach * 0.2, reach, length(local)));
}
