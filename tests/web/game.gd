extends Node3D
## Does the same on a desktop and in a browser.
## If the desktop has left saves.bin, it goes on from those.

const SAVES := "res://saves.bin"
const STICKS: Array[Vector3] = [Vector3(0, 0, 1.4), Vector3(4, 0, 0)]

var _matchers: Array[MotionMatcherNode] = []
var _crowd := MotionCrowd3D.new()
var _cels: Array[CelGraphNode] = []
var _signals := []


func _ready() -> void:
	RenderingServer.render_loop_enabled = false
	_set_stage()
	await get_tree().physics_frame
	for stick in STICKS:
		_crowd.set_velocities([stick, -stick, stick / 2, Vector3.ZERO, stick, stick])
		_report("walk %d" % stick.length(), await _hold(stick, 45))
	for matcher in _matchers:
		matcher.play_action("attack")
	_crowd.play_action(3, "attack")
	_report("action", await _hold(Vector3.ZERO, 30))
	_report("signals", _signals)
	_report("crowd", [Array(_crowd.get_positions()).map(_listed), range(6).map(_crowd.get_clip)])
	await _go_on_from_saves()
	_report("cels", _cels.map(func(cels: CelGraphNode) -> String: return cels.get_cel()))
	if ClassDB.class_exists("Witness"):
		_report("python", JSON.parse_string(ClassDB.instantiate("Witness").describe()))
	_report("threads", [OS.has_feature("threads"), await _loaded_on_a_thread()])
	if OS.has_feature("web"):
		await _hold_still()
	else:
		get_tree().quit()


func _set_stage() -> void:
	var database: MotionDatabase = load("res://man.mmdb")
	var model: PackedScene = load("res://man.glb")
	for playback in 2:
		var body := Node3D.new()
		var matcher := MotionMatcherNode.new()
		body.position.x = 1.5 * playback
		body.add_child(model.instantiate())
		matcher.database = database
		matcher.playback = playback
		for heard: Signal in [matcher.event, matcher.action_started]:
			heard.connect(func(what: StringName) -> void: _signals.append([playback, what]))
		body.add_child(matcher)
		add_child(body)
		_matchers.append(matcher)
	_crowd.database = database
	_crowd.model = model
	_crowd.count = 6
	_crowd.threads = 3
	add_child(_crowd)
	for graph: Dictionary in load("res://graphs.json").data:
		var sprite := Sprite2D.new()
		var cels := CelGraphNode.new()
		sprite.centered = false
		sprite.position.x = 32 * _cels.size()
		sprite.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
		cels.graph = load(graph.path)
		cels.set_drivers(graph.drivers)
		sprite.add_child(cels)
		add_child(sprite)
		_cels.append(cels)


## Returns each character's clip, time, place and last bone's pose.
func _hold(stick: Vector3, frames: int) -> Array:
	for frame in frames:
		for matcher in _matchers:
			matcher.desired_velocity = stick
			matcher.get_parent().position += matcher.get_velocity() / 60
			matcher.get_parent().get_child(0).rotation.y = matcher.get_yaw()
		await get_tree().physics_frame
	return _matchers.map(
		func(matcher: MotionMatcherNode) -> Array:
			var body: Node3D = matcher.get_parent()
			var skeleton: Skeleton3D = body.find_child("Skeleton3D", true, false)
			var hand := skeleton.get_bone_global_pose(skeleton.find_bone("RightHand")).origin
			return [
				matcher.get_clip(), [matcher.get_time()] + _listed(body.position) + _listed(hand)
			]
	)


func _go_on_from_saves() -> void:
	var nodes := [] + _matchers + _cels
	if OS.has_feature("web"):
		await _hold(Vector3(-1, 0, 0), 10)  # so that only the saves can make it agree
	else:
		var states := nodes.map(func(node: Node) -> Variant: return node.save_state())
		var places := _matchers.map(func(node: Node) -> Vector3: return node.get_parent().position)
		var yaws := _matchers.map(
			func(node: Node) -> float: return node.get_parent().get_child(0).rotation.y
		)
		FileAccess.open(SAVES, FileAccess.WRITE).store_var([states, places, yaws])
	var saved: Array = FileAccess.open(SAVES, FileAccess.READ).get_var()
	for index in _matchers.size():
		_matchers[index].get_parent().position = saved[1][index]
		_matchers[index].get_parent().get_child(0).rotation.y = saved[2][index]
	var results := []
	for index in nodes.size():
		results.append(nodes[index].restore_state(saved[0][index]))
	_report("restored", results)
	_report("after", await _hold(STICKS[0], 20))


func _loaded_on_a_thread() -> Array:
	ResourceLoader.load_threaded_request(
		"res://man.mmdb", "", false, ResourceLoader.CACHE_MODE_IGNORE
	)
	while (
		ResourceLoader.load_threaded_get_status("res://man.mmdb")
		== ResourceLoader.THREAD_LOAD_IN_PROGRESS
	):
		OS.delay_msec(20)  # Frames that take no time would use up those that the game is given.
		await get_tree().process_frame
	OS.delay_msec(300)  # Godot leaks a load that is collected before its thread has let go of it.
	return Array(ResourceLoader.load_threaded_get("res://man.mmdb").get_action_names())


## Draws the scene for a screenshot, and then without the crowd, and without the characters too.
func _hold_still() -> void:
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(2, 4, 10), Vector3(2, 0.5, 2))
	camera.fov = 45
	camera.add_child(DirectionalLight3D.new())
	get_tree().paused = true
	_report("shown", _cels.map(func(cels: CelGraphNode) -> String: return cels.get_cel()))
	var pictures := []
	for hidden: Array in [
		[], [_crowd], _matchers.map(func(node: Node) -> Node: return node.get_parent())
	]:
		for node: Node3D in hidden:
			node.hide()
		await get_tree().process_frame
		await get_tree().process_frame
		RenderingServer.force_draw()
		pictures.append(
			Marshalls.raw_to_base64(get_viewport().get_texture().get_image().save_png_to_buffer())
		)
	_report("pictures", pictures)


func _listed(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


func _report(key: String, value: Variant) -> void:
	print("@report ", JSON.stringify([key, value], "", false, true))
