extends HBoxContainer
## Shows what the matcher plays, and what the body does.

signal switched(clip: String, time: float, cost: float)

const Player := preload("res://lab/player.gd")

@export var player: Player

var _matcher_id := 0
var _switch_count := -1

@onready var _values: Label = %Values


func _process(_delta: float) -> void:
	var matcher := player.matcher
	if matcher.get_instance_id() != _matcher_id:
		_matcher_id = matcher.get_instance_id()
		_switch_count = -1
	var clip: String = matcher.get_clip()
	var time: float = matcher.get_time()
	if matcher.get_switch_count() != _switch_count:
		_switch_count = matcher.get_switch_count()
		switched.emit(clip, time, matcher.get_cost())

	var moved := player.get_real_velocity() - player.get_platform_velocity()
	var stance := "crouching" if player.crouching else "standing"
	_values.text = (
		"%s\n%.2f s\n%.1f\n%.2f m/s\n%s%s"
		% [
			clip,
			time,
			matcher.get_cost(),
			Vector2(moved.x, moved.z).length(),
			stance if player.is_on_floor() else "in the air",
			", keeping its facing" if player.keep_facing else "",
		]
	)
