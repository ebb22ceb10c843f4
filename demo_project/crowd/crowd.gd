extends Node3D
## A crowd that strolls about, with a slider for its size.

const Cast := preload("res://lab/cast.gd")
const ROOM_EACH := 2.2
const SPEEDS: Array[float] = [0.0, 0.7, 1.4, 1.4, 1.4, 2.6]
const SECONDS_A_CHOICE := 4.0

## A MotionCrowd3D. It is not typed so, because the editor reads this script before set-up too.
var _crowd: Node3D
var _velocities := PackedVector3Array()
var _choices_owed := 0.0

@onready var _slider: HSlider = %Count
@onready var _camera: Node3D = $Orbit


func _ready() -> void:
	_crowd = ClassDB.instantiate("MotionCrowd3D")
	_crowd.database = Cast.database(Cast.FIRST)
	_crowd.model = Cast.scene(Cast.FIRST)
	_crowd.spacing = ROOM_EACH
	_crowd.threads = clampi(OS.get_processor_count() - 1, 1, 8)
	_resize(_slider.value)
	add_child(_crowd)
	_slider.value_changed.connect(_resize)
	(%Detail as CheckButton).toggled.connect(_use_detail)
	(%Refresh as Timer).timeout.connect(_show_figures)


func _process(delta: float) -> void:
	_choices_owed += delta * _velocities.size() / SECONDS_A_CHOICE
	var positions: PackedVector3Array = _crowd.get_positions()
	while _choices_owed >= 1.0:
		_choices_owed -= 1.0
		var index := randi() % _velocities.size()
		_velocities[index] = _stroll_from(positions[index])
	_crowd.set_velocities(_velocities)


func _resize(count: float) -> void:
	var before := _velocities.size()
	_crowd.count = int(count)
	_velocities.resize(int(count))
	for index in range(before, _velocities.size()):
		_velocities[index] = _stroll_from(Vector3.ZERO)
	_camera.framing = maxf(_radius() / 8.0, 0.7)
	(%Title as Label).text = "%d characters" % count


func _radius() -> float:
	return ROOM_EACH * sqrt(_velocities.size() / PI)


## Any way at all, and back toward the middle from near the edge.
func _stroll_from(place: Vector3) -> Vector3:
	var homeward := -place / _radius() * pow(place.length() / _radius(), 3)
	var way := Vector3.BACK.rotated(Vector3.UP, randf() * TAU) + 1.5 * homeward
	return way.normalized() * SPEEDS.pick_random()


func _use_detail(on: bool) -> void:
	_crowd.reduced_distance = 20.0 if on else 0.0
	_crowd.far_distance = 45.0 if on else 0.0
	_crowd.reduce_when_unseen = on


func _show_figures() -> void:
	var milliseconds: float = Performance.get_custom_monitor("Motion Match/Crowds, ms")
	(%Figures as Label).text = (
		"animation %.2f ms a frame, %.1f µs each\n%d frames a second"
		% [milliseconds, 1000 * milliseconds / _velocities.size(), Engine.get_frames_per_second()]
	)
