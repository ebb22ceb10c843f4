extends Node3D
## The mannequin on three loops, played by an AnimationTree or by a matcher, with what that costs.

const BlendTree := preload("res://versus/blend_tree.gd")
const Cast := preload("res://lab/cast.gd")
const GAITS := [["Walk", 1.4, 0.98], ["Run", 4.0, 0.93]]
const MONITOR := "Motion Match/Matchers, ms"
## Frames whose time is not counted, since both set themselves up then.
const WARM_UP := 15
## A toe that is lower than this is on the ground.
const LOW := 0.035

@export var matched := false

var stick := Vector3.ZERO
## Totals, for the frames in which a toe was on the ground.
var slid := 0.0
var planted_seconds := 0.0
## In the tree or the matcher, over `frames`. Godot's update of the skeleton is left out of both.
var microseconds := 0.0
var frames := 0

var _model := Cast.model(Cast.FIRST)
var _skeleton: Skeleton3D = _model.find_child("Skeleton3D")
var _driver: Node
var _warm := false
var _toes: Array[Vector3] = [Vector3.INF, Vector3.INF]


func _ready() -> void:
	add_child(_model)
	if matched:
		_driver = ClassDB.instantiate("MotionMatcherNode")
		_driver.database = Cast.database("three_loops")
		add_child(_driver)
	else:
		_driver = BlendTree.new(_model.find_child("AnimationPlayer"), "Idle", GAITS)
		_driver.root_motion_track = NodePath("%s:Root" % _model.get_path_to(_skeleton))
		_driver.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
		_model.add_child(_driver)
	_skeleton.skeleton_updated.connect(_watch_toes)


func _physics_process(delta: float) -> void:
	var start := Time.get_ticks_usec()
	_driver.desired_velocity = stick
	var step: Vector3 = _driver.get_velocity()
	microseconds += Time.get_ticks_usec() - start
	position += step * delta
	_model.rotation.y = _driver.get_yaw()


func _process(delta: float) -> void:
	frames += 1
	if frames == WARM_UP and not _warm:
		microseconds = 0.0
		frames = 1
		_warm = true
	if matched and Performance.has_custom_monitor(MONITOR):
		microseconds += 1000 * Performance.get_custom_monitor(MONITOR)
	elif not matched:
		var start := Time.get_ticks_usec()
		_driver.advance(delta)
		microseconds += Time.get_ticks_usec() - start


func _watch_toes() -> void:
	if Engine.is_in_physics_frame() or not is_inside_tree():
		return
	var least := INF
	for side in 2:
		var bone := _skeleton.find_bone(["LeftToes", "RightToes"][side])
		var world := _skeleton.get_global_transform_interpolated()
		var toe := world * _skeleton.get_bone_global_pose(bone).origin
		if maxf(toe.y, _toes[side].y) < LOW:
			least = minf(least, (toe - _toes[side]).slide(Vector3.UP).length())
		_toes[side] = toe
	if least < INF:
		slid += least
		planted_seconds += get_process_delta_time()
