extends SceneTree
## Plays the demo and saves its frames. After `--` it takes a folder, and which nth frames to save.
##
## The camera stands still, so that little changes from frame to frame and the file stays small.

const HOME := Vector3(1.6, 0, 0.2)
const EYE := Vector3(0.1, 2.7, -4.4)
const FOCUS := Vector3(-0.85, 0.5, 1.4)

var _player: CharacterBody3D
var _frame := 0


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	var lab: Node = load("res://lab/lab.tscn").instantiate()
	root.add_child(lab)
	await process_frame
	_player = lab.get_node("Player")
	lab.get_node("Panels").hide()
	var camera := Camera3D.new()
	camera.fov = 41
	camera.look_at_from_position(EYE, FOCUS)
	root.add_child(camera)
	camera.make_current()
	await physics_frame
	_player.model.rotation.y = 0.75 * PI
	_player.teleport(HOME)
	await create_timer(0.6).timeout
	await _perform(get_first_node_in_group("dummy").position)
	quit()


func _perform(dummy: Vector3) -> void:
	await _wait(0.3)
	await _go(Vector3(-0.6, 0, -0.7), 0.3)
	Input.action_press("run")
	await _go(Vector3(2.6, 0, 3.0), 1.1)
	await _go(dummy, 2.55)
	Input.action_release("run")
	await _wait(0.45)
	for blow in 3:
		_tap("attack")
		await _wait(0.45)
	await _wait(0.7)
	await _go(HOME, 0.37)
	await _wait(1.3)


## Holds the stick toward a point until it is this near.
func _go(to: Vector3, within: float) -> void:
	while _player.position.distance_to(to) > within and _frame < 1200:
		var view := root.get_camera_3d().global_rotation.y
		_hold(_player.position.direction_to(to).rotated(Vector3.UP, -view))
		await _advance()
	_hold(Vector3.ZERO)


func _hold(stick: Vector3) -> void:
	Input.action_press("move_right", maxf(stick.x, 0))
	Input.action_press("move_left", maxf(-stick.x, 0))
	Input.action_press("move_back", maxf(stick.z, 0))
	Input.action_press("move_forward", maxf(-stick.z, 0))


func _tap(action: String) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)


func _wait(seconds: float) -> void:
	for frame in roundi(seconds * 60):
		await _advance()


func _advance() -> void:
	var arguments := OS.get_cmdline_user_args()
	RenderingServer.render_loop_enabled = _frame % int(arguments[1]) == 0
	await process_frame
	if RenderingServer.render_loop_enabled:
		root.get_texture().get_image().save_png("%s/%05d.png" % [arguments[0], _frame])
	_frame += 1
