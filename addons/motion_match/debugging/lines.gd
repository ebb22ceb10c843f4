extends MeshInstance3D
## Draws the trajectories, contacts and locks, as flat shapes that show through the scene.

const Palette := preload("palette.gd")
const POINT := 5  # x, y, z, yaw, and whether the schema compares it
const FOOT := 8  # the toe, the toe with no lock, contact, locked
const SIDES := 20

var _mesh := ImmediateMesh.new()
var _unit := 1.0


func _init() -> void:
	mesh = _mesh
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.disable_fog = true
	material_override = material
	# What the body or a stair hides is drawn again, faintly.
	var hidden: StandardMaterial3D = material.duplicate()
	hidden.no_depth_test = true
	hidden.albedo_color.a = 0.3
	material.next_pass = hidden


## `unit` is about the length of a leg.
func draw(
	wanted: PackedFloat32Array, matched: PackedFloat32Array, feet: PackedFloat32Array, unit: float
) -> void:
	_unit = unit
	_mesh.clear_surfaces()
	_mesh.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	_path(wanted, Palette.WANTED, 1.0)
	_path(matched, Palette.MATCHED, 0.55)
	for at in range(0, feet.size(), FOOT):
		var toe := _point(feet, at)
		if feet[at + 6]:
			_ring(toe, 0.13, 0.155, Palette.CONTACT)
		if feet[at + 7]:
			_ring(toe, 0, 0.115, Color(Palette.LOCK, 0.8))
			_stroke(toe, _point(feet, at + 3), 0.012, Palette.REFUSED)
	_mesh.surface_end()


func _point(values: PackedFloat32Array, at: int) -> Vector3:
	return Vector3(values[at], values[at + 1], values[at + 2])


func _path(points: PackedFloat32Array, color: Color, weight: float) -> void:
	for at in range(0, points.size(), POINT):
		var here := _point(points, at)
		if at > 0:
			_stroke(_point(points, at - POINT), here, 0.024 * weight, color)
		if points[at + 4]:
			var facing := Basis(Vector3.UP, points[at + 3]).scaled(Vector3.ONE * _unit * weight)
			_ring(here, 0, 0.065 * weight, color)
			var tip := here + facing.z * 0.2
			_triangle(here + facing.x * 0.062, here - facing.x * 0.062, tip, color)


func _stroke(from: Vector3, to: Vector3, half_width: float, color: Color) -> void:
	var side := (to - from).cross(Vector3.UP).normalized() * half_width * _unit
	_triangle(from - side, from + side, to + side, color)
	_triangle(from - side, to + side, to - side, color)


func _ring(centre: Vector3, inner: float, outer: float, color: Color) -> void:
	for side in SIDES:
		var a := Vector3.BACK.rotated(Vector3.UP, TAU * side / SIDES) * _unit
		var b := a.rotated(Vector3.UP, TAU / SIDES)
		_triangle(centre + a * inner, centre + a * outer, centre + b * outer, color)
		if inner > 0:
			_triangle(centre + a * inner, centre + b * outer, centre + b * inner, color)


func _triangle(a: Vector3, b: Vector3, c: Vector3, color: Color) -> void:
	_mesh.surface_set_color(color)
	for corner: Vector3 in [a, b, c]:
		_mesh.surface_add_vertex(corner + Vector3.UP * 0.012 * _unit)
