extends Area2D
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
	area_entered.connect(_on_struck)


func _physics_process(delta: float) -> void:
	var is_struck: bool = cels.get_branch(&"state") == "splat"
	_slide = move_toward(_slide, 0, 1500 * delta)
	var step := (_slide if is_struck else _heading * SPEED) * delta
	position.x = clampf(position.x + step, _home - patrol, _home + patrol)
	if is_struck:
		return
	if absf(position.x - _home) >= patrol:
		_heading = signf(_home - position.x)
	cels.set_driver(&"facing", Vector2(_heading, 0))
	if fox.global_position.distance_to(global_position) < 40:
		fox.hurt(global_position)


func _on_struck(_blow: Area2D) -> void:
	_slide = signf(global_position.x - fox.global_position.x) * 260 * fox.power
	cels.set_driver(&"state", &"splat")
