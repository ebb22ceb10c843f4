extends Node
## The player's side of a fight. The rules are the game's; the matcher picks and shows the moves.

const Dummy := preload("res://lab/dummy.gd")
const Player := preload("res://lab/player.gd")

## In the player's sizes: where a blow lands best, and from how far an attack closes in.
const REACH := 1.0
const LUNGE := 1.9
## Metres within which the player watches the dummy.
const NOTICE := 4.0

var _matcher: Node

@onready var _player: Player = get_parent()
@onready var _dummy: Dummy = get_tree().get_first_node_in_group("dummy")


func _ready() -> void:
	_player.became.connect(_on_became)
	_dummy.opponent = _player
	_dummy.arm_passed.connect(_on_arm_passed)


func _physics_process(_delta: float) -> void:
	var watching: bool = _is_ahead(NOTICE) and not _matcher.get_action()
	_matcher.look_direction = _to_dummy() if watching else Vector3.ZERO


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_released("block") and _knows("block"):
		_matcher.release_action("block")
	elif not _player.is_on_floor():
		return
	elif event.is_action_pressed("attack"):
		_attack()
	elif event.is_action_pressed("dodge"):
		var stick: Vector3 = _matcher.desired_velocity
		_play("dodge", stick if stick else -_player.model.global_basis.z)
	elif event.is_action_pressed("block"):
		_play("block")
	elif event.is_action_pressed("wave"):
		_play("wave")


func _on_became() -> void:
	_matcher = _player.matcher
	_matcher.event.connect(_on_event)


func _attack() -> void:
	if not _play("attack"):
		return
	# Warping bends the attack's root motion, so that the blow lands on the dummy.
	if _to_dummy().length() < LUNGE * _player.bulk:
		var toward := _to_dummy().normalized()
		_matcher.set_warp_target(_dummy.global_position - toward * REACH * _player.bulk, toward)


func _on_event(event_name: StringName) -> void:
	if event_name == &"hit" and _is_ahead(1.3 * REACH * _player.bulk):
		_dummy.strike(_to_dummy().normalized())


func _on_arm_passed() -> void:
	if Input.is_action_pressed("block"):
		_play("flinch")
	elif _matcher.get_action() != "dodge" and not _player.crouching:
		_play("hit", _to_dummy())


func _play(action: String, direction := Vector3.ZERO) -> bool:
	return _knows(action) and _matcher.play_action(action, direction)


func _knows(action: String) -> bool:
	return action in _matcher.database.get_action_names()


func _to_dummy() -> Vector3:
	return (_dummy.global_position - _player.global_position).slide(Vector3.UP)


func _is_ahead(within: float) -> bool:
	return _to_dummy().length() < within and _to_dummy().dot(_player.model.global_basis.z) > 0
