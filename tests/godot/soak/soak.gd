extends Node
## Does to characters, crowds and cel nodes all that a game may do, in a seeded order.

const DATABASES := ["res://fighter.mmdb", "res://walker.mmdb"]
const SEVERAL := 4
const FAR := 10000.0

## How often each deed was done.
var done := {}
var poses_checked := 0

var _dice := RandomNumberGenerator.new()
var _model: PackedScene
var _requests: Array[String] = []
var _builder: Thread
var _deeds: Array[Callable] = [
	_spawn,
	_spawn,
	_spawn,
	_free,
	_free_a_part,
	_free_in_a_signal,
	_reparent,
	_take_out_and_put_back,
	_duplicate,
	_teleport,
	_steer,
	_steer,
	_act,
	_act,
	_roll_back,
	_change_a_setting,
	_swap_the_database,
	_reload_a_database,
	_change_the_crowd,
	_change_the_cels,
	_pause,
	_change_the_scene,
	_load_on_threads,
	_build_on_a_thread,
]


func _ready() -> void:
	_dice.seed = 1
	process_mode = PROCESS_MODE_ALWAYS
	_save_scenes()
	get_tree().change_scene_to_file("res://level.scn")


func _physics_process(delta: float) -> void:
	for matcher: MotionMatcherNode in _all("matchers"):
		var body := matcher.get_parent() as CharacterBody3D
		if body and matcher.can_process() and body.has_node("Model"):
			var step := matcher.get_velocity()
			if step.is_finite() and is_finite(matcher.get_yaw()):
				body.position += step * delta
				body.get_node("Model").global_rotation.y = matcher.get_yaw()
			else:
				push_error("A velocity is not finite.")


## One deed, picked at random.
func meddle() -> void:
	get_tree().paused = false
	_collect_from_threads(false)
	if get_tree().current_scene:
		var deed: Callable = _pick(_deeds)
		done[deed.get_method()] = done.get(deed.get_method(), 0) + 1
		deed.call()


func check_poses() -> void:
	for skeleton: Skeleton3D in _all("skeletons"):
		poses_checked += 1
		for bone in skeleton.get_bone_count():
			if not skeleton.get_bone_global_pose(bone).is_finite():
				push_error("A pose is not finite.")
				return
	for crowd: Node in _all("crowds"):
		for member: int in crowd.get_positions().size():
			if not crowd.get_bone_position(member, "left_foot").is_finite():
				push_error("A pose in the crowd is not finite.")


## Goes back to the level as it was saved, so that two moments can be compared.
func settle() -> void:
	get_tree().paused = false
	_collect_from_threads(true)
	await get_tree().process_frame
	get_tree().change_scene_to_file("res://level.scn")
	for i in 5:
		await get_tree().process_frame


func _save_scenes() -> void:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file("res://man.glb", state)
	var model := document.generate_scene(state, 30.0, false, false)
	model.find_children("*", "Skeleton3D")[0].add_to_group("skeletons", true)
	_model = _save(model, "model")

	var body := _node(CharacterBody3D.new(), "bodies")
	_add(body, _model.instantiate(), "Model")
	_add(body, _node(MotionMatcherNode.new(), "matchers"), "Matcher").database = load(DATABASES[0])
	var character := _save(body, "character")

	var sprite := _node(Sprite2D.new(), "sprites")
	_add(sprite, _node(CelGraphNode.new(), "cels"), "Cels").graph = load("res://hero.cels.json")
	var cels := _save(sprite, "sprite")

	var crowd := _node(ClassDB.instantiate("MotionCrowd3D"), "crowds")
	crowd.database = load(DATABASES[0])
	crowd.model = _model
	crowd.count = 4
	var crowds := _save(crowd, "crowd")

	var level := Node3D.new()
	_add(level, Camera3D.new(), "Camera")
	_add(level, Node3D.new(), "Cart").rotation.y = 1.0
	for scene: PackedScene in [character, cels, crowds]:
		_add(level, scene.instantiate(), scene.resource_path.get_file().get_basename())
	_save(level, "level")


func _node(node: Node, group: String) -> Node:
	node.add_to_group(group, true)
	return node


func _add(parent: Node, child: Node, title: String) -> Node:
	child.name = title
	parent.add_child(child)
	child.owner = parent
	return child


func _save(node: Node, title: String) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	ResourceSaver.save(scene, "res://%s.scn" % title)
	return load("res://%s.scn" % title)


func _pick(choices: Array) -> Variant:
	return choices[_dice.randi() % choices.size()]


func _all(group: String) -> Array:
	return get_tree().get_nodes_in_group(group)


## A member of one of the groups, in an array that is empty if they are.
func _one(groups: Array) -> Array:
	var members := _all(_pick(groups))
	return [_pick(members)] if members else []


func _direction() -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, _dice.randf() * TAU)


func _spawn() -> void:
	var kinds := {"character": "matchers", "sprite": "cels", "crowd": "crowds"}
	var kind: String = _pick(["character", "character", "sprite", "crowd"])
	if _all(kinds[kind]).size() < SEVERAL:
		get_tree().current_scene.add_child(load("res://%s.scn" % kind).instantiate())


