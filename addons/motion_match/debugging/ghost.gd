extends Node3D
## While scrubbing, stands a copy of the model where the character was, and takes the view along.

const LENS: Array[String] = [
	"projection",
	"fov",
	"size",
	"near",
	"far",
	"keep_aspect",
	"h_offset",
	"v_offset",
	"cull_mask",
	"environment",
	"attributes",
]

var _original: Skeleton3D
var _was_visible := true
var _copy: Skeleton3D
var _game_camera: Camera3D
var _camera: Camera3D
var _shift := Vector3.ZERO


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = 1_000_002
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF


func _process(_delta: float) -> void:
	if _camera and is_instance_valid(_game_camera) and _game_camera.is_inside_tree():
		_camera.transform = _game_camera.global_transform.translated(_shift)


## Returns the copy, to be posed. `origin` and `forward` are in the skeleton's space.
func copy_of(
	skeleton: Skeleton3D, origin: Vector3, forward: Vector3, place: Vector3, yaw: float
) -> Skeleton3D:
	if not _copy:
		_replace(skeleton)
	var live := skeleton.global_transform
	var heading := live.basis * forward
	var turned := live.basis.rotated(Vector3.UP, yaw - atan2(heading.x, heading.z))
	_copy.transform = Transform3D(turned, place - turned * origin)
	_shift = place - live * origin
	return _copy


func leave() -> void:
	if is_instance_valid(_original):
		_original.visible = _was_visible
	if is_instance_valid(_game_camera) and _game_camera.is_inside_tree():
		_game_camera.make_current()
	for child in get_children():
		child.queue_free()
	_original = null
	_game_camera = null
	_copy = null
	_camera = null


func _replace(skeleton: Skeleton3D) -> void:
	_original = skeleton
	_was_visible = skeleton.visible
	_copy = skeleton.duplicate(0)
	for node in _copy.find_children("*", "", true, false):
		if is_instance_valid(node) and not _is_scenery(node):
			node.free()
	add_child(_copy)
	skeleton.hide()
	_game_camera = get_viewport().get_camera_3d()
	if _game_camera:
		_camera = Camera3D.new()
		for property: String in LENS:
			_camera.set(property, _game_camera.get(property))
		add_child(_camera)
		_camera.make_current()


## Hitboxes, sounds and modifiers have no place in a picture of the past.
func _is_scenery(node: Node) -> bool:
	return node is MeshInstance3D or node is BoneAttachment3D or node.get_class() == "Node3D"
