extends StaticBody3D
## A training dummy. It rocks when struck, and swings its arm at whoever stays close.

## The arm has swept through where the opponent stands.
signal arm_passed

const ARM_REACH := 1.55
## Seconds that an opponent may stay in reach, unanswered.
const PATIENCE := 2.5

var opponent: Node3D
var hits := 0

var _lean := Vector3.ZERO
var _lean_velocity := Vector3.ZERO
var _waited := 0.0
var _swing: Tween

@onready var _body: Node3D = $Body
@onready var _arm: Node3D = $Body/Arm
@onready var _count: Label3D = $Count


func strike(direction: Vector3) -> void:
	hits += 1
	_count.text = str(hits)
	_lean_velocity += Vector3.UP.cross(direction) * 3.0
	_waited = minf(_waited, PATIENCE - 1.0)


func _physics_process(delta: float) -> void:
	_lean_velocity -= (_lean * 110.0 + _lean_velocity * 6.0) * delta
	_lean += _lean_velocity * delta
	_body.rotation = _lean

	var swinging := _swing != null and _swing.is_running()
	_waited = _waited + delta if _in_reach() and not swinging else 0.0
	if _waited > PATIENCE:
		_start_swing()


## It draws back first, so that the blow can be seen coming.
func _start_swing() -> void:
	var toward := opponent.global_position - global_position
	var bearing := atan2(toward.x, toward.z)
	_arm.rotation.y = bearing - 2.4 + angle_difference(bearing - 2.4, _arm.rotation.y)
	_swing = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_swing.set_trans(Tween.TRANS_QUAD)
	_swing.tween_property(_arm, "rotation:y", bearing - 2.4, 0.6)
	_swing.tween_property(_arm, "rotation:y", bearing, 0.35).set_ease(Tween.EASE_IN)
	_swing.tween_callback(_land_blow)
	_swing.tween_property(_arm, "rotation:y", bearing + PI, 0.5).set_ease(Tween.EASE_OUT)


func _land_blow() -> void:
	if _in_reach():
		arm_passed.emit()


func _in_reach() -> bool:
	return opponent != null and global_position.distance_to(opponent.global_position) < ARM_REACH