func _free() -> void:
	for node: Node in _one(["bodies", "sprites", "crowds"]):
		node.call(_pick(["free", "queue_free"]))


## The matcher goes and its model stays, or the other way round.
func _free_a_part() -> void:
	for node: Node in _one(["matchers", "cels", "skeletons"]):
		node.free()


func _free_in_a_signal() -> void:
	for node: Node in _one(["matchers", "cels"]):
		var changed := "cel_changed" if node is CelGraphNode else "clip_changed"
		node.connect(changed, func(_name: String) -> void: node.get_parent().queue_free())


func _reparent() -> void:
	var level := get_tree().current_scene
	for node: Node in _one(["bodies", "sprites", "crowds"]):
		node.reparent(level.get_node("Cart") if node.get_parent() == level else level)


func _take_out_and_put_back() -> void:
	for node: Node in _one(["bodies", "matchers", "sprites", "cels", "crowds"]):
		var parent := node.get_parent()
		parent.remove_child(node)
		parent.add_child(node)


func _duplicate() -> void:
	for node: Node in _one(["bodies", "sprites", "crowds"]):
		node.add_sibling(node.duplicate())
		node.queue_free()


func _teleport() -> void:
	for node: Node3D in _one(["bodies", "bodies", "crowds"]):
		node.position = _direction() * _pick([0.0, 5.0, FAR])
		if node.has_node("Matcher") and _pick([true, false]):
			node.get_node("Matcher").reset()


func _steer() -> void:
	for matcher: MotionMatcherNode in _all("matchers"):
		matcher.desired_velocity = _direction() * _pick([0.0, 1.4, 4.0])
	for crowd: Node in _all("crowds"):
		var velocities := PackedVector3Array()
		for i: int in crowd.count:
			velocities.append(_direction() * 1.4)
		crowd.set_velocities(velocities)


func _act() -> void:
	for matcher: MotionMatcherNode in _all("matchers"):
		if matcher.database.get_action_names() and not matcher.get_problems():
			matcher.play_action(_pick(matcher.database.get_action_names()))
			matcher.set_warp_target(
				matcher.get_parent().global_position + _direction(), _direction()
			)


func _roll_back() -> void:
	for node: Node in _one(["matchers", "cels"]):
		if node is CelGraphNode:
			node.restore_state(node.save_state())
		elif not node.get_problems():
			node.restore_state(node.save_state())


func _change_a_setting() -> void:
	var choices := {
		"playback": [0, 1],
		"transition": [0, 1, 2],
		"movement": [0, 1, 2],
		"active": [true, true, false],
		"time_scale": [0.0, 0.25, 1.0, 2.0],
		"far_distance": [0.0, 3.0],
		"favoured_tags": [PackedStringArray(), PackedStringArray(["walk"])],
	}
	for matcher: MotionMatcherNode in _all("matchers"):
		var setting: String = _pick(choices.keys())
		matcher.set(setting, _pick(choices[setting]))


func _swap_the_database() -> void:
	for node: Node in _one(["matchers", "crowds"]):
		var cache: int = _pick([ResourceLoader.CACHE_MODE_REUSE, ResourceLoader.CACHE_MODE_IGNORE])
		node.database = ResourceLoader.load(_pick(DATABASES), "", cache)


## As after a bake: everything that plays it is told.
func _reload_a_database() -> void:
	ResourceLoader.load(_pick(DATABASES), "", ResourceLoader.CACHE_MODE_REPLACE)


func _change_the_crowd() -> void:
	for crowd: Node in _one(["crowds"]):
		crowd.count = _pick([0, 1, 4, 40])
		crowd.threads = _pick([1, 2])


func _change_the_cels() -> void:
	for cels: CelGraphNode in _all("cels"):
		cels.set_driver("state", _pick([0, 1, 2]))
	for cels: CelGraphNode in _one(["cels"]):
		cels.graph = ResourceLoader.load(
			"res://hero.cels.json", "", ResourceLoader.CACHE_MODE_IGNORE
		)


func _pause() -> void:
	get_tree().paused = true


func _change_the_scene() -> void:
	get_tree().change_scene_to_file("res://level.scn")


func _load_on_threads() -> void:
	if _requests.is_empty():
		_requests = ["res://level.scn", DATABASES[1]]
		for path in _requests:
			ResourceLoader.load_threaded_request(path)


func _build_on_a_thread() -> void:
	if not _builder:
		_builder = Thread.new()
		_builder.start(func() -> Node: return load("res://level.scn").instantiate())


func _is_loading(path: String) -> bool:
	return ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS


func _collect_from_threads(wait: bool) -> void:
	for path: String in _requests.duplicate():
		while wait and _is_loading(path):
			OS.delay_msec(1)
		if not _is_loading(path):
			OS.delay_msec(50)  # Godot leaks a load that is collected before its thread has let go of it.
			var resource := ResourceLoader.load_threaded_get(path)
			_requests.erase(path)
			if resource is PackedScene:
				get_tree().change_scene_to_packed(resource)
	if _builder and (wait or not _builder.is_alive()):
		get_tree().change_scene_to_node(_builder.wait_to_finish())
		_builder = null
