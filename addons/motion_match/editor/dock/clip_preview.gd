@tool
extends SubViewportContainer
## One clip, as it is baked, on a copy of the character. Drag to look round it; the wheel zooms.

const Look := preload("../widgets/look.gd")

var skeleton: Skeleton3D
var _viewport := SubViewport.new()
var _camera := Camera3D.new()
var _floor := MeshInstance3D.new()
var _sticks := ImmediateMesh.new()
var _poser: RefCounted = ClassDB.instantiate("MotionMatchPoser")
var _height := 1.8
var _orbit := Vector2(0.9, -0.2)
var _distance := 2.8


func _init() -> void:
	stretch = true
	custom_minimum_size = Vector2(Look.px(160), Look.px(120))
	_viewport.own_world_3d = true
	_viewport.msaa_3d = Viewport.MSAA_2X
	_viewport.gui_disable_input = true
	add_child(_viewport)
	_camera.fov = 35
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	_camera.environment.background_color = Look.sunken()
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color(0.5, 0.52, 0.58)
	_viewport.add_child(_camera)
	var light := DirectionalLight3D.new()
	light.rotation_degrees = Vector3(-30, -30, 0)
	_camera.add_child(light)
	_floor.mesh = PlaneMesh.new()
	_floor.material_override = ShaderMaterial.new()
	_floor.material_override.shader = preload("floor.gdshader")
	_floor.material_override.set_shader_parameter("ink", Look.color("font_color"))
	_viewport.add_child(_floor)
	_aim()


## With no `model` that fits the database, its bones are drawn as sticks.
func show_database(database: Resource, model: Skeleton3D) -> void:
	if skeleton:
		skeleton.free()
	skeleton = null
	if not database or database.get_problem():
		return
	if not model or not _stand(database, _copy(model)):
		_stand(database, database.create_skeleton())


func show_pose(clip: String, time: float) -> void:
	if not skeleton:
		return
	skeleton.visible = not clip.is_empty()
	if clip:
		var reached: Dictionary = _poser.pose(clip, time)
		var material: ShaderMaterial = _floor.material_override
		material.set_shader_parameter("place", Vector2(reached.place.x, reached.place.z))
		material.set_shader_parameter("yaw", reached.yaw)
		if skeleton.has_meta("sticks"):
			_draw_sticks()


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask:
		_orbit -= event.relative / Look.px(100)
		_orbit.y = clampf(_orbit.y, -1.5, 0.3)
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_WHEEL_UP:
		_distance = maxf(_distance / 1.06, 0.6)
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		_distance = minf(_distance * 1.06, 10)
	else:
		return
	_aim()


## Only what is seen: no script, modifier or sound of the user's runs here.
func _copy(model: Skeleton3D) -> Skeleton3D:
	var copy: Skeleton3D = model.duplicate(0)
	for node in copy.find_children("*", "", true, false):
		if (
			is_instance_valid(node)
			and node.get_class() not in ["Node3D", "BoneAttachment3D", "MeshInstance3D"]
		):
			node.free()
	copy.reset_bone_poses()
	return copy


func _stand(database: Resource, candidate: Skeleton3D) -> bool:
	var fit: Dictionary = _poser.bind(database, candidate)
	if fit.is_empty():
		candidate.free()
		return false
	skeleton = candidate
	skeleton.transform = Transform3D(Basis(fit.rotation).scaled(Vector3.ONE * fit.scale), fit.shift)
	_viewport.add_child(skeleton)
	_height = 0.01
	for bone in skeleton.get_bone_count():
		_height = maxf(_height, (skeleton.transform * skeleton.get_bone_global_rest(bone).origin).y)
	var meshes := skeleton.find_children("*", "MeshInstance3D", true, false)
	for mesh: MeshInstance3D in meshes:
		var top := (mesh.global_transform * mesh.get_aabb()).end.y
		_height = maxf(_height, top) if top < 2.5 * _height else _height
	if meshes.is_empty():
		_add_sticks()
	_floor.scale = Vector3.ONE * _height * 1.6
	_floor.material_override.set_shader_parameter("reach", _floor.scale.x)
	_aim()
	return true


func _add_sticks() -> void:
	var sticks := MeshInstance3D.new()
	sticks.mesh = _sticks
	sticks.material_override = StandardMaterial3D.new()
	sticks.material_override.albedo_color = Look.color("accent_color").lightened(0.3)
	sticks.material_override.cull_mode = BaseMaterial3D.CULL_DISABLED
	skeleton.add_child(sticks)
	skeleton.set_meta("sticks", true)


func _draw_sticks() -> void:
	_sticks.clear_surfaces()
	_sticks.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for bone in skeleton.get_bone_count():
		var parent := skeleton.get_bone_parent(bone)
		var from := skeleton.get_bone_global_pose(parent if parent >= 0 else bone).origin
		var along := skeleton.get_bone_global_pose(bone).origin - from
		var side := (
			along.cross(Vector3(0.3, 0.1, 1)).normalized() * minf(along.length() / 7, _height / 45)
		)
		var ring := [side, side.cross(along.normalized()), -side, -side.cross(along.normalized())]
		for corner in 4:
			_sticks.surface_set_normal((ring[corner] + ring[corner - 1]).normalized())
			for tip: Vector3 in [from, from + along]:
				var pair := [ring[corner], ring[corner - 1]]
				_sticks.surface_add_vertex(tip)
				_sticks.surface_add_vertex(from + along / 5 + pair[int(tip != from)])
				_sticks.surface_add_vertex(from + along / 5 + pair[int(tip == from)])
	_sticks.surface_end()


func _aim() -> void:
	_camera.basis = Basis.from_euler(Vector3(_orbit.y, _orbit.x, 0))
	_camera.position = (Vector3.UP * 0.48 + _camera.basis.z * _distance) * _height
	_camera.near = _height / 50
	_camera.far = _height * 50
