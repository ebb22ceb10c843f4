extends Node
## Opens the 3D lab or the 2D platformer or, before set-up, shows the command to run.

const Cast := preload("res://lab/cast.gd")
const SCENES: Array[String] = ["res://lab/lab.tscn", "res://platformer/platformer.tscn"]

var _index := 0
var _scene: Node

@onready var _set_up: Control = $SetUp


func _ready() -> void:
	if ClassDB.class_exists("MotionMatcherNode") and not Cast.baked().is_empty():
		_set_up.hide()
		_open(0)
		return
	set_process_unhandled_input(false)
	print("%s\n%s" % [(%Reason as Label).text, (%Command as LineEdit).text])
	if DisplayServer.get_name() == "headless":
		get_tree().quit(1)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_scene"):
		_open((_index + 1) % SCENES.size())


func _open(index: int) -> void:
	if _scene:
		remove_child(_scene)
		_scene.queue_free()
	_index = index
	_scene = (load(SCENES[index]) as PackedScene).instantiate()
	add_child(_scene)
