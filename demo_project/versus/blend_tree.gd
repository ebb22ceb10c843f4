extends AnimationTree
## The usual way, done well: an idle, blended with gaits that are in step and play at ground speed.
##
## It is steered as a MotionMatcherNode is, and answers the stick as fast.

const HALFLIFE := 0.1425
const TURN_RATE := 10.0

static var _graphs: Dictionary[Array, AnimationRootNode] = {}

var desired_velocity := Vector3.ZERO

var _speeds: Array[float] = []
var _strides: Array[float] = []
var _velocity := Vector3.ZERO
var _acceleration := Vector3.ZERO
var _heading := 0.0
var _spin := 0.0
var _yaw := 0.0


## Each gait is [clip, metres a second, phase at which the left foot is foremost].
func _init(player: AnimationPlayer, idle: String, gaits: Array) -> void:
	for gait: Array in gaits:
		_speeds.append(gait[1])
		_strides.append(gait[1] * player.get_animation(gait[0]).length)
	if gaits not in _graphs:
		_graphs[gaits] = _graph(player, idle, gaits)
	tree_root = _graphs[gaits]
	anim_player = "../" + player.name


## Call it once in each physics frame.
func get_velocity() -> Vector3:
	var delta := get_physics_process_delta_time()
	var rate := 2 * log(2) / HALFLIFE
	var pull := _acceleration + (_velocity - desired_velocity) * rate
	var decay := exp(-rate * delta)
	_velocity = desired_velocity + (_velocity - desired_velocity + pull * delta) * decay
	_acceleration = (_acceleration - pull * rate * delta) * decay
	var speed := _velocity.length()
	if speed > 0.05:
		_heading = atan2(_velocity.x, _velocity.z)
	var turn := angle_difference(_yaw, _heading) * TURN_RATE
	_spin = lerpf(_spin, turn, 1 - exp(-3 * TURN_RATE * delta))
	_yaw += _spin * delta

	var stride := _strides[0]
	for gait in range(1, _speeds.size()):
		var share := inverse_lerp(_speeds[gait - 1], _speeds[gait], speed)
		stride = lerpf(stride, _strides[gait], clampf(share, 0, 1))
	set(&"parameters/moving/blend_amount", minf(speed / (0.7 * _speeds[0]), 1))
	set(&"parameters/gait/blend_position", speed)
	set(&"parameters/cadence/scale", maxf(speed, 0.7 * _speeds[0]) / stride)
	return _velocity


func get_yaw() -> float:
	return _yaw


static func _graph(player: AnimationPlayer, idle: String, gaits: Array) -> AnimationRootNode:
	var space := AnimationNodeBlendSpace1D.new()
	space.min_space = 0
	space.max_space = 10
	space.sync = true
	for gait: Array in gaits:
		var clip := _loop(player, gait[0])
		clip.use_custom_timeline = true
		clip.timeline_length = 1
		clip.stretch_time_scale = true
		clip.start_offset = gait[2]
		clip.loop_mode = Animation.LOOP_LINEAR
		space.add_blend_point(clip, gait[1])
	var graph := AnimationNodeBlendTree.new()
	graph.add_node("idle", _loop(player, idle))
	graph.add_node("gait", space)
	graph.add_node("cadence", AnimationNodeTimeScale.new())
	graph.add_node("moving", AnimationNodeBlend2.new())
	graph.connect_node("cadence", 0, "gait")
	graph.connect_node("moving", 0, "idle")
	graph.connect_node("moving", 1, "cadence")
	graph.connect_node("output", 0, "moving")
	return graph


static func _loop(player: AnimationPlayer, clip: String) -> AnimationNodeAnimation:
	player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	var node := AnimationNodeAnimation.new()
	node.animation = clip
	return node
