extends Node
## Hands-free tests. Each holds the stick and presses the keys as a player would, over and over.

const Player := preload("res://lab/player.gd")
const NAMES: Array[String] = [
	"Each direction",
	"Strafes",
	"Starts and stops",
	"Turns",
	"Running turns",
	"Stairs and slope",
	"Fight"
]
const OPEN_GROUND := Vector3(0, 0, -9)
const STARTS := {"Stairs and slope": Vector3(1.25, 0, 3), "Fight": Vector3(-1.6, 0, 1.4)}
const STICK: Array[StringName] = [&"move_right", &"move_left", &"move_back", &"move_forward"]

@export var player: Player

## One of NAMES, or "".
var playing := ""

var _legs: Array[Dictionary] = []
var _leg := {}
var _seconds_left := 0.0


func _exit_tree() -> void:
	if playing:
		_let_go()


func _physics_process(delta: float) -> void:
	if not playing:
		return
	_seconds_left -= delta
	if _seconds_left <= 0:
		_next_leg()
	var view := get_viewport().get_camera_3d().global_rotation.y
	var stick := Vector3.ZERO
	if "degrees" in _leg:
		stick = Vector3.BACK.rotated(Vector3.UP, deg_to_rad(_leg.degrees) - view)
	var strengths := [stick.x, -stick.x, stick.z, -stick.z]
	for index in STICK.size():
		Input.action_press(STICK[index], maxf(strengths[index], 0))


## "" stops.
func play(cycle: String) -> void:
	if playing == "Strafes":
		player.keep_facing = false
	_let_go()
	playing = cycle
	_legs.clear()
	_seconds_left = 0


func _next_leg() -> void:
	_let_go()
	if _legs.is_empty():
		_legs = _legs_of(playing)
		player.model.global_rotation.y = 0
		player.teleport(STARTS.get(playing, OPEN_GROUND))
		player.crouching = false
		player.keep_facing = playing == "Strafes"
	_leg = _legs.pop_front()
	_seconds_left = _leg.seconds
	_send(_leg.get("key", ""), true)


func _let_go() -> void:
	for action in STICK:
		Input.action_release(action)
	_send(_leg.get("key", ""), false)
	_leg = {}


func _send(action: String, pressed: bool) -> void:
	if action:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)


## A leg has its seconds, and may have the stick's degrees from +Z toward +X, and a key to hold.
func _legs_of(cycle: String) -> Array[Dictionary]:
	var legs: Array[Dictionary] = [{seconds = 1.0}]
	match cycle:
		"Each direction", "Strafes":
			for degrees in range(0, 360, 45):
				legs += _walk([degrees], 2.0)
				legs.append({seconds = 1.2})
		"Starts and stops":
			for key: String in ["", "run"]:
				for seconds: float in [2.0, 1.3, 0.6]:
					for degrees: int in [90, 270]:
						legs += _walk([degrees], seconds, key)
						legs.append({seconds = 1.8})
		"Turns":
			legs += _walk([0, 45, 135, 270, 90, 0, 225, 180, 270, 90], 1.8)
		"Running turns":
			legs += _walk([0, 90, 225, 45, 270, 180, 45, 225], 1.5, "run")
		"Stairs and slope":
			legs += _walk([0], 7.0) + _walk([90], 2.5) + _walk([180], 7.0) + _walk([270], 2.5)
		"Fight":
			for key: String in ["attack", "attack", "attack", "", "block", "dodge", "wave"]:
				legs.append({seconds = 0.45 if key == "attack" else 1.6, key = key})
	legs.append({seconds = 1.5})
	return legs


func _walk(headings: Array[int], seconds: float, key := "") -> Array[Dictionary]:
	var legs: Array[Dictionary] = []
	for degrees in headings:
		legs.append({seconds = seconds, degrees = degrees, key = key})
	return legs
