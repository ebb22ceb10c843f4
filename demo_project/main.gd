extends Node
## The menu of scenes or, before set-up, the command to run. After `--` it takes `--scene=NAME`.

const Arguments := preload("res://lab/arguments.gd")
const Cast := preload("res://lab/cast.gd")
const TouchControls := preload("res://touch/controls.gd")
## Each is res://NAME/NAME.tscn.
const SCENES: Dictionary[String, String] = {
	"versus": "Side by side",
	"lab": "Locomotion",
	"combat": "Combat",
	"playground": "Playground",
	"crowd": "Crowd",
	"town": "Town",
	"platformer": "2D platformer",
}

var _names: Array[String] = []
var _index := -1
var _scene: Node
var _touch: TouchControls

@onready var _buttons: HBoxContainer = %Scenes
@onready var _menu: CanvasLayer = $Menu


func _ready() -> void:
	if ClassDB.class_exists("MotionMatcherNode") and not Cast.baked().is_empty():
		($SetUp as Control).hide()
		if TouchControls.is_wanted():
			_touch = TouchControls.new()
			_menu.add_child(_touch)
		_fill_menu()
		return
	set_process_unhandled_input(false)
	print("%s\n%s" % [(%Reason as Label).text, (%Command as LineEdit).text])
	if DisplayServer.get_name() == "headless":
		get_tree().quit(1)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_scene"):
		_open((_index + 1) % _names.size())
	elif event.is_action_pressed("hide_panels") and not _touch:
		_menu.visible = not _menu.visible


func _fill_menu() -> void:
	_names.assign(
		SCENES.keys().filter(func(key: String) -> bool: return ResourceLoader.exists(_path(key)))
	)
	var group := ButtonGroup.new()
	# The lab is where a chosen character is shown, and what plays with no display.
	var chosen := "--character=" in " ".join(Arguments.given())
	var first := _names.find("lab") if chosen or DisplayServer.get_name() == "headless" else 0
	for index in _names.size():
		var button := Button.new()
		button.text = SCENES[_names[index]]
		button.tooltip_text = "P opens the next scene"
		button.toggle_mode = true
		button.button_group = group
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(_open.bind(index))
		_buttons.add_child(button)
		if "--scene=" + _names[index] in Arguments.given():
			first = index
	_open(first)


func _path(scene: String) -> String:
	return "res://%s/%s.tscn" % [scene, scene]


func _open(index: int) -> void:
	if _scene:
		remove_child(_scene)
		_scene.queue_free()
	_index = index
	_menu.show()
	if _touch:
		_touch.show_for(_names[index])
	(_buttons.get_child(index) as Button).button_pressed = true
	_scene = (load(_path(_names[index])) as PackedScene).instantiate()
	# The menu works while the debugger has paused the game, and a scene must not inherit that.
	if _scene.process_mode == PROCESS_MODE_INHERIT:
		_scene.process_mode = PROCESS_MODE_PAUSABLE
	add_child(_scene)
