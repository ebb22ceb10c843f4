extends Node2D
## Crawls to and fro, hurts the fox on touch, and lies flat for a while when struck.

const Fox := preload("fox.gd")
const SPEED := 55.0

@export var fox: Fox
@export var patrol := 100.0

var _heading := -1.0
var _slide := 0.0

@onready var cels: Node = $Sprite2D/CelGraphNode
@onready var _home := position.x


func _ready() -> void:
	fox.struck.connect(_on_fox_struck)


func _physics_process(delta: float) -> void:
	var is_struck: bool = cels.get_driver(&"struck") != 0
	_slide = move_toward(_slide, 0, 1500 * delta)
	var step := (_slide if is_struck else _heading * SPEED) * delta
	position.x = clampf(position.x + step, _home - patrol, _home + patrol)
	if is_struck:
		return
	if absf(position.x - _home) >= patrol:
		_heading = signf(_home - position.x)
	cels.set_driver(&"left", float(_heading < 0))
	if fox.global_position.distance_to(global_position) < 40:
		fox.hurt(global_position)


func _on_fox_struck(power: float) -> void:
	if fox.reaches(global_position):
		_slide = signf(global_position.x - fox.global_position.x) * 260 * power
		cels.set_driver(&"struck", 1)
		cels.set_driver(&"frame", 0)
		cels.resolve()
