extends Node3D
## Plays each of the acts in turn. A button starts one.

signal act_ended(act: String)

const Acts := preload("res://playground/acts.gd")
const OrbitCamera := preload("res://lab/orbit_camera.gd")

var acts: Acts

@onready var _orbit: OrbitCamera = $Orbit
@onready var _buttons: Control = %Buttons


func _ready() -> void:
	var group := ButtonGroup.new()
	for act in Acts.TITLES:
		var button := Button.new()
		button.name = act
		button.text = Acts.TITLES[act]
		button.toggle_mode = true
		button.button_group = group
		button.pressed.connect(play.bind(act))
		_buttons.add_child(button)
	play(Acts.TITLES.keys()[0])


func play(act: String) -> void:
	if acts:
		remove_child(acts)
		acts.queue_free()
	acts = Acts.new()
	add_child(acts)
	_orbit.target = acts.hero
	(_buttons.get_node(act) as Button).button_pressed = true
	acts.ended.connect(_go_on.bind(act), CONNECT_ONE_SHOT)
	acts.call(act)


func _go_on(act: String) -> void:
	act_ended.emit(act)
	var names := Acts.TITLES.keys()
	play.call_deferred(names[(names.find(act) + 1) % names.size()])
