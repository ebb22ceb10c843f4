extends Node3D
## The 3D demo. After `--` on the command line it takes `--character=NAME` and `--autoplay`.
##
## This node and the panels go on while the debugger has paused the level and the player.

const Arguments := preload("res://lab/arguments.gd")
const Autoplay := preload("res://lab/autoplay.gd")
const Cycles := preload("res://lab/cycles.gd")
const Features := preload("res://lab/features.gd")
const OrbitCamera := preload("res://lab/orbit_camera.gd")
const Player := preload("res://lab/player.gd")
const Readout := preload("res://lab/readout.gd")
const Selector := preload("res://lab/selector.gd")
const TouchControls := preload("res://touch/controls.gd")
const Tuning := preload("res://lab/tuning.gd")

## A MotionDebugger. It finds the player's matcher by itself.
var debugger: Node

@onready var _player: Player = $Player
@onready var _start := _player.position
@onready var _orbit: OrbitCamera = $Orbit
@onready var _cycles: Cycles = $Cycles
@onready var _panels: Control = $Panels
@onready var _selector: Selector = %Character
@onready var _notice: Label = %Notice
@onready var _cycle: OptionButton = %Cycle
@onready var _keep_facing: CheckButton = %KeepFacing
@onready var _slow_motion: CheckButton = %SlowMotion
@onready var _debugging: CheckButton = %Debugging


func _ready() -> void:
	debugger = ClassDB.instantiate("MotionDebugger")
	_player.add_child(debugger)
	_connect_panel()
	var arguments := Arguments.given()
	for argument in arguments:
		if argument.begins_with("--character=") and not Selector.current:
			Selector.current = argument.trim_prefix("--character=")
	_selector.choose(Selector.current)
	# With no display nobody is playing, unless a script of their own runs this scene.
	var headless := DisplayServer.get_name() == "headless"
	var by_touch := TouchControls.is_wanted()
	_debugging.button_pressed = not (headless or by_touch)
	debugger.enabled = _debugging.button_pressed
	_panels.visible = not by_touch
	($Panels/Bottom as Control).visible = not by_touch
	if (headless and get_tree().get_script() == null) or "--autoplay" in arguments:
		print("character: ", Selector.current)
		var autoplay := Autoplay.new()
		(%Readout as Readout).switched.connect(autoplay.print_switch)
		add_child(autoplay)


func _exit_tree() -> void:
	Engine.time_scale = 1.0


func _physics_process(_delta: float) -> void:
	_keep_facing.set_pressed_no_signal(_player.keep_facing)
	if _player.position.y < -10:
		_player.teleport(_start)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_character"):
		_selector.choose_next()
	elif event.is_action_pressed("next_cycle"):
		_play_cycle((_cycle.selected + 1) % _cycle.item_count)
	elif event.is_action_pressed("restart"):
		_play_cycle(0)
		_player.teleport(_start)
	elif event.is_action_pressed("slow_motion"):
		_slow_motion.button_pressed = not _slow_motion.button_pressed
	elif event.is_action_pressed("debugger"):
		_debugging.button_pressed = not _debugging.button_pressed
	elif event.is_action_pressed("hide_panels"):
		_panels.visible = not _panels.visible
		debugger.show_panel = _panels.visible
	elif debugger.enabled:
		_scrub_by_key(event)


func _scrub_by_key(event: InputEvent) -> void:
	if event.is_action_pressed("scrub") and debugger.is_scrubbing():
		debugger.resume()
	elif event.is_action_pressed("scrub"):
		debugger.step(0)
	elif event.is_action_pressed("frame_back", true):
		debugger.step(-1)
	elif event.is_action_pressed("frame_on", true):
		debugger.step(1)


func _connect_panel() -> void:
	_selector.chosen.connect(_become)
	_selector.noticed.connect(_show_notice)
	_cycle.add_item("G   Test cycle: none")
	for cycle in Cycles.NAMES:
		_cycle.add_item("G   " + cycle)
	_cycle.item_selected.connect(_play_cycle)
	_keep_facing.toggled.connect(func(on: bool) -> void: _player.keep_facing = on)
	_slow_motion.toggled.connect(func(on: bool) -> void: Engine.time_scale = 0.25 if on else 1.0)
	_debugging.toggled.connect(func(on: bool) -> void: debugger.enabled = on)


func _become(character: String) -> void:
	debugger.resume()
	_player.become(character)
	_orbit.framing = clampf(
		_model_height() / _player.standing_height, _player.bulk, 2 * _player.bulk
	)
	(%Features as Features).control(_player.matcher)
	(%Tuning as Tuning).control(_player.matcher)
	_play_cycle(_cycle.selected)


## A skeleton does not tell how big the head on it is.
func _model_height() -> float:
	var top := _player.position.y
	for mesh: MeshInstance3D in _player.model.find_children("*", "MeshInstance3D", true, false):
		top = maxf(top, (mesh.global_transform * mesh.get_aabb()).end.y if mesh.visible else top)
	return top - _player.position.y


func _play_cycle(index: int) -> void:
	debugger.resume()
	_cycle.select(index)
	_cycles.play(Cycles.NAMES[index - 1] if index > 0 else "")


func _show_notice(text: String) -> void:
	_notice.text = text
	_notice.visible = not text.is_empty()
