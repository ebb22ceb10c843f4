extends CharacterBody3D
## A character for tests: the controller of the manual, and a record of what was shown.

enum Controller { MATCHER, OWN, MATCHER_IN_PROCESS, NONE }

var controller := Controller.MATCHER
var stick := Vector3.ZERO
var gravity := 0.0
var model: Node3D
var skeleton: Skeleton3D
var player: AnimationPlayer
var matcher := MotionMatcherNode.new()
var bones: Array = ["LeftToes", "RightToes", "Hips", "LeftHand"]
var frames: Array[Dictionary] = []

var _shown: Array = []


## `source` is a GLB that has not been imported, a scene, or "" for the database's own skeleton.
func _init(source: String, database: String, properties := {}) -> void:
	matcher.database = load(database)
	matcher.seed = 1  # In step with each other, so that they can be compared.
	model = _load_model(source)
	skeleton = model.find_children("*", "Skeleton3D", true, false)[0]
	for found in model.find_children("*", "AnimationPlayer", true, false):
		player = found
	for key: String in properties:
		(self if key in self else matcher).set(key, properties[key])
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.25
	shape.position.y = 1.0
	collision_layer = 0
	add_child(shape)
	add_child(model)
	add_child(matcher)
	skeleton.skeleton_updated.connect(_record)


func _physics_process(delta: float) -> void:
	if not model.is_inside_tree():
		return
	if controller == Controller.MATCHER:
		matcher.desired_velocity = stick
		var step := matcher.get_velocity()
		if matcher.is_climbing():
			global_position += step * delta
		else:
			velocity = Vector3(step.x, velocity.y - gravity * delta, step.z)
			move_and_slide()
		model.global_rotation.y = matcher.get_yaw()
	elif controller == Controller.OWN:
		matcher.desired_velocity = stick
		velocity = velocity.move_toward(stick, 8.0 * delta)
		move_and_slide()
		if stick:
			var heading := atan2(stick.x, stick.z) - model.rotation.y
			rotation.y = rotate_toward(rotation.y, heading, 6.0 * delta)


func _process(delta: float) -> void:
	if controller == Controller.MATCHER_IN_PROCESS:
		matcher.desired_velocity = stick
		position += matcher.get_velocity() * delta
		model.global_rotation.y = matcher.get_yaw()


func _load_model(source: String) -> Node3D:
	if source.is_empty():
		var holder := Node3D.new()
		holder.add_child(matcher.database.create_skeleton())
		return holder
	if ResourceLoader.exists(source):
		return load(source).instantiate()
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(source, state)
	return document.generate_scene(state, 60.0, false, false)


func _record() -> void:
	if Engine.is_in_physics_frame() or not skeleton.is_inside_tree() or not matcher.is_inside_tree():
		return
	var world := skeleton.get_global_transform_interpolated()
	_shown = bones.map(
		func(bone: String) -> Vector3:
			return world * skeleton.get_bone_global_pose(skeleton.find_bone(bone)).origin
	)
	var frame := {
		"number": Engine.get_process_frames(),
		"clip": matcher.get_clip(),
		"time": matcher.get_time(),
		"switches": matcher.get_switch_count(),
		"position": get_global_transform_interpolated().origin,
		"yaw": model.global_rotation.y,
		"bones": _shown,
	}
	if frames and frames[-1].number == frame.number:
		frames.pop_back()
	frames.append(frame)
